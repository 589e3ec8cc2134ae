package catalog

import (
	"cmp"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// The names that the engine gives a meaning.
const (
	// Request is the request itself. Passing it on is like passing input.
	Request = "@request"
	// Builder is a buffer that text is appended to.
	Builder = "@builder"
	// Returned is what a handler's result is taken to be assigned to.
	Returned = "@returned"
)

// commonRows hold for every language. They go by what a name says.
func commonRows() []Row {
	return []Row{
		sink(XSS, "0", Returned+"=").when(func(s Site) bool { return ReturnsPage(s.Code, cmp.Or(s.Node.Enclosing(ast.Function), s.Node)) }).
			doubt(func(s Site) bool { return s.Code.Language != syntax.Python && !has("0", "<")(s) }),
		sink(Redirect, "0", Returned+"=").when(has("0", "redirect:")),
		sanitiser(Flows, "*.{length,size,count,len,Len,indexOf,lastIndexOf,index,rfind,hashCode,compareTo,hexdigest,digest,"+
			"isEmpty,exists,toFixed,getTime,isoformat,strftime,toISOString,intValue,longValue}"),
		plain(View, "*.{toString,String,lower,upper,casefold,toLowerCase,toUpperCase,ToLower,ToUpper,strip,lstrip,rstrip,trim,Trim,"+
			"normalize,resolve,absolute,getCanonicalPath,getCanonicalFile,getAbsolutePath,toAbsolutePath,toRealPath,toPath,toFile,getParent,getParentFile,decode,encode}"),
		plain(Host, "*.{netloc,hostname,host,origin,Host,Hostname(),getHost()}"),
		plain(Lookup, "*.{filter_by,get_or_404,first_or_404,get_or_create,fetchone,fetchall,findOne,findAll,findById,findByPk,findUnique,"+
			"findFirst,findMany,getById,save,create,query,Query,QueryRow,First,Find,authenticate}"),
	}
}
