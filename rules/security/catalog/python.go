package catalog

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

var python = knowledge{
	family: syntax.Python,
	rows:   func() []Row { return slices.Concat(pythonInputs(), pythonSinks(), pythonValues(), pythonSettings()) },
	inputs: []string{
		"request.", "request,", "request)", "request:", "req.", "flask", "fastapi", "aiohttp", "tornado", "starlette", "bottle", "falcon", "pyramid", "sanic", "quart", "cherrypy",
		"graphene", "strawberry", "ariadne", "info.context", ".route(", "@router.", "@app.",
		"RequestHandler", "get_argument", "QUERY_STRING", "wsgi.input", "FieldStorage",
	},
	dangers: []string{
		".execute", ".raw(", "read_sql", "os.system", "popen(", "shell=", "shell =", "getoutput", "getstatusoutput", "subprocess_shell", "import system", "eval(", "exec(",
		"pickle.load", "import loads", "yaml.load", "unsafe_load", "marshal.load", "dill.load", "jsonpickle", "mark_safe", "Markup(", "autoescape",
		"md5", "MD5", "sha1", "SHA1", "hashlib.new", "sha256(passw", "sha512(passw", "import random", "from random", "Crypto", "algorithms.", "verify=", "verify =", "CERT_NONE", "_unverified_", "check_hostname", "AutoAddPolicy",
		"jwt", "set_cookie", "_COOKIE_", "httponly", "DEBUG =", "DEBUG=", "debug=True", "csrf_exempt", "CSRF_", "CORS",
	},
}

const pythonWeb = "flask django aiohttp fastapi starlette tornado bottle falcon pyramid sanic quart rest_framework cherrypy"

func pythonInputs() []Row {
	return []Row{
		rename(Request, "{flask,quart,bottle,cherrypy,flask.globals}.request {fastapi,starlette,aiohttp,django,rest_framework,sanic,falcon}*.{Request,HttpRequest}()"),
		rename(Request, "~request ~req ~self.request ~info.context").mentions(pythonWeb),
		textSource("@request.{args,form,values,cookies,headers,files,query_string,referrer,user_agent,view_args,authorization,query,forms,params," +
			"query_params,path_params,arguments,body_arguments,query_arguments,matchdict,stream,content} " +
			"@request.{post,text,read,multipart,get_data,get_param,get_header,get_cookie}() " +
			"{@request,~request,~self.request}.{GET,POST,FILES,COOKIES,META,match_info}"),
		{Effect: Source, Kinds: Flows, Patterns: "@request.path", When: hasFixedRoute},
		ownAddress("@request.{path,path_info,url,full_path,rel_url,path_qs,uri} @request.{get_full_path,build_absolute_uri}()"),
		sources("@request.{json,data,body,media,json_body} @request.get_json()"),
		sources("*RequestParser().parse_args()").mentions("flask"),
		textSource("~self.{get_argument,get_arguments,get_query_argument,get_query_arguments,get_body_argument,get_body_arguments,get_cookie}()"),
		textSource("~self.{path,headers,rfile}").mentions("HTTPRequestHandler"),
		textSource("cgi.FieldStorage() ~{environ,env}.{QUERY_STRING,PATH_INFO,HTTP_COOKIE,HTTP_REFERER,HTTP_USER_AGENT} ~{environ,env}.wsgi.input"),
		rename("@session", "flask.session {@request,~request}.session"),
		rename("@path", "pathlib.{Path,PurePath,PosixPath}() @path.{resolve,absolute,joinpath,expanduser,with_suffix,with_name}() @path.parent"),
		rename(Builder, "{io,StringIO,cStringIO}.{StringIO,BytesIO}()"),
		rename("@http", "{requests.Session,requests.session,httpx.Client,httpx.AsyncClient,aiohttp.ClientSession,urllib3.PoolManager}() tornado.httpclient.{AsyncHTTPClient,HTTPClient}()"),
		rename("@program", "{open,io.open,codecs.open}()").when(writesFileNamed(".py")),
		rename("@view", "{open,io.open,codecs.open}()").when(both(writesFileNamed(".html .jinja .jinja2 .j2"), has("0", "templates"))),
	}
}

func writesFileNamed(extensions string) condition {
	return both(has("1 mode", "w a"), func(s Site) bool {
		return slices.ContainsFunc(strings.Fields(extensions), func(e string) bool { return strings.HasSuffix(s.Fact("0").Text, e) })
	})
}

func pythonSinks() []Row {
	const (
		processes = "subprocess.{run,call,check_call,check_output,Popen}"
		xml       = "lxml.etree.{fromstring,XML,parse,iterparse} xml.sax.{parse,parseString} xml.dom.{minidom,pulldom}.{parse,parseString} {xml.sax.make_parser(),lxml.etree.XMLParser()}.{parse,feed}"
	)
	isPage := both(not(has("mimetype content_type media_type", "json plain csv octet xml image pdf")), both(not(givenCollection), sendsPage))
	return []Row{
		sink(SQL, "0 sql query operation statement", "*.{execute,executemany,executescript,execute_sql,exec_driver_sql,mogrify,raw,fetch,fetchrow,fetchval,fetch_all,fetch_one,query,exec}").when(isSQL("0 sql query operation statement")),
		sink(SQL, "0 sql query operation", "{*cursor*,~cur,~c,~*conn*,~con,~db,~session,~engine,*connect*}.{execute,executemany,executescript} *.objects.raw pandas.{read_sql,read_sql_query} django.db.models*.RawSQL"),
		sink(SQL, "where select tables", "*.extra"),
		sink(SQL, "0", "sqlalchemy*.{text,literal_column}").when(func(s Site) bool { return s.Node.Role != ast.AsArgument || s.Node.Parent.Name() != "execute" }),
		sink(SQL, "0", "*.query*.{filter,having}").when(both(givenClause, not(has("0", ".text()")))).mentions("sqlalchemy SQLAlchemy db.session"),
		sink(NoSQL, "0 filter", "*.{find_one,find_one_and_update,find_one_and_delete,update_one,update_many,delete_one,delete_many,count_documents}").doubt(always),
		sink(NoSQL, "0 filter", "*.{find,aggregate}").mentions("mongo Mongo motor").doubt(always),
		sink(NoSQL, "0", "*.$where=").runsAsCode(),
		sink(Command, "0 cmd command", "os.{system,popen,popen2,popen3} {subprocess,commands}.{getoutput,getstatusoutput} asyncio.create_subprocess_shell *.exec_command pexpect.{run,spawn}"),
		sink(Command, "0 args", processes).when(both(present("shell"), not(off("shell")))),
		sink(Command, "argv", processes+" os.{execl,execlp,execv,execvp,execve} asyncio.create_subprocess_exec"),
		sink(Code, "0", "{eval,exec,execfile} builtins.{eval,exec} PIL.ImageMath.{eval,unsafe_eval} pandas.eval"),
		sink(Code, "0", "{importlib.import_module,__import__}").direct().doubt(always),
		sink(Code, "0", "{@program,@view}.{write,writelines}").direct(),
		sink(Template, "0 source", "flask*.render_template_string {jinja2,django.template,mako.template,tornado.template}.Template *.from_string bottle.SimpleTemplate"),
		sink(Path, "0 file path", "{open,io.open,codecs.open,aiofiles.open,tarfile.open,zipfile.ZipFile} os.{open,remove,unlink,rmdir,mkdir,makedirs,listdir,scandir,chmod} "+
			"shutil.rmtree flask.send_file {fastapi,starlette,aiohttp}*.FileResponse"),
		sink(Path, "0", "os.path.{exists,isfile}").doubt(always),
		sink(Path, "0 1", "shutil.{copy,copy2,copyfile,copytree,move} os.{rename,replace}"),
		sink(Path, "0 directory", "flask.send_from_directory @request.files*.save"),
		sink(Path, "receiver", "*.{read_text,read_bytes,write_text,write_bytes} @path.{open,exists,is_file,unlink,mkdir,rmdir,iterdir,touch}"),
		sink(XSS, "0 content response", "flask.{make_response,Response} django.http*.{HttpResponse,HttpResponseBadRequest,HttpResponseNotFound,HttpResponseForbidden} {fastapi,starlette}*.HTMLResponse").when(isPage),
		sink(XSS, "0", "django.http*.HttpResponse().write").when(isPage),
		sink(Redirect, "0", "*{Response,make_response}()*.Location="),
		sink(XSS, "text body", "aiohttp.web.Response").when(has("content_type", "html")),
		sink(XSS, "0", "{markupsafe,flask,jinja2}.Markup django.utils.{safestring,html}.{mark_safe,SafeString,format_html}").hatch(),
		sink(XSS, "0", "~self.{write,finish}").mentions("tornado Handler").when(isPage).doubt(not(has("0", "<"))),
		sink(XSS, "0", "~self.wfile.write").doubt(not(has("0", "<"))),
		sink(SSRF, "0 url", "{requests,httpx,@http}.{get,post,put,patch,delete,head,options,fetch} {urllib,urllib2,urllib.request}.{urlopen,urlretrieve} {httplib,http.client}.{HTTPConnection,HTTPSConnection}"),
		sink(SSRF, "1 url", "{requests,httpx,aiohttp,@http}.{request,stream}"),
		sink(Redirect, "0 location url", "{flask,quart,bottle,werkzeug.utils,django.shortcuts}.redirect django.http.{HttpResponseRedirect,HttpResponsePermanentRedirect} "+
			"{fastapi,starlette}*.RedirectResponse aiohttp.web*.{HTTPFound,HTTPSeeOther} ~self.redirect"),
		sink(Deserialisation, "0", "{pickle,cPickle,_pickle,dill,cloudpickle,marshal}.{load,loads,Unpickler} jsonpickle.decode yaml.{unsafe_load,unsafe_load_all} pandas.read_pickle joblib.load"),
		sink(Deserialisation, "0 stream", "yaml.{load,load_all}").when(not(has("1 Loader", "safe base"))),
		sink(XXE, "0", xml).when(resolvesEntities),
		sink(XXE, "0", "lxml.etree.{fromstring,XML}").lacks("resolve_entities").doubt(always),
		sink(LDAP, "1 search_filter", "*.search").mentions("ldap").when(has("1 search_filter", "=")),
		sink(LDAP, "2 filterstr", "*.{search_s,search_st,search_ext,search_ext_s}"),
		sink(XPath, "0", "*.xpath lxml.etree.{XPath,ETXPath}"),
		sink(XPath, "0", "*.{find,findall,findtext,iterfind}").mentions("etree").when(has("0", "[@")),
		sink(XPath, "1", "elementpath.{select,iter_select}"),
		sink(Trust, "0 key", "@session.*=").doubt(isOrdinaryState),
	}
}

// resolvesEntities holds if the file turns external entities on.
func resolvesEntities(s Site) bool {
	for _, call := range slices.Concat(s.Code.Calls("XMLParser"), s.Code.Calls("iterparse"), s.Code.Calls("setFeature")) {
		if call.Keyword("resolve_entities").Text() == "True" ||
			call.Name() == "setFeature" && strings.Contains(call.Argument(0).Text(), "external") && oneOf(call.Argument(1).Text(), "True 1") {
			return true
		}
	}
	return false
}

func pythonValues() []Row {
	return []Row{
		sanitiser(Flows, "{int,float,bool,len,ord,abs,round,hash,isinstance,type,range} uuid.UUID decimal.Decimal ipaddress.{ip_address,ip_network,IPv4Address} hashlib.* "+
			"flask.{render_template,render_template_string,jsonify,url_for,redirect,send_file,send_from_directory,make_response,Response} "+
			"django.shortcuts.{render,redirect} django.urls.{reverse,reverse_lazy} django.template.loader.render_to_string psycopg*.{Identifier,Literal}"),
		sanitiser(Flows, "@request*.get").when(has("type", "int float")),
		sanitiser(XSS|XPath, "{html,cgi,markupsafe,flask,jinja2,xml.sax.saxutils}.escape django.utils.html.{escape,conditional_escape,escapejs,format_html} {bleach,nh3}.clean tornado.escape.xhtml_escape"),
		sanitiser(Command, "{shlex,pipes}.quote shlex.join"),
		sanitiser(Path, "os.path.basename {werkzeug,flask}*.safe_join django.utils._os.safe_join"),
		sanitiser(Flows&^Trust, "werkzeug*.secure_filename urllib.parse.{quote_plus,urlencode}"),
		sanitiser(Flows&^(Trust|Path), "urllib.parse.quote"),
		part(Path, "@path.{name,stem,suffix} os.path.splitext().1"),
		sanitiser(LDAP, "ldap*.{escape_filter_chars,escape_rdn}"),
		sanitiser(NoSQL, "str bson*.ObjectId"),
		decoder(NoSQL, "json.{loads,load} ast.literal_eval"),
		decoder(Flows, "urllib.parse.{unquote,unquote_plus} html.unescape base64.{b64decode,urlsafe_b64decode}"),
		plain(View, "str os.path.{join,abspath,realpath,normpath,dirname,commonpath,commonprefix} urllib.parse.{urlparse,urlsplit} pathlib.{Path,PurePath,PosixPath} @path.joinpath"),
		plain(Folder, "@path.{parent,parents}"),
		plain(Carrier, "{bytes,bytearray,repr,sorted,reversed,next,iter,enumerate,zip,map,filter,min,max,compile,getattr} {base64,binascii,codecs,zlib,copy,textwrap,shlex}.* json.dumps os.path.* "+
			"urllib.parse.{parse_qs,parse_qsl,urljoin} urllib.request.Request re.{sub,split,findall,search,match} {io,StringIO}.{StringIO,BytesIO} sqlalchemy*.text"),
		plain(Container, "{list,dict,set,tuple,frozenset} collections.{OrderedDict,defaultdict,deque} configparser.{ConfigParser,RawConfigParser}"),
		plain(Lookup, "*.{objects,query}*.* django.shortcuts.get_object_or_404 @session.* *.{like,ilike,in_,not_in,notin_,between,bindparams,where,values}"),
		validator(Flows, "receiver", "*.{isdigit,isdecimal,isnumeric,isalnum,isalpha,isidentifier}"),
		validator(Path, "receiver", "*.is_relative_to"),
		assertion(Path, "receiver", "*.relative_to"),
		assertion(Flows, "0", "{int,float} uuid.UUID ipaddress.{ip_address,ip_network,IPv4Address}"),
		validator(URL, "0 url", "django.utils.http.{url_has_allowed_host_and_scheme,is_safe_url}"),
		plain(Forwarder, "{threading.Thread,multiprocessing.Process,asyncio.to_thread,functools.partial} *.{submit,run_in_executor,add_task,delay,apply_async}"),
		plain(Exit, "{flask,bottle,quart,flask_restful,flask_restx}.abort sys.exit {exit,quit}"),
	}
}

func pythonSettings() []Row {
	isSettingsFile := func(s Site) bool { return s.Node.Enclosing(ast.Function) == nil }
	isForDevelopment := func(s Site) bool {
		return conditional(s) && !isUnderMain(s) || ContainsAny(strings.ToLower(s.Node.Enclosing(ast.Class).Name()), "dev test local debug")
	}
	return []Row{
		setting(WeakHash, "hashlib.{md5,sha1} Crypto*.Hash.{MD2,MD4,MD5,SHA,SHA1}.new cryptography*.hashes.{MD5,SHA1}").when(not(off("usedforsecurity"))).doubt(harmlessUse),
		setting(WeakHash, "hashlib.{sha224,sha256,sha384,sha512}").when(hashesPassword),
		setting(WeakHash, "hashlib.new").when(both(weakHash("0 name"), not(off("usedforsecurity")))).doubt(harmlessUse),
		setting(WeakCipher, "Crypto*.Cipher.{DES,DES3,ARC2,ARC4,Blowfish,XOR}.new cryptography*.algorithms.{TripleDES,Blowfish,ARC4,IDEA} cryptography*.modes.ECB"),
		setting(WeakCipher, "Crypto*.Cipher.AES.new").when(has("1 mode", "mode_ecb")),
		setting(WeakRandom, "{random,random.Random()}.{random,randint,randrange,randbytes,getrandbits,choice,choices,sample,uniform,normalvariate,gauss}").doubt(harmlessUse),
		setting(Certificate, "{requests,httpx,@http,~*session*,~*client*}*.verify= aiohttp*.{ssl,verify_ssl}= @http.*.{ssl,verify_ssl}= *.check_hostname=").when(off("0")),
		setting(Certificate, "*.{verify_mode,cert_reqs}=").when(has("0", "cert_none")).doubt(conditional),
		setting(Certificate, "ssl._create_unverified_context"),
		setting(Certificate, "ssl._create_default_https_context=").when(has("0", "unverified")),
		setting(JWT, "{jwt,jose.jwt}.decode").when(either(off("verify"), off("verify_signature"), spells(`"none" 'none'`))),
		setting(Cookie, "*.set_cookie").when(off("secure")),
		setting(Cookie, "*.set_cookie").when(not(present("secure"))).doubt(either(present("httponly"), not(has("0 key", "auth session")))),
		setting(Cookie, "{*.,}{SESSION_COOKIE_SECURE,SESSION_COOKIE_HTTPONLY,CSRF_COOKIE_SECURE}= *.httponly=").when(off("0")).doubt(isForDevelopment),
		setting(Debug, "DEBUG=").when(both(on("0"), isSettingsFile)).mentions("INSTALLED_APPS ALLOWED_HOSTS SECRET_KEY django flask").doubt(isForDevelopment),
		setting(Debug, "*.{run,Application,FastAPI,Starlette}.debug= {flask.Flask(),~app}.debug= *.config*.DEBUG= *.use_debugger=").when(on("0")).mentions(pythonWeb + " app.run(").doubt(isForDevelopment),
		setting(CSRF, "{*.,}{WTF_CSRF_ENABLED,WTF_CSRF_CHECK_DEFAULT}= *.xsrf_cookies=").when(off("0")).doubt(isForDevelopment),
		setting(CSRF, "django*.csrf_exempt {~csrf,*CSRFProtect()}.exempt").
			doubt(not(both(near(".save( .create( .delete( .update( .commit("), near("request.user login_required session[ session.get( current_user")))),
		setting(CORS, "flask_cors.{CORS,cross_origin}").when(both(on("supports_credentials"), either(not(present("origins resources")), spells(`origins="*" origins='*' origins":"*" origins':'*'`)))),
		setting(CORS, "*.add_middleware").when(both(on("allow_credentials"), spells(`allow_origins=["*"] allow_origins=['*']`))),
		setting(CORS, "{CORS_ALLOW_ALL_ORIGINS,CORS_ORIGIN_ALLOW_ALL}=").when(on("0")).mentions("CORS_ALLOW_CREDENTIALS"),
		setting(Escaping, "*.autoescape=").when(is("0", "false null")).doubt(func(s Site) bool { return !s.Code.Mentions(pythonWeb + " .html") }),
	}
}

func isUnderMain(s Site) bool {
	for test := range s.Node.Conditions() {
		return strings.Contains(test.Text(), "__main__")
	}
	return false
}
