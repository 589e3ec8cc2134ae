package model

import "github.com/vetdiff/vetdiff/review/ir"

func javaValues() []Row {
	return []Row{
		sanitiser(Flows,
			"{Integer,Long,Short,Double,Float,Boolean,Math}.*",
			"{UUID.fromString,BigDecimal,BigInteger,LocalDate.parse}",
			"*.{toInt,toLong,toIntOrNull,toLongOrNull,getContentLength}"),
		sanitiser(XSS,
			"*.{encodeForHTML,encodeForHTMLAttribute,encodeForJavaScript,htmlEscape}", "Encode.*", "Jsoup.clean",
			"*.{escapeHtml,escapeHtml3,escapeHtml4,escapeXml,escapeXml10,escapeXml11,escapeEcmaScript}"),
		sanitiser(Syntax, "URLEncoder.encode", "*.encodeForURL"),
		sanitiser(SlowMatch, "Pattern.quote"),
		sanitiser(SQL, "*.{encodeForSQL,escapeSql}"),
		sanitiser(Command, "*.encodeForOS"),
		sanitiser(LDAP, "*.{encodeForLDAP,encodeForDN,filterEncode}"),
		sanitiser(XPath, "*.encodeForXPath"),
		sanitiser(Path, "FilenameUtils.{getName,getBaseName,getExtension}", "@path.{getName,getFileName}"),
		decoder(Syntax&^Structure, "URLDecoder.decode", "*.{unescapeHtml4,htmlUnescape}"),
		plain(View, "{String,File,URL,URI}", "String.valueOf", "{Paths.get,Path.of,URI.create}"),
		plain(Carrier,
			"{StringBuilder,StringBuffer,StringReader,StringTokenizer,Scanner,InputSource,StreamSource}",
			"{InputStreamReader,BufferedReader,BufferedInputStream,ByteArrayInputStream}",
			"{Base64,StringUtils,IOUtils,Arrays,Collections,Objects,Optional}*.*", "String.join"),
		plain(Container,
			"{ArrayList,LinkedList,Vector,ArrayDeque,HashSet,TreeSet}",
			"{HashMap,LinkedHashMap,TreeMap,Hashtable,ConcurrentHashMap}",
			"{List,Set}.of", "Arrays.asList", "{listOf,setOf,arrayOf,mutableListOf}"),
		plain(Lookup,
			"{~*repository,~*repo,~*dao,*Repository(),@session}.*",
			"UriComponentsBuilder*.{queryParam,path,pathSegment,buildAndExpand}"),
		validator(Flows, "0", "StringUtils.{isNumeric,isAlphanumeric,isAlpha}"),
		plain(Forwarder, "*.{accept,apply,test,invoke}"),
		plain(Exit, "System.exit"),
		operation(Resource, "0", "*.{getProperty,getString}").when(not(named("receiver", "System"))),
		operation(Format, "1 2+", "String.format").when(has("0", "locale")),
		operation(Format, "0 1+", "{String,MessageFormat}.format"),
		operation(Compile, "0", "Pattern.compile", "Regex"),
		operation(FullMatch, "0 1", "Pattern.matches"),
	}
}

func javaSettings() []Row {
	const csrfOff = "CSRF protection is off"
	hasSessions := not(inFile("stateless"))
	trustsAll := where(func(s *Site) bool {
		if s.Node.Class == nil || len(s.Node.Class.Methods["checkServerTrusted"]) == 0 {
			return false
		}
		body := s.Node.Class.Methods["checkServerTrusted"][0].Code().Body
		return body.Is(ir.Sequence) && len(body.Operands) == 0
	})
	return []Row{
		setting(WeakHash, "MessageDigest.getInstance").when(weakHash("0")).doubt(protectsNothing()),
		setting(WeakHash, "DigestUtils.{md5,md5Hex,md5DigestAsHex,sha1,sha1Hex}", "Hashing.{md5,sha1}").
			doubt(protectsNothing()),
		setting(WeakHash, "DigestUtils.{sha256,sha256Hex,sha512Hex}").when(hashesPassword()),
		setting(WeakCipher, "Cipher.getInstance").when(weakCipher("0")),
		setting(WeakRandom,
			"Random", "Math.random", "ThreadLocalRandom.current",
			"RandomStringUtils.{random,randomAlphanumeric,randomNumeric,randomAlphabetic}",
		).doubt(protectsNothing()),
		setting(Certificate, "*.{setHostnameVerifier,setDefaultHostnameVerifier}",
			"*.{hostnameVerifier,setSSLHostnameVerifier}").
			when(either(acceptsAll(), within("noophostnameverifier", "allow_all"))),
		setting(Certificate, "{TrustAllStrategy,TrustSelfSignedStrategy}"),
		setting(Certificate, "*.trustManager").when(has("0", "insecuretrustmanagerfactory")),
		setting(Certificate, "{X509TrustManager,X509ExtendedTrustManager}").when(trustsAll),
		setting(JWT, "Jwts.parser*.{parseClaimsJwt,parsePlaintextJwt,parseUnsecuredClaims}", "Algorithm.none"),
		setting(JWT, "JWT.decode").when(not(inFile("verify"))),
		setting(Cookie, "*.{setSecure,setHttpOnly}", "ResponseCookie*.{secure,httpOnly}").
			when(off("0"), inFunction("cookie")),
		setting(CSRF, "*.csrf().disable").when(hasSessions.spelled("csrf")).doubt(servesOnlyPrograms()).
			called(csrfOff),
		setting(CSRF, "*.csrf").when(hasSessions, where(func(s *Site) bool {
			return Mentions(s.Node.Argument(0), "disable")
		})).doubt(servesOnlyPrograms()).called(csrfOff),
		setting(CORS, "CrossOrigin").when(on("allowCredentials"), where(func(s *Site) bool {
			return holdsStar(s.Node)
		})),
		setting(CORS, "*.{allowCredentials,setAllowCredentials}").when(on("0"), allowsAnyOrigin()),
	}
}
