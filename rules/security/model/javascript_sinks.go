package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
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
		sink(SQL, "0", "*.{where,andWhere,orWhere,having,whereRaw,literal}").when(quotesValue()),
		sink(SQL, "0", "*.{where,andWhere,orWhere,having}").when(isClause()).suspects(Trusting),
		sink(SQL, "0", "*.query.{text,sql}=").when(isSQL("0")),
		sink(NoSQL, "0",
			"*.{find,findOne,findOneAndUpdate,findOneAndDelete}",
			"*.{updateOne,updateMany,deleteOne,deleteMany,countDocuments}",
		).when(mayBeMongo, not(isRelational)).doubt(always()),
		sink(NoSQL, "0", "*.$where=", "*.$where").runsAsCode(),
		sink(LDAP, "0", "*.filter=").when(has("0", "="), uses("ldap")),
		sink(XPath, "0", "xpath.{select,select1,evaluate}", "document.evaluate"),
		wholeBody("1", "*.{findByIdAndUpdate,findOneAndUpdate}", always()),
		wholeBody("0", "*.{findByIdAndUpdate,findOneAndUpdate,updateOne}.$set=", always()),
		wholeBody("0", "*.{create,insertOne,update,build,save}", writesAccount()),
		wholeBody("0", Filled, writesAccount()),
		wholeBody("data", "*.{create,update}", writesAccount()),
		wholeBody("1", "Object.assign", writesAccount()),
		wholeBody("1", "*.updateOne", writesAccount()),
	}
}

// wholeBody is a sink for the request's body as it came, or spread into an object.
func wholeBody(argument, pattern string, condition Condition) Row {
	isWhole := fact(argument, func(f Fact) bool {
		return f.Name == "@request.body" || f.Collection && strings.TrimSuffix(f.Key, ".[]") == "@request.body"
	})
	return sink(MassAssignment, argument, pattern).when(isWhole, condition).doubt(always())
}

// writesAccount holds if a call's receiver, class or first argument is named as the records are that hold roles.
func writesAccount() Condition {
	return where(func(s *Site) bool {
		names := s.Node.Receiver().LastName() + " " + s.Node.Argument(0).LastName()
		if s.Node.Is(ir.New) {
			names = s.Node.LastName()
		}
		return words.Has(names, "user", "users", "account", "accounts", "member", "members")
	})
}

func scriptPrograms() []Row {
	const (
		spawners = "child_process.{spawn,spawnSync,execFile,execFileSync}"
		fs       = "{fs,~fs,fs/promises,fs.promises,fs-extra,graceful-fs,mz/fs}"
	)
	return []Row{
		sink(Command, "0",
			"{child_process,mz/child_process,child-process-promise}.{exec,execSync}", "shelljs.exec",
			"execa.{shell,shellSync,command,commandSync,execaCommand,execaCommandSync}"),
		sink(Command, "0 1", spawners).when(on("shell")),
		sink(Command, "argv", spawners),
		sink(Argument, "operands", spawners, "execa", "execa.{execa,execaSync}").when(not(on("shell"))),
		sink(Code, "0",
			"{eval,window.eval,globalThis.eval}",
			"vm.{runInContext,runInNewContext,runInThisContext,compileFunction,Script}"),
		sink(Code, "0+", "Function").when(present("0").spelled(constructorShape)),
		sink(Code, "0", "{require,import}").suspects(Trusting).doubt(always()),
		patternSource("RegExp").when(not(inBrowser()), not(inFile("\nlocation\n"))),
		sink(Template, "0",
			"{ejs,pug,jade,handlebars,dot}.{render,compile,template}", "nunjucks.renderString",
			"{lodash,underscore}.template"),
		sink(Path, "0",
			fs+".{readFile,writeFile,appendFile,readdir,unlink,rm,rmdir,mkdir,open}{,Sync}",
			fs+".{createReadStream,createWriteStream,remove,outputFile}"),
		sink(Path, "0 1", fs+".{rename,copyFile,cp,copy,move}{,Sync}"),
		sink(Path, "path", "fstream.Writer"),
		sink(Path, "0", "@request.files*.mv"),
		sink(Path, "0", "@response.render").doubt(always()),
		sink(Path, "0", "@response.{sendFile,download}").when(not(present("root"))),
		sink(Deserialisation, "0", "{node-serialize,serialize-to-js,funcster,cryo}.{unserialize,deserialize}",
			"{node-serialize,serialize-to-js,funcster,cryo}.{deepDeserialize,parse}").
			suspects(Forbidden),
		sink(XXE, "0", "{libxmljs,libxmljs2}.{parseXml,parseXmlString}").when(on("noent")).suspects(Forbidden),
	}
}

func inBrowser() Condition {
	return either(uses("react", "vue", "@angular"), inFile("document", "window"))
}

func scriptPages() []Row {
	isParsed := either(collection("0"), named("0", "@request.body"), named("0", "@request.query"))
	const headers = "{@response,@context}.{setHeader,set,header}"
	return []Row{
		sink(XSS, "0", "@response.{send,write,end}", "@context.body=", "@context.html").
			when(sendsPage(), not(isParsed)).doubt(not(isMarkup("0"))),
		sink(XSS, "0", "*.srcdoc=", "document.{write,writeln}", "*.createContextualFragment"),
		sink(XSS, "0", "{@element,$(),jQuery()}*.{html,append,prepend,after,before,replaceWith}", "~$*.html"),
		sink(XSS, "0", "{$,jQuery,jquery}").when(text("0", LooksLikeMarkup)).suspects(Trusting),
		sink(XSS, "0", "*.{innerHTML,outerHTML,__html}=", "*.bypassSecurityTrustHtml").suspects(Noted),
		freeText("0", always(), "*.{innerHTML,outerHTML,__html}=", "*.html", "document.write"),
		freeText("0", buildsMarkup("0"), "*.{append,prepend,after,before,replaceWith}", "{$,jQuery}",
			"@response.{send,write,end}", Returned),
		freeText("1", always(), "*.insertAdjacentHTML"),
		sink(XSS, "1", "*.insertAdjacentHTML"),
		sink(XSS, "0", "Response", "next/server.NextResponse").when(within("text/html")),
		sink(SSRF, "0",
			"{fetch,$fetch,node-fetch,axios,got,request,needle}", "~page.goto",
			"{axios,got,request,needle,superagent,http,https,undici,@http}.{get,post,put,patch}",
			"{axios,got,request,needle,superagent,http,https,undici,@http}.{delete,head,request,fetch}",
		).when(not(collection("0")), not(inBrowser())),
		sink(SSRF, "0", "{axios,got,request,http,https}{,.request,.get}.{url,uri,host,hostname}=").
			when(not(inBrowser())),
		sink(Redirect, "0+",
			"{@response,@context}.{redirect,location}", "next/navigation.redirect", "next/server.NextResponse.redirect",
			"location.{assign,replace}", "location.href=", "{window,document}.location=",
			"@response.writeHead.Location=", "{@remix-run/*,react-router}.redirect"),
		sink(Redirect, "0", "window.open"),
		sink(Redirect, "1", "{,h3.}sendRedirect", "@sveltejs/kit.redirect"),
		sink(Redirect, "1", headers).when(is("0", "location")),
		contentType("1", headers).when(is("0", "content-type"), showsInline()),
		allowedOrigin("1", headers).when(is("0", "access-control-allow-origin"), allowsCredentials()),
		setting(StackTrace, "@response.{send,json,end,write}").when(tellsOfStack("stack")),
		sink(Trust, "0 key", "@session.*=").doubt(isOrdinaryState()),
	}
}
