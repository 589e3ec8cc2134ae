package model

import "strings"

func pythonValues() []Row {
	return []Row{
		sanitiser(Flows,
			"{int,float,bool,len,ord,abs,round,hash,isinstance,type,range}", "uuid.UUID", "decimal.Decimal",
			"hashlib.*",
			"ipaddress.{ip_address,ip_network,IPv4Address}",
			"flask.{render_template,render_template_string,jsonify,url_for,redirect,make_response,Response}",
			"flask.{send_file,send_from_directory}",
			"django.shortcuts.{render,redirect}", "django.urls.{reverse,reverse_lazy}",
			"django.template.loader.render_to_string", "psycopg*.{Identifier,Literal}"),
		sanitiser(Flows, "@request*.get").when(has("type", "int", "float")),
		sanitiser(XSS|XPath,
			"{html,cgi,markupsafe,flask,jinja2,xml.sax.saxutils}.escape", "{bleach,nh3}.clean",
			"django.utils.html.{escape,conditional_escape,escapejs,format_html}", "tornado.escape.xhtml_escape"),
		sanitiser(Command, "{shlex,pipes}.quote", "shlex.join"),
		sanitiser(Path, "os.path.basename", "{werkzeug,flask}*.safe_join", "django.utils._os.safe_join"),
		sanitiser(Syntax, "werkzeug*.secure_filename", "urllib.parse.{quote_plus,urlencode}"),
		sanitiser(Syntax&^Path, "urllib.parse.quote"),
		sanitiser(SlowMatch, "re.escape"),
		sanitiser(LDAP, "ldap*.{escape_filter_chars,escape_rdn}"),
		sanitiser(Structure, "str", "bson*.ObjectId"),
		part(Path, "@path.{name,stem,suffix}", "os.path.splitext().1"),
		decoder(Structure, "json.{loads,load}", "ast.literal_eval"),
		decoder(Syntax&^Structure, "urllib.parse.{unquote,unquote_plus}", "html.unescape",
			"base64.{b64decode,urlsafe_b64decode}"),
		resolver("os.path.{abspath,realpath,normpath}"),
		plain(View,
			"str", "os.path.{join,dirname,commonpath,commonprefix}", "urllib.parse.{urlparse,urlsplit}",
			"pathlib.{Path,PurePath,PosixPath}", "@path.joinpath"),
		plain(Folder, "@path.{parent,parents}"),
		plain(Carrier,
			"{bytes,bytearray,repr,sorted,reversed,next,iter,enumerate,zip,map,filter,min,max,compile,getattr}",
			"{base64,binascii,codecs,zlib,copy,textwrap,shlex}.*", "json.dumps", "os.path.*",
			"urllib.parse.{parse_qs,parse_qsl,urljoin}", "{urllib.request,urllib2}.Request", "re.{split,findall}",
			"{io,StringIO}.{StringIO,BytesIO}", "sqlalchemy*.text"),
		plain(Container,
			"{list,dict,set,tuple,frozenset}", "collections.{OrderedDict,defaultdict,deque}",
			"configparser.{ConfigParser,RawConfigParser}"),
		plain(Lookup,
			"*.{objects,query}*.*", "django.shortcuts.get_object_or_404", "@session.*",
			"*.{like,ilike,in_,not_in,notin_,between,bindparams,where}"),
		validator(Flows, "receiver", "*.{isdigit,isdecimal,isnumeric,isalnum,isalpha,isidentifier}"),
		validator(Path, "receiver", "*.is_relative_to"),
		validator(URL, "0 url", "django.utils.http.{url_has_allowed_host_and_scheme,is_safe_url}"),
		assertion(Path, "receiver", "*.relative_to"),
		assertion(Flows, "0", "{int,float}", "uuid.UUID", "ipaddress.{ip_address,ip_network,IPv4Address}"),
		plain(Forwarder,
			"{threading.Thread,multiprocessing.Process,asyncio.to_thread,functools.partial}",
			"*.{submit,run_in_executor,add_task,delay,apply_async}"),
		plain(Exit, "{flask,bottle,quart,flask_restful,flask_restx}.abort", "sys.exit", "{exit,quit}"),
		operation(Length, "0", "len"),
		operation(Map, "1 0", "map").when(not(present("2"))),
		operation(Compile, "0", "re.compile"),
		operation(Match, "0 1", "re.{match,search}"),
		operation(FullMatch, "0 1", "re.fullmatch"),
		operation(Replace, "2 0 1", "re.sub"),
	}
}

func pythonSettings() []Row {
	forSecurity := not(off("usedforsecurity"))
	isForDevelopment := where(func(s *Site) bool {
		names := strings.ToLower(s.Function.Module.Path[strings.LastIndexByte(s.Function.Module.Path, '/')+1:])
		for _, class := range s.Function.Module.Classes {
			if class.Span.Start <= s.Node.Span.Start && s.Node.Span.End <= class.Span.End {
				names += strings.ToLower(class.Name)
			}
		}
		return s.Test != nil && !Mentions(s.Test, "__main__") || ContainsAny(names, "dev", "test", "local", "debug")
	})
	isAtTop := where(func(s *Site) bool { return s.Function.Parent == nil })
	anyOrigin := where(func(s *Site) bool { return holdsStar(s.Node) })
	return []Row{
		setting(WeakHash,
			"hashlib.{md5,sha1}", "{Crypto,Cryptodome}.Hash.{MD2,MD4,MD5,SHA,SHA1}.new",
			"cryptography*.hashes.{MD5,SHA1}",
		).when(forSecurity).doubt(protectsNothing()),
		setting(WeakHash, "hashlib.{sha224,sha256,sha384,sha512}").when(hashesPassword()),
		setting(WeakHash, "hashlib.new").when(weakHash("0 name"), forSecurity).doubt(protectsNothing()),
		setting(WeakCipher,
			"{Crypto,Cryptodome}.Cipher.{DES,DES3,ARC2,ARC4,Blowfish,XOR}.new",
			"cryptography*.algorithms.{TripleDES,Blowfish,ARC4,IDEA}", "cryptography*.modes.ECB"),
		setting(WeakCipher, "{Crypto,Cryptodome}.Cipher.AES.new").when(has("1 mode", "mode_ecb")),
		setting(WeakRandom,
			"random.{random,randint,randrange,randbytes,getrandbits,choice,choices,sample,uniform,normalvariate,gauss}",
			"random.Random().{random,randint,randrange,randbytes,getrandbits,choice,choices,sample}",
		).doubt(protectsNothing()),
		setting(WeakRandom, "uuid.uuid1").when(not(protectsNothing())),
		setting(Certificate,
			"{requests,httpx,@http,~*session*,~*client*}*.verify=", "aiohttp*.{ssl,verify_ssl}=",
			"@http.*.{ssl,verify_ssl}=", "*.check_hostname=",
		).when(off("0")),
		setting(Certificate, "*.{verify_mode,cert_reqs}=").when(has("0", "cert_none")).doubt(conditional()),
		setting(Certificate, "ssl._create_unverified_context"),
		setting(Certificate, "ssl._create_default_https_context=").when(has("0", "unverified")),
		setting(JWT, "{jwt,jose.jwt}.decode").when(either(off("verify"), off("verify_signature"), allowsNone())),
		constantKey("{jwt,jose.jwt}.encode"),
		setting(ConstantKey, "{flask.Flask(),~app}.secret_key=", "*.config*.{SECRET_KEY,JWT_SECRET_KEY}=").
			when(isWritten(0), isPhrase("0")).doubt(isForDevelopment),
		setting(ConstantKey, "SECRET_KEY=").when(isAtTop, isWritten(0), isPhrase("0"), inFile("installed_apps")).
			doubt(either(isForDevelopment, inFile("local_settings"))),
		setting(Cookie, "*.set_cookie").when(off("secure"), not(clearsCookie())).doubt(not(signsIn())),
		setting(Cookie, "*.set_cookie").when(not(present("secure")), not(clearsCookie())).
			doubt(either(present("httponly"), not(has("0 key", "auth", "session")))),
		setting(Cookie, "{*.,}{SESSION_COOKIE_SECURE,SESSION_COOKIE_HTTPONLY,CSRF_COOKIE_SECURE}=", "*.httponly=").
			when(off("0")).doubt(isForDevelopment),
		setting(Debug, "DEBUG=").
			when(on("0"), isAtTop, either(usesPythonWeb(), inFile("installed_apps", "allowed_hosts", "secret_key"))).
			doubt(isForDevelopment),
		setting(Debug,
			"*.{run,Application,FastAPI,Starlette}.debug=", "{flask.Flask(),~app}.debug=", "*.config*.DEBUG=",
			"*.use_debugger=",
		).when(on("0").spelled("true"), either(usesPythonWeb(), inStatement("app"))).doubt(isForDevelopment),
		setting(CSRF, "{*.,}{WTF_CSRF_ENABLED,WTF_CSRF_CHECK_DEFAULT}=", "*.xsrf_cookies=").
			when(off("0")).doubt(isForDevelopment),
		setting(CSRF, "{MIDDLEWARE,MIDDLEWARE_CLASSES}=").
			when(isAtTop, within("authenticationmiddleware").spelled("sessionmiddleware"), not(inFile("csrf"))).
			doubt(isForDevelopment).called("no middleware against forgery"),
		setting(CSRF, "django*.csrf_exempt", "{~csrf,*CSRFProtect()}.exempt").doubt(not(actsForVisitor())),
		setting(CORS, "flask_cors.{CORS,cross_origin}").
			when(on("supports_credentials"), either(not(present("origins resources")), anyOrigin)),
		setting(CORS, "*.add_middleware").when(on("allow_credentials"), where(func(s *Site) bool {
			return holdsStar(s.Node.Keyword("allow_origins"))
		})),
		setting(CORS, "{CORS_ALLOW_ALL_ORIGINS,CORS_ORIGIN_ALLOW_ALL}=").
			when(on("0"), inFile("cors_allow_credentials")),
		// Both engines escape nothing unless they are told to.
		setting(Escaping, "jinja2.Environment").
			when(present("loader"), not(present("spread")), inFile(".html"), not(inFile("autoescape"))),
		setting(Escaping, "mako.lookup.TemplateLookup").
			when(not(present("default_filters spread")), either(usesPythonWeb(), inFile(".html"))),
		setting(Escaping, "*.autoescape=").when(is("0", "false", "null")).
			doubt(not(either(usesPythonWeb(), inFile(".html")))),
	}
}
