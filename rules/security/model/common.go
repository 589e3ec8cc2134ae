package model

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/rules/security/backtrack"
)

// commonRows hold for every language. They go by what a name says, and by the shape of a text.
func commonRows() []Row {
	return slices.Concat([]Row{
		sink(SQL, "built", Unread).when(consumes(), text("built", isPlainlySQL).spelled(statementShape)).
			doubt(input("built")),
		sink(Command, "0", Unread).when(runs(), text("0", looksLikeCommand).spelled(commandShape)).doubt(input("0")),
		sink(XSS, "0+", Unread).when(consumes(), text("built", LooksLikeMarkup)).suspects(Trusting).doubt(always()),
		setting(Timing, Compared).when(comparesSignatures()),
		sanitiser(Flows,
			"*.{length,size,count,len,Len,indexOf,lastIndexOf,index,rfind,hashCode,compareTo,hexdigest,digest}",
			"*.{isEmpty,exists,toFixed,getTime,isoformat,strftime,toISOString,intValue,longValue}",
			"*.{toLocaleString,toLocaleDateString,toLocaleTimeString}"),
		sanitiser(Unrooted, "*.{strip,lstrip}").when(is("0", "/")),
		sanitiser(Unrooted, "strings.{Trim,TrimLeft}", "{trim,ltrim}").when(is("1", "/")),
		// A handler that tidies slashes serves any path, also one that starts with two and so names a host.
		decoder(Redirect, "@request.{uri,path}.rstrip").when(is("0", "/")),
		resolver("*.{normalize,resolve,getCanonicalPath,getCanonicalFile,toRealPath,canonicalize}").
			when(not(present("0"))),
		plain(View,
			"*.{toString,ToString,String,lower,upper,casefold,toLowerCase,toUpperCase,ToLower,ToUpper}",
			"*.{strip,lstrip,rstrip,trim,Trim,decode,encode}",
			"*.{resolve,absolute,getAbsolutePath,toAbsolutePath,toPath,toFile,getParent,getParentFile}"),
		plain(Host, "*.{netloc,hostname,host,origin,Host,Hostname(),getHost(),host(),host_str()}"),
		plain(Lookup,
			"*.{filter_by,get_or_404,first_or_404,get_or_create,fetchone,fetchall,authenticate}",
			"*.{findOne,findAll,findById,findByPk,findUnique,findFirst,findMany,getById}",
			"*.{save,create,query,Query,QueryRow,First,Find}"),
		operation(Store, "0+ receiver", "*.{save,create,insert,insertOne,update,upsert,Create,Save,persist}"),
	}, credentialRows(), sharedOperations())
}

// backtrackingRows hold for the languages whose regular expressions backtrack: all but Go and Rust.
func backtrackingRows() []Row {
	return []Row{
		setting(Backtracking, Compiled).when(grows(backtrack.Exponential).spelled(repetitionShape)).
			doubt(validatesForm()),
		sink(SlowMatch, "1", Matched).when(grows(backtrack.Polynomial)).doubt(always()),
	}
}

// validatesForm holds if a file hands patterns to Angular's forms, where they meet only what the user types.
func validatesForm() Condition {
	return all(inFile("formcontrol", "formbuilder"), inFile("validators"))
}

// consumes holds unless a call's name says that it only records, compares or rearranges its text.
func consumes() Condition {
	return where(func(s *Site) bool {
		return !words.Has(s.Node.LastName()+" "+s.Node.Receiver().LastName(),
			"log", "logger", "logging", "console", "debug", "debugf", "info", "infof", "warn", "warning", "trace",
			"print",
			"println", "printf", "error", "errorf", "exception", "assert", "expect", "equal", "equals", "append",
			"push",
			"format", "sprintf", "load", "parse", "join", "replace", "trim", "strip", "escape", "sanitize", "mail",
			"email") &&
			!s.Node.Is(ir.New)
	})
}

// runs holds if a call's name says that it runs its text.
func runs() Condition {
	return where(func(s *Site) bool {
		return words.Has(s.Node.LastName(),
			"run", "exec", "execute", "shell", "sh", "system", "spawn", "cmd", "command")
	})
}

// sendsPage holds unless the function around the site sets a content type that a browser does not render.
func sendsPage() Condition {
	setsType := where(func(s *Site) bool {
		for node := range s.Function.Code().Body.WalkAll() {
			if kind := node.Argument(0).Constant(); node.LastName() == "type" && (kind == "text" || kind == "json") {
				return true
			}
		}
		return false
	})
	return not(either(setsType, inFunction(
		"application/json", "application/javascript", "text/plain", "text/csv", "octet-stream", "application_json")))
}

func sharedOperations() []Row {
	isText := fact("receiver", func(f Fact) bool { return f.Constant })
	isPattern := named("receiver", Pattern)
	return []Row{
		operation(Write, "receiver 0", Builder+".{append,Append,AppendLine,write}",
			Builder+".{add,Write,WriteString,WriteByte,WriteRune}"),
		operation(Write, "receiver 1", Builder+".insert"),
		operation(Write, "receiver 2", Builder+".replace").when(present("2")),
		operation(Equals, "receiver 0", "*.{equals,equalsIgnoreCase,Equals,eql?}").when(not(present("1"))),
		operation(Contains, "receiver 0",
			"*.{contains,includes,has,containsKey,hasOwnProperty,Contains,ContainsKey,include?,key?,contains_key}",
		).when(not(present("1"))),
		operation(Position, "receiver 0", "*.{indexOf,IndexOf}"),
		operation(StartsWith, "receiver 0", "*.{startswith,startsWith,StartsWith,start_with?,starts_with}"),
		operation(CharAt, "receiver 0", "*.charAt"),
		operation(Length, "receiver", "*.length"),
		operation(Concat, "receiver 0", "*.concat"),
		operation(Format, "receiver 0+", "*.{format,formatted}").when(either(isText, named("receiver", ""))),
		operation(JoinText, "receiver 0", "*.{join,joinToString}").when(collection("receiver")),
		operation(JoinText, "0 receiver", "*.join").when(isText),
		operation(Replace, "1 receiver 0", "*.{sub,Replace,ReplaceAllString}").
			when(isPattern, not(uses("regexp", "System"))),
		operation(Replace, "0 receiver 1", "*.{Replace,ReplaceAllString,replace_all}").when(isPattern),
		operation(Replace, "receiver 0 1", "*.{replace,replaceAll,gsub,Replace}").
			when(present("1"), present("receiver")),
		operation(FullMatch, "receiver 0", "*.{matcher,fullmatch}").when(not(present("1"))),
		operation(FullMatch, "receiver", MatchResult+".matches"),
		operation(Match, "receiver 0", "*.{match,match?,search,exec,findall,is_match,IsMatch}").when(isPattern),
		operation(Match, "receiver 0", "*.{test,MatchString}").when(not(present("1"))),
		operation(Match, "0 receiver", "*.{match,match?,matchAll,search}").when(named("0", Pattern)),
		operation(FullMatch, "0 receiver", "*.matches").when(present("0"), not(present("1"))),
		operation(Add, "receiver 0+", "*.{append,push,add,addLast,offer,Add}"),
		operation(Insert, "receiver 0+", "*.{insert,unshift,addFirst}"),
		operation(Extend, "receiver 0", "*.{extend,addAll,putAll,update,AddRange}"),
		operation(Put, "receiver 0+", "*.{put,set,setdefault,putIfAbsent,setProperty}"),
		operation(Pop, "receiver 0", "*.pop"),
		operation(Shift, "receiver 0", "*.{remove,shift,poll,removeFirst}"),
		operation(Get, "receiver 0+", "*.{get,getOrDefault,getlist,getAll,Get,at,fetch,dig}"),
		operation(Map, "receiver 0", "*.{map,Select}").when(not(present("1"))),
	}
}

// doubtingGuardedClients lowers the forged requests in a file that tells internal addresses from others. Such a test
// mostly stands in the client's dialer or in a resolver, which the address does not visibly pass.
func doubtingGuardedClients(rows []Row) []Row {
	refusesInternal := inFile("isloopback", "is_loopback", "isprivateip", "issitelocaladdress", "loopback?")
	for i, row := range rows {
		if row.Effect == Sink && row.Kinds == SSRF {
			rows[i] = row.doubt(refusesInternal)
		}
	}
	return rows
}
