package model

import "github.com/vetdiff/vetdiff/review/ir"

// isSupplied holds for the types of parameter that a web framework fills with something other than input.
func isSupplied() Condition {
	return typed("File", "Servlet", "WebRequest", "Http", "Server", "Session", "Model", "Principal", "Authentication",
		"User", "Errors", "BindingResult", "Locale", "Page", "Sort", "Redirect", "Writer", "Output", "Context", "Token",
		"Uri", "Map", "Connection", "Service", "Logger")
}

func mapping(function *ir.Function) *ir.Node {
	return decorator(function.Decorators,
		"RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping",
		"GET", "POST", "PUT", "PATCH", "DELETE")
}

func javaParameters() []Row {
	return []Row{
		objectSource(
			"#annotated.{RequestParam,PathVariable,RequestBody,RequestHeader,CookieValue,RequestPart}",
			"#annotated.{ModelAttribute,MatrixVariable,Argument}",
			"#annotated.{QueryParam,PathParam,FormParam,HeaderParam,CookieParam,MatrixParam,BeanParam}",
			"#annotated.QueryParameter"),
		// A handler's other parameters are filled from the request too, unless the framework supplies them.
		objectSource(
			"#handler.{RequestMapping,GetMapping,PostMapping,PutMapping,PatchMapping,DeleteMapping,MessageMapping}",
			"#handler.{GET,POST,PUT,PATCH,DELETE,OnMessage}",
		).when(undecorated(), not(isSupplied())).doubt(not(isText())),
		textSource("#method.*").when(at(0), extends("ImplBase"), before("responseObserver").
			spelled("responseobserver")),
		sourceOf(Message, "#handler.{KafkaListener,RabbitListener,JmsListener,SqsListener}").when(at(0)),
		sourceOf(Message, "#typed.{ConsumerRecord,SQSEvent,SNSEvent}"),
		textSource("#typed.{APIGatewayProxyRequestEvent,APIGatewayV2HTTPEvent,TextWebSocketFrame}"),
		textSource("#method.handleTextMessage").when(at(1)),
		rename(TheRequest, "#callback.{handler,requestHandler}").when(at(0), uses("vertx").spelled("vertx")),
		rename(TheRequest, "#callback.{get,post,put,patch,delete}").
			when(at(0), uses("spark.", "javalin").spelled("spark", "javalin"), isRouted()),
		sourceOf(Tool, "#handler.{Tool,McpTool}"),
	}
}

func javaSources() []Row {
	return []Row{
		rename(TheRequest,
			"{HttpServletRequest,ServletRequest,HttpServletRequestWrapper,WebRequest,NativeWebRequest,UriInfo}()",
			"{StaplerRequest,StaplerRequest2}()", "{FullHttpRequest,HttpServerRequest,RoutingContext}()",
			"spark.Request()", "io.javalin.http.Context()",
			"@request.request()"),
		rename(TheContext, "call", "ApplicationCall()").when(uses("ktor").spelled("ktor")),
		rename(TheRequest, "@context.request"),
		rename("@response", "{HttpServletResponse,ServletResponse,StaplerResponse}()"),
		rename("@writer", "@response.{getWriter,getOutputStream}()", "@writer.append()", "JspWriter()"),
		rename("@session", "@request.getSession()", "HttpSession()"),
		rename(Builder, "{StringBuilder,StringBuffer,StringWriter,StringJoiner}()"),
		rename(FilePath,
			"File()", "{Paths.get,Path.of,Path}()",
			"@path.{resolve,normalize,toFile,toPath,getCanonicalFile,getAbsoluteFile,getParentFile,getParent}()"),
		rename("@url", "URL()", "{URI(),URI.create()}.toURL()"),
		rename("@signature", "{Mac(),Mac.getInstance()}.doFinal()"),
		textSource(
			"@request.{getParameter,getParameterValues,getParameterMap,getParameterNames,getQueryString,getPathInfo}()",
			"@request.{getHeader,getHeaders,getHeaderNames,getCookies,getInputStream,getReader,getPart,getParts}()",
			"@request.{getQueryParameters,getPathParameters,getRestOfPath,getServletPath}()",
			"@request.{queryParams,params,splat,formParam,header,cookie}()",
			"@request.{getParam,getFormAttribute,pathParam,queryParam,body,content,headers}()",
			"@request.{queryParameters,headers,cookies}"),
		textSource("@context.parameters", "@context.{receive,receiveText,receiveParameters}()"),
		textSource(
			"MultipartFile().getOriginalFilename()", "*.getSubmittedFileName()",
			"{FileItem,FileItemStream}().getName()",
			"*.getHeaderString()", "WebUtils.getCookie()",
			"ServletRequestUtils.{getStringParameter,getRequiredStringParameter}()"),
		ownAddress("@request.{getRequestURI,getRequestURL,uri}()"),
		entryName(
			"{ZipEntry,JarEntry,ArchiveEntry,ZipArchiveEntry,TarArchiveEntry}().getName()",
			"*.{getNextEntry,getNextTarEntry,getNextJarEntry,getNextZipEntry}().getName()",
			"{ZipFile,JarFile}().{entries,getEntries,stream}()"),
	}
}
