package model

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
)

func scriptParameters() []Row {
	const (
		routes    = "#callback.{get,post,put,patch,delete,head,options,all,use}"
		nextVerbs = "#method.{GET,POST,PUT,PATCH,DELETE}"
		bound     = "#annotated.{Query,Param,Body,Headers,Args,UploadedFile,MessageBody}"
	)
	isParsed := where(func(s *Site) bool {
		return slices.ContainsFunc(s.Parameter.Decorators, func(d *ir.Node) bool {
			return Mentions(d, "parseint", "parseuuid", "parsebool", "parsefloat", "parseenum")
		})
	})
	isErrorHandler := where(func(s *Site) bool { return len(s.Function.Parameters) >= 4 })
	takesSearch := where(func(s *Site) bool {
		return slices.Contains(s.Parameter.Parts, "searchParams") && s.Function.Public
	}).spelled("searchparams")
	takesRequest := where(func(s *Site) bool {
		return slices.Contains(s.Parameter.Parts, "request")
	}).spelled("request").spelled("export")
	takesInput := where(func(s *Site) bool {
		return len(s.Parameter.Parts) > 0 && Mentions(s.Function.Call.Receiver(), "procedure")
	}).spelled(procedureShape)
	onWindow := where(func(s *Site) bool {
		return s.Function.Call.Receiver() == nil || s.Function.Call.Receiver().LastName() == "window"
	})
	isInService := where(func(s *Site) bool { return s.Function.Call == nil })
	isResolver := where(func(s *Site) bool { return len(s.Function.Keys) > 0 && s.Function.Keys[0] != "handler" })
	return []Row{
		part(Flows, bound).when(isParsed),
		objectSource(bound),
		rename(TheContext, routes).when(called("ctx", "context", "c").spelled("ctx", "context", "c"), isRouted().
			spelled(routeShape)),
		rename(TheContext, "#parameter.ctx").when(at(0)),
		textSource("#parameter.{req,request}").when(uses("@connectrpc").spelled("connectrpc"), at(0), isInService),
		rename(TheRequest, "#parameter.req", "#annotated.{Req,Request}"),
		rename(TheContext, "#method.{loader,action,load}").when(at(0), takesRequest, isPublic()),
		rename(TheRequest, nextVerbs).when(at(0).spelled("export")),
		rename(TheRequest, "#member.handler").when(at(0), called("request").spelled("request")),
		rename("@response", "#parameter.h").when(at(1), after("request")),
		rename("@event", "#callback.{defineEventHandler,eventHandler}").when(at(0)),
		rename(TheRequest, routes).when(at(0), isRouted().spelled(routeShape), not(isErrorHandler)),
		rename(TheRequest, "#callback.createServer").when(at(0)),
		rename(TheRequest, "#parameter.request").when(before("res", "resp", "response", "reply", "h")),
		rename(TheRequest, "#typed.{NextRequest,FastifyRequest,IncomingMessage}"),
		rename("@response", "#parameter.{res,reply}", "#annotated.{Res,Response}"),
		rename("@response", "#parameter.response").when(not(at(0))),
		rename("@response", routes).when(at(1), isRouted()),
		rename(TheContext, nextVerbs).when(at(1).spelled("export")),
		rename(TheContext, "#method.getServerSideProps").when(at(0)),
		rename(TheContext, "#method.*").when(at(0), takesSearch),
		// Any page can post a message, unless its origin is checked.
		textSource("#callback.addEventListener").
			when(at(0), givenFirst("message"), onWindow, not(inFunction("origin", "source"))).doubt(always()),
		objectSource("#callback.on").when(at(0), uses("socket.io", "ws"), isSocket()),
		rename("@procedure", "#callback.{query,mutation}").when(at(0), takesInput),
		objectSource("#directive.server").when(isPublic().spelled("use")),
		textSource("#member.{Query,Mutation}").
			when(at(1), isResolver.spelled("resolvers", "resolver", "parent", "args")),
		sourceOf(Tool, "#callback.{tool,registerTool}", "#callback.setRequestHandler").when(at(0)),
		sourceOf(Tool, "#member.execute").when(at(0), where(func(s *Site) bool {
			return slices.Contains(s.Function.Module.Imports, "ai")
		}).spelled("ai")),
		sourceOf(Message, "#member.eachMessage", "#callback.consume").when(at(0)),
		sourceOf(Message, "#callback.{Worker,process}").when(at(0), uses("bull").spelled("bull", "bullmq")),
		objectSource("#typed.{APIGatewayProxyEvent,APIGatewayProxyEventV2,APIGatewayEvent}"),
		sourceOf(Message, "#method.handler").when(at(0), called("event").spelled("event"), isPublic()),
		listedName("#callback.readdir").when(at(1), servesHTTP()),
		entryName("#callback.on").when(at(0), givenFirst("entry")),
	}
}

func servesHTTP() Condition {
	servers := []string{"http", "https", "express", "koa", "fastify", "connect", "mime"}
	return uses(servers...).spelled(servers...)
}

// isSocket holds for the listener of an event that a client sends.
func isSocket() Condition {
	return where(func(s *Site) bool {
		event, receiver := s.Function.Call.Argument(0).Constant(), s.Function.Call.Receiver().LastName()
		return (receiver == "socket" || receiver == "ws") && event != "" &&
			!slices.Contains([]string{"error", "close", "disconnect", "connect", "open", "end", "data"}, event)
	}).spelled("socket", "ws")
}

func scriptSources() []Row {
	takesCallback := where(func(s *Site) bool { return s.Node.At(len(s.Node.Operands) - 1).Is(ir.Closure) })
	return []Row{
		rename(TheRequest,
			"@context.{req,request}",
			"{express,fastify,next,next/server}.{Request,FastifyRequest,NextRequest,NextApiRequest}()"),
		rename("@response", "@context.{res,response}", "@response.{status,code,set,header,type,contentType}()",
			"express.Response()"),
		rename("@session", "{@request,@context}.session"),
		rename("path", "path/posix", "path.posix"),
		rename("location", "{window,document,globalThis}.location"),
		rename("@http", "{axios,got,ky}.{create,extend}()"),
		rename("@route", "@angular/router.{ActivatedRoute,ActivatedRouteSnapshot}()", "@route.snapshot"),
		rename("@signature", "crypto.createHmac()"),
		rename("@element", "{$,jQuery,jquery}()", "@element.{find,children,parent,closest,first,last,eq,empty}()"),
		rename("child_process.exec", "*.promisify()").when(named("0", "child_process.exec")),
		rename("fs.readFile", "*.promisify()").when(has("0", "fs.read", "fs.write", "fs.unlink", "fs.mkdir", "fs.rm")),
		rename(TheRequest, "~self.{request,req}").when(uses("koa").spelled("koa")),
		rename(TheRequest, "@event.node.req"),
		objectSource("{,h3.}{getQuery,readBody,getRouterParam,getRouterParams,getHeader,getCookie}()").
			when(named("0", "@event")),
		// A schema has checked it, which is not read here.
		textSource("@procedure.input").harmless(Examined),
		listedName("{fs,fs/promises,fs.promises,fs-extra}.{readdir,readdirSync}()").
			when(servesHTTP(), not(takesCallback)),
		objectSource("@request.{query,body,payload}", "@request.json()", "@context.query"),
		textSource(
			"@request.{params,cookies,headers,files,file}", "@request.{get,header,param,text,formData,on}()",
			"@context.{params,searchParams,querystring,headers,cookies}", "@context.get()"),
		textSource("@request.{originalUrl,url,path}").harmless(SSRF).when(addsSlash()),
		ownAddress("@request.{originalUrl,url,path,nextUrl}", "@context.{url,path}"),
		ownAddress("location.href", "document.{URL,documentURI}"),
		textSource("location.{hash,search}", "document.referrer", "window.name"),
		textSource("{next/navigation,react-router,react-router-dom}.{useSearchParams,useParams}()"),
		textSource("@route.{queryParams,queryParamMap,params,paramMap,fragment}"),
		textSource("~self.$route.{query,params,hash}", "vue-router.useRoute().{query,params,hash}"),
		entryName("*.entryName", "*.loadAsync().files"),
		sourceOf(Reply, "*.messages.create()").when(uses("@anthropic-ai").spelled("anthropic")),
		sourceOf(Reply, "*.{completions,responses}.create()", "ai.{generateText,generateObject}()"),
	}
}
