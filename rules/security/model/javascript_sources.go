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
		rename(TheRequest, nextVerbs).when(at(0).spelled("export")),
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
		entryName("#callback.on").when(at(0), givenFirst("entry")),
	}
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
	return []Row{
		rename(TheRequest,
			"@context.{req,request}",
			"{express,fastify,next,next/server}.{Request,FastifyRequest,NextRequest,NextApiRequest}()"),
		rename("@response", "@context.res", "@response.{status,code,set,header,type,contentType}()",
			"express.Response()"),
		rename("@session", "{@request,@context}.session"),
		rename("path", "path/posix", "path.posix"),
		rename("location", "{window,document,globalThis}.location"),
		rename("@http", "{axios,got,ky}.{create,extend}()"),
		rename("@route", "@angular/router.{ActivatedRoute,ActivatedRouteSnapshot}()", "@route.snapshot"),
		rename("@signature", "crypto.createHmac()"),
		rename("@element", "{$,jQuery,jquery}()", "@element.{find,children,parent,closest,first,last,eq,empty}()"),
		rename("child_process.exec", "util.promisify()").when(named("0", "child_process.exec")),
		objectSource("@request.{query,body,payload}", "@request.json()", "@context.query"),
		textSource(
			"@request.{params,cookies,headers,files,file}", "@request.{get,header,param,text,formData,on}()",
			"@context.{params,searchParams,querystring,headers,cookies}", "@context.get()"),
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
