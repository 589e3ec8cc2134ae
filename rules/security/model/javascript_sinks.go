package model

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/source/words"
)

func scriptSinks() []Row {
	return slices.Concat(scriptQueries(), scriptPrograms(), scriptPages(), backtrackingRows(), prototypeRows())
}

func scriptQueries() []Row {
	isRelational := either(within("where", "include", "attributes"), uses("sequelize", "typeorm", "prisma"))
	mayBeMongo := either(uses("mongo", "model"), has("receiver", "collection", "mongo"), inStatement("collection"))
	return []Row{
		sink(SQL, "0", "*.{query,execute,exec,run,all,get,each,prepare,raw,unsafe,any,one,many,none,oneOrNone}").
			when(isSQL("0")),
		sink(SQL, "0",
			"~{db,pool,conn,connection,sequelize,knex,manager,dataSource,queryRunner}.{query,raw}",
			"*.{$queryRawUnsafe,$executeRawUnsafe,whereRaw,orderByRaw,havingRaw,joinRaw}", "*sequelize.literal",
		).when(not(collection("0"))).suspects(Trusting),
		sink(SQL, "0", "*.{where,andWhere,orWhere,having}").when(isClause()).suspects(Trusting),
		sink(SQL, "0", "*.query.{text,sql}=").when(isSQL("0")),
		sink(NoSQL, "0",
			"*.{find,findOne,findOneAndUpdate,findOneAndDelete}",
			"*.{updateOne,updateMany,deleteOne,deleteMany,countDocuments}",
		).when(mayBeMongo, not(isRelational)).doubt(always()),
		sink(NoSQL, "0", "*.$where=", "*.$where").runsAsCode(),
		sink(LDAP, "0", "*.filter=").when(has("0", "="), uses("ldap")),
		sink(XPath, "0", "xpath.{select,select1,evaluate}", "document.evaluate"),
		sink(MassAssignment, "1", "*.{findByIdAndUpdate,findOneAndUpdate}").when(named("1", "@request.body")).
			doubt(always()),
		sink(MassAssignment, "0", "*.{create,insertOne,update}").when(named("0", "@request.body"), writesAccount()).
			doubt(always()),
		sink(MassAssignment, "data", "*.{create,update}").when(named("data", "@request.body"), writesAccount()).
			doubt(always()),
		sink(MassAssignment, "1", "Object.assign").when(named("1", "@request.body"), writesAccount()).doubt(always()),
	}
}

// writesAccount holds if a call's receiver or first argument is named as the records are that hold roles.
func writesAccount() Condition {
	return where(func(s *Site) bool {
		names := s.Node.Receiver().LastName() + " " + s.Node.Argument(0).LastName()
		return words.Has(names, "user", "users", "account", "accounts", "member", "members")
	})
}

func scriptPrograms() []Row {
	const (
		spawners = "child_process.{spawn,spawnSync,execFile,execFileSync}"
		fs       = "{fs,~fs,fs/promises,fs.promises,fs-extra,graceful-fs}"
	)
	return []Row{
		sink(Command, "0",
			"child_process.{exec,execSync}", "shelljs.exec",
			"execa.{command,commandSync,execaCommand,execaCommandSync}"),
		sink(Command, "0 1", spawners).when(on("shell")),
		sink(Command, "argv", spawners),
		sink(Argument, "operands", spawners, "execa", "execa.{execa,execaSync}").when(not(on("shell"))),
		sink(Code, "0",
			"{eval,window.eval,globalThis.eval}",
			"vm.{runInContext,runInNewContext,runInThisContext,compileFunction,Script}"),
		sink(Code, "0+", "Function").when(present("0").spelled(constructorShape)),
		sink(Code, "0", "{require,import}").suspects(Trusting).doubt(always()),
		sink(Template, "0",
			"{ejs,pug,jade,handlebars,dot}.{render,compile,template}", "nunjucks.renderString",
			"{lodash,underscore}.template"),
		sink(Path, "0",
			fs+".{readFile,writeFile,appendFile,readdir,unlink,rm,rmdir,mkdir,open}{,Sync}",
			fs+".{createReadStream,createWriteStream,remove,outputFile}"),
		sink(Path, "0 1", fs+".{rename,copyFile,cp,copy,move}{,Sync}"),
		sink(Path, "path", "fstream.Writer"),
		sink(Path, "0", "@response.{sendFile,download}").when(not(present("root"))),
		sink(Deserialisation, "0", "{node-serialize,serialize-to-js,funcster,cryo}.{unserialize,deserialize}",
			"{node-serialize,serialize-to-js,funcster,cryo}.{deepDeserialize,parse}").
			suspects(Forbidden),
		sink(XXE, "0", "{libxmljs,libxmljs2}.{parseXml,parseXmlString}").when(on("noent")).suspects(Forbidden),
	}
}

func scriptPages() []Row {
	isParsed := either(collection("0"), named("0", "@request.body"), named("0", "@request.query"))
	inBrowser := either(uses("react", "vue", "@angular"), inFile("document", "window"))
	return []Row{
		sink(XSS, "0", "@response.{send,write,end}", "@context.body=", "@context.html").
			when(sendsPage(), not(isParsed)).doubt(not(isMarkup("0"))),
		sink(XSS, "0", "*.srcdoc=", "document.{write,writeln}", "*.createContextualFragment"),
		sink(XSS, "0", "{@element,$(),jQuery()}*.{html,append,prepend,after,before}"),
		sink(XSS, "0", "*.{innerHTML,outerHTML,__html}=", "*.bypassSecurityTrustHtml").suspects(Noted),
		sink(XSS, "1", "*.insertAdjacentHTML"),
		sink(XSS, "0", "Response", "next/server.NextResponse").when(within("text/html")),
		sink(SSRF, "0",
			"{fetch,node-fetch,axios,got,request,needle}", "~page.goto",
			"{axios,got,request,needle,superagent,http,https,undici,@http}.{get,post,put,patch}",
			"{axios,got,request,needle,superagent,http,https,undici,@http}.{delete,head,request,fetch}",
		).when(not(collection("0")), not(inBrowser)),
		sink(SSRF, "0", "{axios,got,request,http,https}{,.request,.get}.{url,uri,host,hostname}=").when(not(inBrowser)),
		sink(Redirect, "0+",
			"{@response,@context}.{redirect,location}", "next/navigation.redirect", "next/server.NextResponse.redirect",
			"location.{assign,replace}", "location.href=", "window.location="),
		sink(Redirect, "1", "{@response,@context}.{setHeader,set,header}").when(is("0", "location")),
		sink(Trust, "0 key", "@session.*=").doubt(isOrdinaryState()),
	}
}
