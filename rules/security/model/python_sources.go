package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
)

func usesPythonWeb() Condition {
	frameworks := []string{
		"flask", "django", "aiohttp", "fastapi", "starlette", "tornado", "bottle", "falcon", "pyramid", "sanic",
		"quart",
		"rest_framework", "cherrypy", "werkzeug", "litestar",
	}
	return uses(append(frameworks, "twisted.web")...).spelled(append(frameworks, "twisted")...)
}

// Route returns the address in the decorator of a Python handler.
func Route(function *ir.Function) (address string, routed bool) {
	for _, each := range function.Decorators {
		address := each.Argument(0).Constant()
		switch each.LastName() {
		case "route", "api_route", "websocket":
			return address, true
		case "get", "post", "put", "patch", "delete", "head", "options":
			if each.Argument(0).Is(ir.Text) && (address == "" || address[0] == '/') {
				return address, true
			}
		}
	}
	return "", false
}

// inRoute holds if the handler's address has one of some forms, in which NAME stands for the parameter's name.
func inRoute(forms ...string) Condition {
	return where(func(s *Site) bool {
		address, routed := Route(s.Function)
		return routed && slices.ContainsFunc(forms, func(form string) bool {
			return strings.Contains(address, strings.ReplaceAll(form, "NAME", s.Parameter.Name))
		})
	})
}

// isDjangoView holds for a function that answers with a response, and that only the router calls.
func isDjangoView() Condition {
	return where(func(s *Site) bool {
		f := s.Function
		return f.Class == nil && f.Public && f.Module.Uses("django") &&
			ContainsAny(f.Vocabulary(), "response", "render", "redirect") && len(f.Module.Calls(f.Name)) == 0
	}).spelled("django")
}

func pythonParameters() []Row {
	const routes = "#handler.{route,api_route,websocket,get,post,put,patch,delete,head,options}"
	isInjected := typed("Depends", "Security", "Request", "Response", "Session", "BackgroundTasks", "Dep", "Context",
		"WebSocket")
	return []Row{
		textSource("#parameter.request").when(extends("Servicer")),
		supplied("#parameter.{request,req,response,info,ctx}"),
		supplied(routes, "#handler.{tool,resource}").when(isInjected),
		supplied(routes).when(inRoute("<int:NAME>", "<float:NAME>", "<uuid:NAME>", "<NAME:int>")),
		// Such a part of an address holds no slash.
		textSource(routes).harmless(Path).when(inRoute("<NAME>", "<string:NAME>", "{NAME}")),
		// Flask passes only what the address names; other parameters come from decorators.
		textSource(routes).when(either(inRoute("NAME"), all(inRoute(""), not(uses("flask"))))),
		textSource("#handler.expose").when(uses("cherrypy")),
		objectSource("#method.{resolve_*,mutate}", "#handler.field").when(after("info")),
		objectSource("#handler.{field,mutation}").
			when(uses("strawberry", "ariadne"), not(called("obj", "root", "parent"))),
		objectSource("#method.{on_message,receive,receive_json}").when(extends("WebSocket", "Websocket")),
		objectSource("#handler.{on,event}").when(uses("socketio"), not(called("sid"))),
		textSource("#method.{get,post,put,patch,delete}").when(extends("Handler", "Resource", "View")).
			doubt(not(extends("Handler"))),
		textSource("#parameter.*").harmless(URL).when(after("request"), isDjangoView()).doubt(always()),
		sourceOf(Tool, "#handler.{tool,function_tool,call_tool,resource}"),
		sourceOf(Message, "#method.{lambda_handler,handler}").when(called("event"), before("context")),
		sourceOf(Message, "#parameter.body").when(after("properties")),
	}
}

func pythonSources() []Row {
	hasFixedRoute := where(func(s *Site) bool {
		address, _ := Route(s.Function)
		return address != "" && !strings.ContainsAny(address, "<{")
	})
	isFormField := where(func(s *Site) bool { return s.Node.At(0).At(0).LastName() == "form" }).
		spelled("wtforms", "flask", "flask_wtf").spelled("validate_on_submit", "validate")
	opensArchives := uses("zipfile", "tarfile")
	return []Row{
		rename(TheRequest,
			"{flask,quart,bottle,cherrypy,flask.globals}.request",
			"{fastapi,starlette,aiohttp,django,rest_framework,sanic,falcon}*.{Request,HttpRequest,WebSocket}()",
			"azure.functions.HttpRequest()"),
		rename(TheRequest, "~request", "~req", "~self.request", "~info.context").when(usesPythonWeb()),
		textSource(
			"@request.{args,form,values,cookies,headers}",
			"@request.{files,query_string,referrer,user_agent,view_args,authorization}",
			"@request.{query,forms,params,query_params,path_params,matchdict,stream,content}",
			"@request.{arguments,body_arguments,query_arguments}",
			"@request.{post,text,read,multipart,get_data,get_param,get_header,get_cookie,receive_text}()",
			"{@request,~request,~self.request}.{GET,POST,FILES,COOKIES,META,match_info}"),
		part(Flows, "@request.path").when(hasFixedRoute),
		ownAddress(
			"@request.{path,path_info,url,full_path,rel_url,path_qs,uri}",
			"@request.{get_full_path,build_absolute_uri}()"),
		objectSource("@request.{json,data,body,media,json_body}", "@request.{get_json,receive_json}()"),
		objectSource("flask*.RequestParser().parse_args()"),
		textSource(
			"~self.{get_argument,get_arguments,get_query_argument,get_query_arguments}()",
			"~self.{get_body_argument,get_body_arguments,get_cookie}()"),
		textSource("~self.{path,headers,rfile}").
			when(extends("HTTPRequestHandler").spelled("rfile", "wfile", "send_response")),
		textSource("cgi.FieldStorage()"),
		// A form or a serializer has checked each field against its type, which is not read here.
		textSource("*.{cleaned_data,validated_data}").harmless(Examined | Structure),
		part(Flows, "wtforms*.{Integer,Float,Decimal,Boolean,Date,DateTime,Select,Radio}Field().data"),
		textSource("*.data").harmless(Examined).when(isFormField),
		textSource("~self.kwargs").harmless(URL|Examined).when(extends("View"), uses("django", "rest_framework")),
		textSource("streamlit.{text_input,text_area,chat_input,query_params}{,()}").harmless(Examined),
		listedName("os.listdir()").when(either(usesPythonWeb(), uses("http.server")).spelled(markupShape)),
		textSource("~{environ,env}.{QUERY_STRING,PATH_INFO,HTTP_COOKIE,HTTP_REFERER,HTTP_USER_AGENT}",
			"~{environ,env}.wsgi.input"),
		entryName("*.{namelist,infolist,getnames,getmembers}()").when(opensArchives),
		sourceOf(Reply,
			"*.{completions,responses}.{create,parse}()", "litellm.{completion,acompletion}()",
			"ollama.{chat,generate}()",
			"*.generate_content()"),
		entryName("tarfile.open()").when(not(has("1 mode", "w", "a", "x"))),
		sourceOf(Message, "{kafka,aiokafka}.{KafkaConsumer,AIOKafkaConsumer}()", "boto3*.receive_message()"),
		sourceOf(Reply, "*.{ChatOpenAI,ChatAnthropic,ChatOllama,ChatGoogleGenerativeAI}().{invoke,ainvoke}()"),
		sourceOf(Reply, "*.messages.create()").when(uses("anthropic").spelled("anthropic")),
		rename("@session", "flask.session", "{@request,~request}.session"),
		rename(FilePath,
			"pathlib.{Path,PurePath,PosixPath}()",
			"@path.{resolve,absolute,joinpath,expanduser,with_suffix,with_name}()", "@path.parent"),
		rename(FilePath, "~self.{,_}{root,*dir,*directory,*folder,*path,*_root}").when(where(startsPathBelowRoot)),
		rename(Builder, "{io,StringIO,cStringIO}.{StringIO,BytesIO}()"),
		rename("@http",
			"requests.{Session,session}()", "httpx.{Client,AsyncClient}()", "aiohttp.ClientSession()",
			"urllib3.PoolManager()", "urllib*.build_opener()",
			"tornado.httpclient.{AsyncHTTPClient,HTTPClient}()"),
		rename("@tar", "tarfile.{open,TarFile}()"),
		rename("@signature", "hmac.{new,digest,HMAC}()"),
		rename("@program", "{open,io.open,codecs.open}()").when(writesFileNamed(".py")),
		rename("@program", "{open,io.open,codecs.open}()").
			when(writesFileNamed(".html", ".jinja", ".jinja2", ".j2"), has("0", "templates")),
	}
}

func writesFileNamed(extensions ...string) Condition {
	return all(has("1 mode", "w", "a"), text("0", func(name string) bool {
		return slices.ContainsFunc(extensions, func(extension string) bool {
			return strings.HasSuffix(name, extension)
		})
	}))
}
