package catalog

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

var java = knowledge{family: syntax.Java, rows: javaRows, inputs: javaInputWords, dangers: javaDangerWords}

// Kotlin uses Java's libraries.
var kotlin = knowledge{family: syntax.Kotlin, rows: javaRows, inputs: javaInputWords, dangers: javaDangerWords}

var javaInputWords = []string{
	"ServletRequest", "WebRequest", "Mapping", "@RequestParam", "@PathVariable", "@RequestBody", "javax.ws.rs", "jakarta.ws.rs", "MultipartFile",
}

var javaDangerWords = []string{
	"executeQuery", "executeUpdate", "prepareStatement", "createStatement", "createQuery", "createNativeQuery", "dbcTemplate", "rawQuery", "execSQL", ".exec(", "ProcessBuilder",
	"ScriptEngine", "GroovyShell", "parseExpression", "ObjectInputStream", "XMLDecoder", "MessageDigest", "DigestUtils", "Hashing.", "Cipher", "Random", "Math.random",
	"HostnameVerifier", "TrustManager", "TrustAll", "TrustSelfSigned", "Jwt", "JWT", "setSecure", "setHttpOnly", "csrf(", "llowCredentials",
}

func javaRows() []Row { return slices.Concat(javaInputs(), javaSinks(), javaValues(), javaSettings()) }

func javaInputs() []Row {
	return []Row{
		rename(Request, "{HttpServletRequest,ServletRequest,HttpServletRequestWrapper,WebRequest,NativeWebRequest,UriInfo}()"),
		rename("@response", "{HttpServletResponse,ServletResponse}()"),
		rename("@writer", "@response.{getWriter,getOutputStream}() @writer.append() JspWriter()"),
		rename("@session", "@request.getSession() HttpSession()"),
		rename(Builder, "{StringBuilder,StringBuffer,StringWriter,StringJoiner}()"),
		rename("@file", "File() {Paths.get,Path.of,Path}() @file.{resolve,normalize,toFile,toPath,getCanonicalFile,getAbsoluteFile}()"),
		rename("@url", "URL() {URI(),URI.create()}.toURL()"),
		textSource("@request.{getParameter,getParameterValues,getParameterMap,getParameterNames,getHeader,getHeaders,getHeaderNames,getCookies,getQueryString," +
			"getInputStream,getReader,getPart,getParts,getPathInfo,getQueryParameters,getPathParameters}() MultipartFile().getOriginalFilename() " +
			"*.getHeaderString() WebUtils.getCookie() ServletRequestUtils.{getStringParameter,getRequiredStringParameter}()"),
		ownAddress("@request.{getRequestURI,getRequestURL}()"),
	}
}

func javaSinks() []Row {
	const (
		hardening = "disallow-doctype-decl FEATURE_SECURE_PROCESSING external-general-entities SUPPORT_DTD ACCESS_EXTERNAL IS_SUPPORTING_EXTERNAL_ENTITIES"
		parsers   = "{DocumentBuilder(),*newDocumentBuilder(),SAXParser(),*newSAXParser(),XMLReader()}.parse SAXReader().read SAXBuilder().build *.{createXMLStreamReader,createXMLEventReader}"
	)
	makesOpenParser := both(near(".newinstance() createxmlreader( newsaxreader( newsaxbuilder("), not(near(strings.ToLower(hardening))))
	return []Row{
		sink(SQL, "0", "*.{executeQuery,executeUpdate,executeLargeUpdate,addBatch,prepareStatement,prepareCall,createQuery,createNativeQuery,createSQLQuery,"+
			"queryForObject,queryForList,queryForMap,queryForRowSet,queryForLong,queryForInt,batchUpdate,rawQuery,execSQL} "+
			"{*Statement(),*JdbcTemplate(),*JdbcOperations(),~*jdbc*}.{execute,query,update}"),
		sink(SQL, "0", "*.{execute,query,update,sql,fetch}").when(isSQL("0")),
		sink(NoSQL, "0", "{BasicDBObject,Document}.parse BasicQuery Filters.where").runsAsCode().mentions("mongo bson"),
		sink(Command, "0 1", "{Runtime.getRuntime(),Runtime()}.exec").when(not(givenCollection)).direct(),
		sink(Command, "1", "{Runtime.getRuntime(),Runtime()}.exec").direct(),
		sink(Command, "argv", "{Runtime.getRuntime(),Runtime()}.exec ProcessBuilder ProcessBuilder().command"),
		sink(Code, "0", "{ScriptEngine(),*getEngineByName(),MVEL}.eval GroovyShell().{evaluate,parse} *.parseExpression Ognl.getValue InitialContext().lookup"),
		sink(Template, "3", "{Velocity,VelocityEngine()}.evaluate"),
		sink(Template, "1", "freemarker.template.Template"),
		sink(Path, "0", "{FileInputStream,FileOutputStream,FileReader,FileWriter,RandomAccessFile,FileSystemResource,UrlResource,PathResource,ZipFile} "+
			"Files.{readAllBytes,readAllLines,readString,lines,newInputStream,newOutputStream,newBufferedReader,newBufferedWriter,write,writeString,delete,deleteIfExists,createFile,createDirectories,list} "+
			"FileUtils.{readFileToString,readFileToByteArray,writeStringToFile,writeByteArrayToFile,deleteDirectory,forceDelete} MultipartFile().transferTo"),
		sink(Path, "1", "Files.{copy,move}"),
		sink(Path, "receiver", "@file.{exists,delete,createNewFile,mkdir,mkdirs,list,listFiles,renameTo,readText,readBytes,writeText}"),
		sink(XSS, "0+", "@writer.{print,println,printf,format,write,append}").when(sendsPage),
		sink(XSS, "0", "{ResponseEntity,Response}*.{ok,body,entity}").when(near("text/html text_html")),
		sink(SSRF, "receiver", "@url.{openConnection,openStream,getContent,readText}"),
		sink(SSRF, "0", "{HttpGet,HttpPost,HttpPut,HttpDelete} {RestTemplate(),~*restTemplate}.{getForObject,getForEntity,postForObject,postForEntity,exchange} "+
			"HttpRequest.newBuilder {HttpRequest.newBuilder(),*WebClient*}*.uri Request.Builder()*.url Jsoup.connect"),
		sink(Redirect, "0", "@response.sendRedirect RedirectView Response.{seeOther,temporaryRedirect} {ResponseEntity,Response}.*.location"),
		sink(Redirect, "0", "ModelAndView").when(has("0", "redirect:")),
		sink(Redirect, "1", "@response.{setHeader,addHeader}").when(is("0", "location")),
		sink(Deserialisation, "0", "{ObjectInputStream,XMLDecoder} SerializationUtils.deserialize XStream().fromXML"),
		sink(Deserialisation, "0", "Yaml().{load,loadAll}").lacks("SafeConstructor").doubt(always),
		sink(Deserialisation, "0", "Yaml().{load,loadAll}").mentions("SafeConstructor").when(near("newyaml()")).doubt(always),
		sink(XXE, "0", parsers).lacks(hardening),
		// The hardening that the file has elsewhere may be in a function that this one calls.
		sink(XXE, "0", parsers).mentions(hardening).when(makesOpenParser).doubt(always),
		sink(LDAP, "0 1", "{*DirContext(),*LdapContext(),LdapTemplate()}.search"),
		sink(XPath, "0", "{XPath(),*newXPath()}.{evaluate,compile} *.{selectNodes,selectSingleNode}"),
		sink(Trust, "0 1", "@session.{setAttribute,putValue}").doubt(isOrdinaryState),
	}
}

func javaValues() []Row {
	return []Row{
		sanitiser(Flows, "{Integer,Long,Short,Double,Float,Boolean,Math}.* {UUID.fromString,BigDecimal,BigInteger,LocalDate.parse} *.{toInt,toLong,getContentLength}"),
		sanitiser(XSS, "*.{encodeForHTML,encodeForHTMLAttribute,encodeForJavaScript,htmlEscape,escapeHtml,escapeHtml3,escapeHtml4,escapeXml,escapeXml10,escapeXml11,escapeEcmaScript} Encode.* Jsoup.clean"),
		sanitiser(Flows&^Trust, "URLEncoder.encode *.encodeForURL"),
		sanitiser(SQL, "*.{encodeForSQL,escapeSql}"),
		sanitiser(Command, "*.encodeForOS"),
		sanitiser(LDAP, "*.{encodeForLDAP,encodeForDN,filterEncode}"),
		sanitiser(XPath, "*.encodeForXPath"),
		sanitiser(Path, "FilenameUtils.{getName,getBaseName,getExtension} @file.{getName,getFileName}"),
		decoder(Flows, "URLDecoder.decode *.{unescapeHtml4,htmlUnescape}"),
		plain(View, "{String,File,URL,URI} String.valueOf {Paths.get,Path.of,URI.create}"),
		plain(Carrier, "{StringBuilder,StringBuffer,StringReader,InputSource,InputStreamReader,BufferedReader,BufferedInputStream,ByteArrayInputStream,StringTokenizer,Scanner} "+
			"{Base64,StringUtils,IOUtils,Arrays,Collections,Objects,Optional}*.* String.join"),
		plain(Formatter, "{String,MessageFormat}.format"),
		plain(Container, "{ArrayList,LinkedList,Vector,ArrayDeque,HashSet,TreeSet,HashMap,LinkedHashMap,TreeMap,Hashtable,ConcurrentHashMap} {List,Set}.of Arrays.asList {listOf,setOf,arrayOf}"),
		plain(Lookup, "{~*repository,~*repo,~*dao,*Repository(),@session}.* UriComponentsBuilder*.{queryParam,path,pathSegment,buildAndExpand}"),
		validator(Flows, "0", "StringUtils.{isNumeric,isAlphanumeric,isAlpha}"),
		plain(Exit, "System.exit"),
	}
}

func javaSettings() []Row {
	anyOrigin := near(`origins("*") origin("*") originpatterns("*") originpattern("*") of("*") aslist("*") singletonlist("*")`)
	return []Row{
		setting(WeakHash, "MessageDigest.getInstance").when(weakHash("0")).doubt(harmlessUse),
		setting(WeakHash, "DigestUtils.{md5,md5Hex,md5DigestAsHex,sha1,sha1Hex} Hashing.{md5,sha1}").doubt(harmlessUse),
		setting(WeakHash, "DigestUtils.{sha256,sha256Hex,sha512Hex}").when(hashesPassword),
		setting(WeakCipher, "Cipher.getInstance").when(weakCipher("0")),
		setting(WeakRandom, "Random Math.random ThreadLocalRandom.current RandomStringUtils.{random,randomAlphanumeric,randomNumeric,randomAlphabetic}").doubt(harmlessUse),
		setting(Certificate, "*.{setHostnameVerifier,setDefaultHostnameVerifier,hostnameVerifier,setSSLHostnameVerifier}").when(spells("->true returntrue; noophostnameverifier allow_all")),
		setting(Certificate, "{TrustAllStrategy,TrustSelfSignedStrategy}"),
		setting(Certificate, "*.trustManager").when(has("0", "insecuretrustmanagerfactory")),
		setting(Certificate, "{X509TrustManager,X509ExtendedTrustManager}").when(hasEmptyMethod("checkServerTrusted")),
		setting(JWT, "Jwts.parser*.{parseClaimsJwt,parsePlaintextJwt,parseUnsecuredClaims} Algorithm.none"),
		setting(JWT, "JWT.decode").lacks("verify("),
		setting(Cookie, "*.{setSecure,setHttpOnly} ResponseCookie*.{secure,httpOnly}").when(off("0")).mentions("Cookie"),
		setting(CSRF, "*.csrf().disable").lacks("STATELESS"),
		setting(CSRF, "*.csrf").when(func(s Site) bool { return strings.Contains(s.Node.Argument(0).Text(), "disable") }).lacks("STATELESS"),
		setting(CORS, "CrossOrigin").when(both(on("allowCredentials"), spells(`"*"`))),
		setting(CORS, "*.{allowCredentials,setAllowCredentials}").when(both(on("0"), anyOrigin)),
	}
}

func hasEmptyMethod(name string) condition {
	return func(s Site) bool {
		for method := range s.Node.Child(ast.AsBody).Children() {
			if body := method.Child(ast.AsBody); method.Name() == name && body != nil && body.First == nil {
				return true
			}
		}
		return false
	}
}
