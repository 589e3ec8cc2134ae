package catalog

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/syntax"
)

var javascript = knowledge{
	family: syntax.JavaScript,
	rows: func() []Row {
		return slices.Concat(javascriptInputs(), javascriptSinks(), javascriptValues(), javascriptSettings())
	},
	inputs: []string{
		"req.query", "req.body", "req.param", "req.header", "req.cookies", "req.url", "req.file", "req.get(", "req.originalUrl", "req.path", "req.on(", "req.json(", "req.nextUrl", "= req", "(req",
		"request.query", "request.body", "request.params", "request.payload", "ctx.query", "ctx.request", "ctx.params", "'express'", `"express"`, "fastify", "@nestjs", "next/", "getServerSideProps",
		"function GET", "function POST", "searchParams }", "useSearchParams", "useParams", "use server", "\"message\",", "'message',", "Query: {", "Mutation: {",
		"location.hash", "location.search", "location.href", "window.location)", "document.URL", "document.referrer", "window.name",
	},
	dangers: []string{
		"child_process", "shelljs", "eval(", "new Function(", "runIn", "node-serialize", "SELECT ", "INSERT INTO", "UPDATE ", "DELETE FROM", "select * from", "RawUnsafe",
		"dangerouslySetInnerHTML", "innerHTML", "bypassSecurityTrust", "md5", "MD5", "sha1", "SHA1", "update(passw", "createCipher", "CryptoJS", "Math.random", "rejectUnauthorized", "NODE_TLS_REJECT", "strictSSL",
		"jsonwebtoken", "secure: false", "httpOnly: false", "credentials: true", "autoescape", "noEscape", "csrf: false", "csrfPrevention",
	},
}

func javascriptInputs() []Row {
	return []Row{
		rename(Request, "@context.{req,request} {express,fastify,next,next/server}.{Request,FastifyRequest,NextRequest,NextApiRequest}()"),
		rename("@response", "@context.res @response.{status,code,set,header,type,contentType}() express.Response()"),
		rename("@session", "{@request,@context}.session"),
		rename("path", "path/posix path.posix"),
		rename("location", "{window,document,globalThis}.location"),
		rename("@http", "{axios,got,ky}.{create,extend}()"),
		rename("child_process.exec", "util.promisify()").when(func(s Site) bool { return s.Fact("0").Name == "child_process.exec" }),
		sources("@request.{query,body,payload} @request.json() @context.query"),
		textSource("@request.{params,cookies,headers,files,file} @request.{get,header,param,text,formData,on}() @context.{params,searchParams,querystring,headers,cookies}"),
		ownAddress("@request.{originalUrl,url,path,nextUrl} location.href document.{URL,documentURI}"),
		textSource("location.{hash,search} document.referrer window.name {next/navigation,react-router,react-router-dom}.{useSearchParams,useParams}()"),
	}
}

func javascriptSinks() []Row {
	const (
		spawners = "child_process.{spawn,spawnSync,execFile,execFileSync}"
		fs       = "{fs,fs/promises,fs.promises,fs-extra,graceful-fs}"
	)
	isPage := both(sendsPage, func(s Site) bool {
		sent := s.Fact("0")
		return !sent.Collection && sent.Name != Request+".body" && sent.Name != Request+".query"
	})
	return []Row{
		sink(SQL, "0", "*.{query,execute,exec,run,all,get,each,prepare,raw,unsafe,any,one,many,none,oneOrNone}").when(isSQL("0")),
		sink(SQL, "0", "~{db,pool,conn,connection,sequelize,knex,manager,dataSource,queryRunner}.{query,raw} *.{$queryRawUnsafe,$executeRawUnsafe,whereRaw,orderByRaw,havingRaw,joinRaw} *sequelize.literal").when(not(givenCollection)),
		sink(SQL, "0", "*.{where,andWhere,orWhere,having}").when(givenClause),
		sink(SQL, "0", "*.query.{text,sql}=").when(isSQL("0")),
		sink(NoSQL, "0", "*.{find,findOne,findOneAndUpdate,findOneAndDelete,updateOne,updateMany,deleteOne,deleteMany,countDocuments}").
			when(not(present("where"))).mentions("mongo Mongo collection models Model").lacks("sequelize typeorm prisma").doubt(always),
		sink(NoSQL, "0", "*.$where= *.$where").runsAsCode(),
		sink(Command, "0", "child_process.{exec,execSync} shelljs.exec execa.{command,commandSync,execaCommand,execaCommandSync}"),
		sink(Command, "0 1", spawners).when(on("shell")),
		sink(Command, "argv", spawners),
		sink(Code, "0", "{eval,window.eval,globalThis.eval} vm.{runInContext,runInNewContext,runInThisContext,compileFunction,Script}"),
		sink(Code, "0+", "Function"),
		sink(Code, "0", "{require,import}").when(input("0")).doubt(always),
		sink(Template, "0", "{ejs,pug,jade,handlebars,dot}.{render,compile,template} nunjucks.renderString {lodash,underscore}.template"),
		sink(Path, "0", fs+".{readFile,writeFile,appendFile,readdir,unlink,rm,rmdir,mkdir,open}{,Sync} "+fs+".{createReadStream,createWriteStream,remove,outputFile}"),
		sink(Path, "0 1", fs+".{rename,copyFile,cp,copy,move}{,Sync}"),
		sink(Path, "0", "@response.{sendFile,download}").when(not(present("root"))),
		sink(XSS, "0", "@response.{send,write,end} @context.body= @context.html").when(isPage).doubt(not(has("0", "<"))),
		sink(XSS, "0", "*.srcdoc= document.{write,writeln} *.createContextualFragment {$,jQuery,jquery}()*.{html,append,prepend,after,before}"),
		sink(XSS, "0", "*.{innerHTML,outerHTML,__html}= *.bypassSecurityTrustHtml").hatch(),
		sink(XSS, "1", "*.insertAdjacentHTML"),
		sink(XSS, "0", "Response next/server.NextResponse").when(spells("text/html")),
		sink(SSRF, "0", "{fetch,node-fetch,axios,got,request,needle} {axios,got,request,needle,superagent,http,https,undici,@http}.{get,post,put,patch,delete,head,request,fetch} ~page.goto").
			when(not(givenCollection)).lacks("document. window. useState"),
		sink(SSRF, "0", "{axios,got,request,http,https}{,.request,.get}.{url,uri,host,hostname}="),
		sink(Redirect, "0+", "{@response,@context}.{redirect,location} next/navigation.redirect next/server.NextResponse.redirect location.{assign,replace} location.href= window.location="),
		sink(Redirect, "1", "{@response,@context}.{setHeader,set,header}").when(is("0", "location")),
		sink(Deserialisation, "0", "{node-serialize,serialize-to-js,funcster,cryo}.{unserialize,deserialize,deepDeserialize,parse}"),
		sink(XXE, "0", "libxmljs*.{parseXml,parseXmlString}").when(on("noent")),
		sink(LDAP, "0", "*.filter=").mentions("ldap").when(has("0", "=")),
		sink(XPath, "0", "xpath.{select,select1,evaluate} document.evaluate"),
		sink(Trust, "0 key", "@session.*=").doubt(isOrdinaryState),
	}
}

func javascriptValues() []Row {
	return []Row{
		sanitiser(Flows, "{parseInt,parseFloat,Number,Boolean,BigInt,Date} {Number,Math}.* *.ObjectId {mysql*,sqlstring,~connection,~pool,~db}.{escape,escapeId,format}"),
		sanitiser(Flows&^Trust, "encodeURIComponent querystring.{escape,stringify}"),
		sanitiser(XSS, "{encodeURI,escape,escape-html,xss,sanitize-html} {dompurify,isomorphic-dompurify,DOMPurify}.sanitize {he,lodash,validator}.{escape,encode} JSON.stringify"),
		sanitiser(Command, "shell-quote.quote shell-escape"),
		sanitiser(Path, "path.{basename,extname} sanitize-filename"),
		sanitiser(NoSQL, "String *.toString mongo-sanitize"),
		part(Flows, "@request.{file,files*}.{path,filename,destination,size,tempFilePath,filepath}"), // the server chooses these
		part(URL, "URL().{pathname,search,hash}="),
		decoder(NoSQL, "JSON.parse"),
		decoder(Flows, "{decodeURIComponent,decodeURI,unescape,atob}"),
		plain(View, "{String,URL} url.{parse,URL} path.{join,resolve,normalize,relative} fs.realpathSync"),
		plain(Carrier, "{URLSearchParams,btoa,structuredClone} {Buffer,Object,Array,Promise}.* {querystring,qs}.parse path.*"),
		plain(Formatter, "util.format"),
		plain(Container, "{Map,Set,Array}"),
		plain(Lookup, "*.{find,update,insertOne}").when(givenCollection),
		validator(Flows, "0", "Number.{isInteger,isFinite,isSafeInteger} validator.{isInt,isNumeric,isUUID,isAlphanumeric,isIP,isMongoId}"),
		plain(Forwarder, "{,react.,React.}useMemo"),
		plain(Exit, "process.exit @context.throw next/navigation.notFound"),
	}
}

func javascriptSettings() []Row {
	return []Row{
		setting(WeakHash, "crypto.createHash").when(weakHash("0")).doubt(harmlessUse),
		setting(WeakHash, "crypto.createHash().update").when(both(hashesPassword, spells("sha256 sha512"))),
		setting(WeakHash, "md5 {crypto-js,CryptoJS}.{MD5,SHA1}").doubt(harmlessUse),
		setting(WeakCipher, "crypto.{createCipheriv,createCipher}").when(weakCipher("0")),
		setting(WeakCipher, "{crypto-js,CryptoJS}.{DES,TripleDES,RC4}.encrypt"),
		setting(WeakRandom, "Math.random").doubt(harmlessUse),
		setting(Certificate, "*.{rejectUnauthorized,strictSSL}= process.env.NODE_TLS_REJECT_UNAUTHORIZED=").when(off("0")).doubt(conditional),
		setting(JWT, "jsonwebtoken.decode").lacks("verify(").doubt(not(input("0"))),
		setting(JWT, "jsonwebtoken.verify").when(spells(`"none" 'none'`)),
		setting(Cookie, "{*.cookie*,cookie-session,*.setCookie}.secure=").when(off("0")),
		setting(Cookie, "{*.cookie*,cookie-session,*.setCookie}.httpOnly=").when(off("0")).doubt(isPlainCookie),
		setting(CSRF, "*.{csrf,csrfPrevention}=").when(off("0")),
		setting(CORS, "{cors,@koa/cors} *.{enableCors,register}").when(both(on("credentials"), is("origin", "* true"))),
		setting(Escaping, "*.autoescape=").when(off("0")),
		setting(Escaping, "handlebars.compile.noEscape=").when(on("0")),
	}
}
