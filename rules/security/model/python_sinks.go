package model

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
)

func pythonSinks() []Row {
	return slices.Concat(pythonQueries(), pythonPrograms(), pythonFiles(), pythonPages(), backtrackingRows())
}

func pythonQueries() []Row {
	const query = "0 sql query operation statement"
	return []Row{
		sink(SQL, query,
			"*.{execute,executemany,executescript,execute_sql,exec_driver_sql,mogrify,raw,query,exec}",
			"*.{fetch,fetchrow,fetchval,fetch_all,fetch_one}",
		).when(isSQL(query)),
		sink(SQL, query,
			"{*cursor*,~cur,~c,~*conn*,~con,~db,~session,~engine,*connect*}.{execute,executemany,executescript}",
			"*.objects.raw", "django.db.models*.RawSQL", "pandas.{read_sql,read_sql_query}",
		).suspects(Trusting),
		sink(SQL, "where select tables", "*.extra").suspects(Trusting),
		sink(SQL, "0", "sqlalchemy*.{text,literal_column}").when(not(isExecuted())),
		sink(SQL, "0", "*.query*.{filter,having}").when(quotesValue(), not(has("0", ".text()"))),
		sink(SQL, "0", "*.query*.{filter,having}").when(isClause(), not(has("0", ".text()"))).suspects(Trusting),
		sink(NoSQL, "0 filter",
			"*.{find_one,find_one_and_update,find_one_and_delete,count_documents}",
			"*.{update_one,update_many,delete_one,delete_many}",
		).doubt(always()),
		sink(NoSQL, "0 filter", "*.{find,aggregate}").when(uses("mongo", "motor")).doubt(always()),
		sink(NoSQL, "0", "*.$where=").runsAsCode(),
		sink(LDAP, "1 search_filter", "*.search").
			when(has("1 search_filter", "="), either(uses("ldap"), inFile("ldap"))),
		sink(LDAP, "2 filterstr", "*.{search_s,search_st,search_ext,search_ext_s}"),
		sink(XPath, "0", "*.xpath", "lxml.etree.{XPath,ETXPath}"),
		sink(XPath, "0", "*.{find,findall,findtext,iterfind}").when(has("0", "[@")),
		sink(XPath, "1", "elementpath.{select,iter_select}"),
		sink(MassAssignment, "spread", "*.objects*.{create,update}", Filled).doubt(always()),
		sink(MassAssignment, "0", "*.__dict__.update").doubt(always()),
		sink(MassAssignment, "1", "setattr").doubt(always()),
	}
}

// isExecuted holds if the site is the argument of a call of execute, which is then the sink.
func isExecuted() Condition {
	return where(func(s *Site) bool {
		for node := range s.Statement.Walk() {
			if node.Argument(0) == s.Node && node.LastName() == "execute" {
				return true
			}
		}
		return false
	})
}

func pythonPrograms() []Row {
	const processes = "subprocess.{run,call,check_call,check_output,Popen}"
	usesShell := all(present("shell"), not(off("shell")))
	return []Row{
		sink(Command, "0 cmd command",
			"os.{system,popen,popen2,popen3}", "{subprocess,commands}.{getoutput,getstatusoutput}",
			"asyncio.create_subprocess_shell", "*.exec_command", "pexpect.{run,spawn}"),
		sink(Command, "0 args", processes).when(usesShell.spelled("shell")),
		sink(Command, "argv", processes, "os.{execl,execlp,execv,execvp,execve}", "asyncio.create_subprocess_exec"),
		sink(Argument, "operands", processes, "asyncio.create_subprocess_exec").when(not(usesShell)),
		sink(Code, "0", "{eval,exec,execfile}", "builtins.{eval,exec}", "PIL.ImageMath.{eval,unsafe_eval}",
			"pandas.eval"),
		sink(Code, "0", "{importlib.import_module,__import__}").suspects(Trusting).doubt(always()),
		patternSource("re.{compile,match,search,fullmatch,findall,finditer,sub,split}"),
		sink(Code, "0", "@program.{write,writelines}").suspects(Trusting),
		sink(Template, "0 source",
			"flask*.render_template_string", "{jinja2,django.template,mako.template,tornado.template}.Template",
			"bottle.SimpleTemplate"),
		sink(Template, "0", "bottle.template").when(isMarkup("0")).suspects(Trusting),
		sink(Template, "0 source", "*.from_string").suspects(Trusting),
		sink(Deserialisation, "0",
			"{pickle,cPickle,_pickle,dill,cloudpickle}.{load,loads,Unpickler}", "jsonpickle.decode",
			"yaml.{unsafe_load,unsafe_load_all}",
		).suspects(Forbidden),
		sink(Deserialisation, "0", "marshal.{load,loads}", "pandas.read_pickle", "joblib.load"),
		sink(Deserialisation, "0", "numpy.load").when(on("allow_pickle")),
		sink(Deserialisation, "0", "torch.load").when(off("weights_only")),
		sink(Deserialisation, "0 stream", "{yaml,ruamel.yaml}.{load,load_all}").
			when(not(has("1 Loader", "safe", "base", "full")), buildsObjects()).suspects(Forbidden),
		sink(Deserialisation, "0 stream", "{yaml,ruamel.yaml}.{load,load_all}").when(has("1 Loader", "full")).
			suspects(Trusting),
	}
}

// buildsObjects holds unless the loader is one of the project's own, which is nearly always made from the safe one.
func buildsObjects() Condition { return either(not(present("1 Loader")), has("1 Loader", "yaml.")) }

func pythonFiles() []Row {
	resolvesEntities := where(func(s *Site) bool {
		for node := range s.Function.Code().Body.Walk() {
			turnsOn := node.LastName() == "setFeature" && Mentions(node.Argument(0), "external")
			if node.Keyword("resolve_entities").Constant() == "true" ||
				turnsOn && node.Argument(1).Constant() == "true" {
				return true
			}
		}
		return false
	})
	// An archive is as often opened from an upload as from a path.
	isPath := either(text("0", func(text string) bool { return text != Hole }), has("0", "name", "path", ".args"))
	return []Row{
		sink(Path, "0 file path",
			"{open,io.open,codecs.open,aiofiles.open,gzip.open,shelve.open}",
			"os.{open,remove,unlink,rmdir,removedirs,mkdir,makedirs,listdir,scandir,walk,chmod}", "shutil.rmtree",
			"flask.send_file", "{fastapi,starlette,aiohttp}*.FileResponse", "sanic*.{file,file_stream}",
			"cherrypy*.{serve_file,serve_download}"),
		sink(Path, "0 file name", "{tarfile.open,zipfile.ZipFile}").when(isPath),
		sink(Path, "0", "os.path.{exists,isfile}", "glob.{glob,iglob}", "@path.{glob,rglob}").doubt(always()),
		sink(Path, "0 1", "shutil.{copy,copy2,copyfile,copytree,move}", "os.{rename,replace,link}"),
		sink(Path, "0 directory", "flask.send_from_directory", "@request.files*.save"),
		sink(Path, "receiver",
			"*.{read_text,read_bytes,write_text,write_bytes}", "@path.{open,unlink,mkdir,rmdir,iterdir,touch}"),
		sink(Path, "receiver", "@path.{exists,is_file}").doubt(always()),
		sink(Path, "receiver", "@tar.extractall").when(not(present("filter members 1"))).suspects(Forbidden),
		sink(Path, "0", "@tar.extract").when(not(present("filter")), input("0")).doubt(always()),
		sink(XXE, "0",
			"lxml.etree.{fromstring,XML,parse,iterparse}", "xml.sax.{parse,parseString}",
			"xml.dom.{minidom,pulldom}.{parse,parseString}",
			"{xml.sax.make_parser(),lxml.etree.XMLParser()}.{parse,feed}",
		).when(resolvesEntities),
		sink(XXE, "0", "lxml.etree.{fromstring,XML}").when(not(present("1 parser"))).doubt(always()),
		// Before version 5, such a parser reads the files that a document's entities name.
		setting(XXE, "lxml.etree.XMLParser").when(not(present("resolve_entities spread"))),
	}
}

func pythonPages() []Row {
	const types = "mimetype content_type media_type"
	const replyHeaders = "*{Response,make_response}()*"
	replies := []string{
		"flask.{make_response,Response}", "django.http*.{HttpResponse,HttpResponseServerError}",
		"{fastapi,starlette,aiohttp,pyramid}*.Response",
	}
	isOtherType := has(types, "json", "plain", "csv", "octet", "xml", "image", "pdf")
	isPage := all(not(isOtherType), not(collection("0")), sendsPage())
	returnsPage := where(func(s *Site) bool {
		_, routed := Route(s.Function)
		routed = routed || decorator(s.Function.Decorators, "errorhandler") != nil
		return routed && (!s.Function.Module.Uses("fastapi", "aiohttp", "litestar") ||
			slices.ContainsFunc(s.Function.Decorators, func(d *ir.Node) bool { return Mentions(d, "htmlresponse") }))
	})
	namesTarget := where(func(s *Site) bool {
		return s.Function.Name == "get_success_url" || s.Function.Name == "get_redirect_url"
	})
	return []Row{
		sink(XSS, "first", Returned).when(returnsPage, not(collection("first")), not(within("json", "text/plain"))),
		sink(XSS, "first response", "flask.{make_response,Response}").
			when(not(isOtherType), not(collection("first")), sendsPage()),
		sink(XSS, "0 content",
			"django.http*.{HttpResponse,HttpResponseBadRequest,HttpResponseNotFound,HttpResponseForbidden}",
			"django.http*.HttpResponse().write", "{fastapi,starlette}*.HTMLResponse",
		).when(isPage),
		sink(XSS, "text body", "aiohttp.web.Response").when(has("content_type", "html")),
		sink(XSS, "0", "{markupsafe,flask,jinja2}.Markup", "django.utils.{safestring,html}.{mark_safe,SafeString}").
			suspects(Noted),
		sink(XSS, "0", "django.utils.html.format_html"),
		freeText("first", all(returnsPage, buildsMarkup("first")), Returned),
		setting(StackTrace, Returned).when(returnsPage, not(within("jsonify", "response")), tellsOfStack("format_exc")),
		sink(Redirect, "0", Returned).when(namesTarget),
		freeText("0", buildsMarkup("0"), "django.http*.HttpResponse", "{fastapi,starlette}*.HTMLResponse",
			"{markupsafe,flask,jinja2}.Markup", "django.utils.{safestring,html}.mark_safe"),
		sink(XSS, "0", "~self.{write,finish}").when(extends("Handler"), isPage).doubt(not(isMarkup("0"))),
		sink(XSS, "0", "~self.wfile.write").doubt(not(isMarkup("0"))),
		sink(SSRF, "0 url",
			"{requests,httpx,@http}.{get,post,put,patch,delete,head,options,fetch}",
			"{urllib,urllib2,urllib.request}.{urlopen,urlretrieve}",
			"{httplib,http.client,*http_client}.{HTTPConnection,HTTPSConnection}"),
		sink(SSRF, "0", "@http.open"),
		contentType(types, append(replies, "flask.send_file")...).
			when(input(types), showsInline()),
		contentType("0", replyHeaders+".Content-Type=").when(showsInline()),
		allowedOrigin("1", "*.headers.{add,set}").when(is("0", "access-control-allow-origin"), allowsCredentials()),
		allowedOrigin("0", "*.Access-Control-Allow-Origin=").when(allowsCredentials()),
		setting(StackTrace, append(replies, "{flask,quart}.{jsonify,abort}", "django*.JsonResponse",
			"{fastapi,starlette}*.{HTTPException,JSONResponse}")...).when(tellsOfStack("format_exc")),
		sink(SSRF, "1 url", "{requests,httpx,aiohttp,@http}.{request,stream}"),
		sink(Redirect, "0 location url",
			"{flask,quart,bottle,werkzeug.utils,django.shortcuts}.redirect",
			"django.http.{HttpResponseRedirect,HttpResponsePermanentRedirect}",
			"{fastapi,starlette}*.RedirectResponse", "~self.redirect", "cherrypy.HTTPRedirect", "sanic*.redirect",
			"{aiohttp,pyramid,falcon,webob}*.HTTP{Found,SeeOther,MovedPermanently}",
			"{aiohttp,pyramid,falcon,webob}*.HTTP{TemporaryRedirect,PermanentRedirect}"),
		sink(Redirect, "0", replyHeaders+".Location="),
		sink(Redirect, "1", "~self.{send_header,set_header}").when(is("0", "location")),
		sink(Trust, "0 key", "@session.*=").doubt(isOrdinaryState()),
	}
}
