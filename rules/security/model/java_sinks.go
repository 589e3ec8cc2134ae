package model

import "slices"

func javaSinks() []Row {
	return slices.Concat(javaQueries(), javaPrograms(), javaParsers(), javaPages(), backtrackingRows())
}

func javaQueries() []Row {
	return []Row{
		sink(SQL, "0",
			"*.{executeQuery,executeUpdate,executeLargeUpdate,addBatch,prepareStatement,prepareCall}",
			"*.{createQuery,createNativeQuery,createSQLQuery,rawQuery,execSQL}",
			"*.{queryForObject,queryForList,queryForMap,queryForRowSet,queryForLong,queryForInt,batchUpdate}"),
		sink(SQL, "0", "{*Statement(),*JdbcTemplate(),*JdbcOperations(),~*jdbc*}.{execute,query,update}").
			suspects(Trusting),
		sink(SQL, "0", "*.{execute,query,update,sql,fetch,exec}").when(isSQL("0")),
		sink(SQL, "0", "*Wrapper()*.{last,apply,having}").when(uses("mybatisplus")).suspects(Trusting),
		sink(NoSQL, "0", "{BasicDBObject,Document}.parse", "BasicQuery", "Filters.where").
			runsAsCode().when(uses("mongo", "bson")),
		sink(LDAP, "0 1", "{*DirContext(),*LdapContext(),LdapTemplate()}.search"),
		sink(XPath, "0", "{XPath(),*newXPath()}.{evaluate,compile}", "*.{selectNodes,selectSingleNode}"),
	}
}

func javaPrograms() []Row {
	const exec = "{Runtime.getRuntime(),Runtime()}.exec"
	return []Row{
		sink(Command, "0 1", exec).when(not(collection("0"))).suspects(IfBuilt),
		sink(Command, "1", exec).suspects(IfBuilt),
		sink(Command, "argv", exec, "ProcessBuilder", "ProcessBuilder().command"),
		sink(Argument, "operands", "ProcessBuilder", "ProcessBuilder().command"),
		sink(Code, "0",
			"{ScriptEngine(),*getEngineByName(),MVEL}.eval", "GroovyShell().{evaluate,parse}", "*.parseExpression",
			"Ognl.getValue", "InitialContext().lookup"),
		sink(Code, "0", "Class.forName").suspects(Trusting).doubt(always()),
		patternSource("Pattern.{compile,matches}"),
		sink(Template, "3", "{Velocity,VelocityEngine()}.evaluate"),
		sink(Template, "1", "freemarker.template.Template"),
		sink(Path, "0",
			"{FileInputStream,FileOutputStream,FileReader,FileWriter,RandomAccessFile,ZipFile}",
			"{FileSystemResource,UrlResource,PathResource,ClassPathResource}", "ResourceLoader().getResource",
			"Files.{readAllBytes,readAllLines,readString,lines,newInputStream,newBufferedReader,list}",
			"Files.{newOutputStream,newBufferedWriter,write,writeString}",
			"Files.{delete,deleteIfExists,createFile,createDirectories}",
			"FileUtils.{readFileToString,readFileToByteArray,writeStringToFile,writeByteArrayToFile}",
			"FileUtils.{deleteDirectory,forceDelete,forceMkdir,openInputStream,openOutputStream}",
			"MultipartFile().transferTo", "@context.respondFile"),
		sink(Path, "1", "Files.{copy,move}", "FileUtils.{copyInputStreamToFile,copyFile}"),
		sink(Path, "receiver",
			"@path.{delete,createNewFile,mkdir,mkdirs,list,listFiles,renameTo}",
			"@path.{readText,readBytes,writeText,writeBytes,inputStream,outputStream}"),
		sink(Path, "0", "*.{getResourceAsStream,getRequestDispatcher}").when(not(has("0", "?"))).doubt(always()),
		sink(Path, "receiver", "@path.exists").doubt(always()),
	}
}

func javaParsers() []Row {
	hardening := []string{
		"disallow-doctype-decl", "feature_secure_processing", "external-general-entities", "support_dtd",
		"access_external", "is_supporting_external_entities", "setentityresolver",
	}
	parsers := []string{
		"{DocumentBuilder(),*newDocumentBuilder(),SAXParser(),*newSAXParser(),XMLReader(),*createXMLReader()}.parse",
		"SAXReader().read", "SAXBuilder().build", "*.{createXMLStreamReader,createXMLEventReader}",
	}
	makesParser := []string{"newinstance", "newfactory", "createxmlreader", "saxreader", "saxbuilder"}
	const loader = "Yaml().{load,loadAll,loadAs}"
	return []Row{
		sink(XXE, "0", parsers...).when(inFile(makesParser...), not(inFile(hardening...))).suspects(Forbidden),
		sink(XXE, "0", parsers...).when(not(inFile(makesParser...)), not(inFile(hardening...))).doubt(always()),
		// The hardening that the file has elsewhere may be in a function that this one calls.
		sink(XXE, "0", parsers...).
			when(inFile(hardening...), inFunction(makesParser...), not(inFunction(hardening...))).doubt(always()),
		sink(XXE, "0", "{Validator(),*newValidator()}.validate", "{Transformer(),*newTransformer()}.transform",
			"TransformerFactory*.{newTransformer,newTemplates}").
			when(has("0", "streamsource"), not(inFile(hardening...))).suspects(Forbidden),
		sink(Deserialisation, "0", "{ObjectInputStream,XMLDecoder}", "SerializationUtils.deserialize").
			suspects(Forbidden),
		sink(Deserialisation, "0", "XStream().fromXML"),
		setting(Deserialisation, "*.enableDefaultTyping"),
		setting(Deserialisation, "*.setAutoTypeSupport").when(on("0")),
		// SnakeYAML builds any object before version 2, unless it is given a constructor.
		sink(Deserialisation, "0", loader).when(not(inFile("safeconstructor"))).suspects(Trusting).doubt(always()),
		setting(Deserialisation, "Yaml").when(not(present("0")), uses("snakeyaml"), not(inFile("dump"))),
	}
}

func javaPages() []Row {
	const headers = "@response.{setHeader,addHeader}"
	returnsPage := where(func(s *Site) bool {
		f := s.Function
		produces := mapping(f).Keyword("produces")
		if annotation := decorator(f.Decorators, "Produces"); annotation != nil {
			produces = annotation
		}
		isBody := decorator(f.Decorators, "ResponseBody") != nil ||
			f.Class != nil && decorator(f.Class.Decorators, "RestController") != nil
		return mapping(f) != nil && f.Result != nil && IsTextType(f.Result) &&
			(isBody && produces == nil || Mentions(produces, "html"))
	})
	return []Row{
		sink(XSS, "0", Returned).when(returnsPage).doubt(not(isMarkup("0"))),
		sink(XSS, "0+", "@writer.{print,println,printf,format,write,append}").when(sendsPage()),
		sink(XSS, "0", "{ResponseEntity,Response}*.{ok,body,entity}").when(inFunction("text/html", "text_html")),
		sink(XSS, "0", "@context.respondText").when(within("html")),
		sink(SSRF, "receiver", "@url.{openConnection,openStream,getContent,readText}"),
		sink(SSRF, "0",
			"{HttpGet,HttpPost,HttpPut,HttpDelete}",
			"{RestTemplate(),~*restTemplate}.{getForObject,getForEntity,postForObject,postForEntity,exchange}",
			"HttpRequest.newBuilder", "{HttpRequest.newBuilder(),*WebClient*}*.uri", "Request.Builder()*.url",
			"Jsoup.connect"),
		sink(SSRF, "0", "IOUtils.{toString,toByteArray}", "ImageIO.read", "FileUtils.copyURLToFile").
			when(named("0", "@url")),
		sink(Redirect, "0",
			"@response.{sendRedirect,sendRedirect2}", "RedirectView", "Response.{seeOther,temporaryRedirect}",
			"{ResponseEntity,Response}.*.location", "@context.respondRedirect"),
		sink(Redirect, "0", "ModelAndView", Returned).when(has("0", "redirect:")),
		sink(Redirect, "1", headers).when(is("0", "location")),
		contentType("1", headers).when(is("0", "content-type"), showsInline()),
		contentType("0", "@response.setContentType").when(showsInline()),
		allowedOrigin("1", headers).when(is("0", "access-control-allow-origin"), allowsCredentials()),
		setting(StackTrace, "*.printStackTrace").when(named("0", "@writer").spelled("getwriter")),
		sink(Trust, "0 1", "@session.{setAttribute,putValue}").doubt(isOrdinaryState()),
	}
}
