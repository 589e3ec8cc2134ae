package model

func csharpSources() []Row {
	isRemoteCall := where(func(s *Site) bool { return takes(s.Function, "ServerCallContext") })
	isBound := all(undecorated(), not(isSupplied()))
	return []Row{
		textSource("#annotated.{FromQuery,FromBody,FromRoute,FromForm,FromHeader}"),
		textSource("#typed.{IFormFile,IFormFileCollection}").when(isPublic()),
		textSource("#handler.{HttpGet,HttpPost,HttpPut,HttpPatch,HttpDelete,Route}").when(isBound).doubt(not(isText())),
		textSource("#method.*").
			when(extends("Controller", "Hub").spelled(controllerShape, "hub"), isPublic().spelled("public"), isText(),
				isBound),
		textSource("#callback.{MapGet,MapPost,MapPut,MapPatch,MapDelete}").when(isBound, isText()),
		textSource("#method.{OnGet,OnPost,OnGetAsync,OnPostAsync}").when(isBound, isText()),
		textSource("#parameter.request").when(isRemoteCall.spelled("servercallcontext")),
		sourceOf(Tool, "#handler.{McpServerTool,KernelFunction}").when(isText()),
		rename(TheRequest, "Request", "{HttpRequest,HttpRequestBase}()",
			"{HttpContext,HttpContext(),HttpContext.Current}.Request").
			when(not(present("0"))),
		rename(Builder, "StringBuilder()"),
		rename("@http", "{HttpClient,WebClient}()", "*.CreateClient()"),
		rename("@signature", "{HMACSHA1,HMACSHA256,HMACSHA512}().ComputeHash()"),
		textSource("@request.{Query,QueryString,Form,Params,Cookies,Headers,Body,RouteValues}"),
		entryName("ZipArchiveEntry().FullName", "{ZipArchive,ZipFile.OpenRead,ZipFile.Open}().Entries"),
	}
}

func csharpSinks() []Row {
	return append([]Row{
		sink(SQL, "0",
			"{SqlCommand,SqliteCommand,MySqlCommand,NpgsqlCommand,OleDbCommand,SqlDataAdapter}", "*.CommandText=",
			"*.{FromSqlRaw,SqlQueryRaw,ExecuteSqlRaw,ExecuteSqlRawAsync,CreateSQLQuery,CreateQuery}"),
		sink(SQL, "0", "*.{Query,QueryAsync,QueryFirst,QueryFirstOrDefault}",
			"*.{QuerySingle,Execute,ExecuteAsync,ExecuteScalar}").
			when(isSQL("0")),
		sink(Command, "argv", "Process.Start", "ProcessStartInfo"),
		sink(Command, "0", "{ProcessStartInfo(),*.StartInfo}.Arguments=").
			when(inFunction("cmd.exe", "/bin/sh", "bash", "powershell")),
		sink(Code, "0", "CSharpScript.{EvaluateAsync,RunAsync}"),
		sink(Deserialisation, "0", "{BinaryFormatter,SoapFormatter,LosFormatter}().Deserialize",
			"NetDataContractSerializer().Deserialize").
			suspects(Forbidden),
		sink(Path, "0",
			"File.{ReadAllText,ReadAllBytes,ReadAllLines,WriteAllText,WriteAllBytes}{,Async}",
			"File.{Open,OpenRead,OpenWrite,Create,Delete}", "Directory.{Delete,GetFiles,CreateDirectory}",
			"{FileStream,PhysicalFile}", "*.ExtractToFile"),
		sink(Path, "0 1", "File.{Copy,Move}"),
		sink(SSRF, "1", "HttpRequestMessage"),
		sink(SSRF, "0", "@http.{GetAsync,GetStringAsync,GetStreamAsync,PostAsync,DownloadString}", "WebRequest.Create"),
		sink(Redirect, "0", "{Redirect,RedirectPermanent}", "{Response,Results}.Redirect"),
		sink(XSS, "0", "{Html.Raw,Response.Write,HtmlString}"),
		sink(XSS, "0", "Content").when(has("1", "html")),
		sink(LDAP, "0", "DirectorySearcher().Filter="),
		sink(XPath, "0", "*.{SelectNodes,SelectSingleNode}"),
	}, backtrackingRows()...)
}

func csharpValues() []Row {
	return []Row{
		sanitiser(Flows, "{int,long,Guid,DateTime}.Parse", "Convert.{ToInt32,ToInt64}", "nameof"),
		sanitiser(Path, "Path.{GetFileName,GetExtension,GetFileNameWithoutExtension}"),
		part(Path, "{ZipArchive,ZipFile*}()*.Name"),
		sanitiser(XSS, "*.HtmlEncode"),
		sanitiser(Syntax, "Uri.EscapeDataString", "*.UrlEncode"),
		validator(URL, "0", "*.{IsLocalUrl,IsUrlLocalToHost}"),
		validator(Flows, "0", "{int,long,Guid}.TryParse"),
		resolver("Path.GetFullPath"),
		plain(View, "Path.{Combine,Join}", "Uri"),
		plain(Container, "{List,Dictionary,HashSet}"),
		plain(Lookup, "*.{FindAsync,FirstOrDefault,FirstOrDefaultAsync,SingleOrDefaultAsync,Where}").
			when(not(input("receiver"))),
		operation(Format, "0 1+", "{String,string}.Format"),
		operation(JoinText, "1 0", "{String,string}.Join"),
		operation(Compile, "0", "Regex").when(not(within("timeout", "nonbacktracking"))),
		operation(Match, "1 0", "Regex.{IsMatch,Match}").when(present("1")),
		operation(Equals, "receiver 0", "*.SequenceEqual"),
	}
}

func csharpSettings() []Row {
	return []Row{
		setting(WeakHash, "{MD5,SHA1}.{Create,HashData}", "{MD5CryptoServiceProvider,SHA1Managed}").
			doubt(protectsNothing()),
		setting(WeakCipher, "{DES,TripleDES,RC2}.Create", "{DESCryptoServiceProvider,TripleDESCryptoServiceProvider}"),
		setting(WeakCipher, "*.Mode=").when(has("0", "ciphermode.ecb").spelled("ecb")),
		setting(WeakRandom, "Random").doubt(protectsNothing()),
		setting(Certificate, "{*.,}{ServerCertificateValidationCallback,ServerCertificateCustomValidationCallback}=").
			when(either(acceptsAll(), has("0", "dangerousacceptany"))).doubt(conditional()),
		setting(Deserialisation, "*.TypeNameHandling=").when(has("0", ".all", ".auto", ".objects")),
		setting(XXE, "*.XmlResolver=").when(has("0", "xmlurlresolver")),
		setting(JWT, "*.RequireSignedTokens=").when(off("0")),
	}
}
