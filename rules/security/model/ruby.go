package model

func rubySources() []Row {
	return []Row{
		rename(TheRequest, "request()", "Rack.Request.new()"),
		rename("@session", "session()"),
		rename(FilePath, "Pathname.new()", "Rails.root()", "@path.{join,cleanpath,expand_path}()"),
		rename("@signature", "OpenSSL.HMAC.{hexdigest,digest}()"),
		objectSource("params()"),
		textSource("cookies()"),
		textSource("@request.{params,headers,body,raw_post,referer,referrer,user_agent,query_string,cookies}()"),
		ownAddress("@request.{path,fullpath,url,original_url}()"),
		sourceOf(Message, "#method.receive").when(extends("Channel")),
		entryName("#parameter.entry").when(inFile("zip", "tarreader").spelled("zip", "tarreader")),
		entryName("Zip.File.open()"),
	}
}

func rubySinks() []Row {
	runners := []string{
		"{system,exec,spawn}", "{Kernel,IO,Open3}.{system,exec,popen,popen3,capture2,capture2e,capture3}",
	}
	isList := either(present("1"), collection("0"), present("spread"))
	return append([]Row{
		sink(Command, "0", runners...).when(not(isList)),
		sink(Command, "0", "`").when(always().spelled(backtickShape)),
		// Kernel's open runs a name that starts with a bar.
		sink(Command, "0", "open", "Kernel.open").when(text("0", func(name string) bool { return name == Hole })).
			suspects(Trusting).doubt(always()),
		sink(Command, "argv", runners...).when(isList, not(present("spread"))).suspects(Trusting),
		sink(Argument, "operands", runners...).when(isList),
		sink(Code, "0", "{eval,instance_eval}", "*.{instance_eval,class_eval}"),
		sink(Code, "receiver", "*.{constantize,safe_constantize}").suspects(Trusting).doubt(always()),
		sink(Code, "0", "{send,public_send}", "*.public_send").when(not(isMarkup("0"))).suspects(Trusting).
			doubt(always()),
		sink(Code, "0", "*.{send,__send__}").when(has("0", "params()"), not(has("receiver", "socket", "ws"))).
			suspects(Trusting).doubt(always()),
		patternSource("Regexp.{new,compile}"),
		sink(Template, "0", "ERB.new"),
		sink(Template, "inline", "render").suspects(Trusting),
		sink(SQL, "0", "*.{find_by_sql,execute,exec_query,select_all,select_value,select_rows,query}").when(isSQL("0")),
		sink(SQL, "0", "{where,having}", "*.{where,having,not,update_all}").when(quotesValue()),
		sink(SQL, "0", "{where,having}", "*.{where,having,not,find_by,exists?,delete_by,delete_all,update_all}").
			when(isClause()).suspects(Trusting),
		sink(SQL, "0", "*.{joins,group,from,select}", "Arel.sql").
			when(text("0", func(text string) bool { return len(text) > 1 })).suspects(Trusting),
		sink(Deserialisation, "0", "Marshal.{load,restore}", "YAML.unsafe_load", "Oj.object_load").suspects(Forbidden),
		sink(Path, "0",
			"File.{read,open,write,binread,binwrite,delete,readlines,new}", "send_file", "IO.{read,readlines}",
			"FileUtils.{rm,rm_f,rm_r,rm_rf,mkdir_p,cp,mv}", "Dir.{glob,entries,children,mkdir}"),
		sink(Path, "0", "*.extract").when(uses("zip")),
		sink(Path, "file", "render"),
		sink(SSRF, "0",
			"Net.HTTP.{get,get_response,post,post_form,start}", "URI.open",
			"{HTTParty,Faraday,RestClient,HTTP}.{get,post}"),
		sink(SSRF, "receiver", "{URI,URI.parse}().{open,read}"),
		sink(Redirect, "0", "redirect_to", "redirect").when(not(off("allow_other_host")), not(collection("0"))),
		sink(XSS, "0", "raw"),
		sink(XSS, "receiver", "*.html_safe"),
		freeText("0", buildsMarkup("0"), "raw"),
		freeText("receiver", buildsMarkup("receiver"), "*.html_safe"),
		sink(XXE, "0", "Nokogiri.XML").when(within("noent")).suspects(Forbidden),
		sink(Trust, "0 key", "@session.*=").doubt(isOrdinaryState()),
		sink(MassAssignment, "receiver", "*.{permit!,to_unsafe_h}").when(not(inStatement("slice"))).doubt(always()),
	}, backtrackingRows()...)
}

func rubyValues() []Row {
	return []Row{
		sanitiser(Flows, "*.{to_i,to_f,to_date,present?,blank?}", "{Integer,Float}", "*_{path,url}", "url_for",
			"url_from"),
		sanitiser(Command, "*.shellescape", "Shellwords.{escape,shellescape,join}"),
		sanitiser(SlowMatch, "Regexp.{escape,quote}"),
		sanitiser(Path, "File.{basename,extname}"),
		sanitiser(SQL, "*.{quote,sanitize_sql,sanitize_sql_array,quote_column_name,quote_table_name}"),
		sanitiser(XSS, "{h,html_escape,sanitize}", "{CGI,ERB.Util}.{escapeHTML,html_escape}"),
		sanitiser(Syntax, "CGI.escape", "ERB.Util.url_encode", "*.parameterize"),
		sanitiser(MassAssignment, "*.{permit,slice}"),
		resolver("File.{expand_path,realpath}", "@path.{cleanpath,expand_path,realpath}"),
		plain(View, "*.{to_s,squish,downcase,upcase,presence,freeze}", "{URI,URI.parse,Pathname.new}", "File.join",
			"@path.join"),
		plain(Forwarder, "*.call"),
		plain(Carrier, "Base64.*", "JSON.parse"),
		plain(Lookup, "*.{find,find_by,find_by!,find_by_*,where}"),
		operation(Format, "0 1+", "{format,sprintf}"),
		operation(Compile, "0", "Regexp.new"),
		operation(Contains, "0 receiver", "*.in?"),
	}
}

func rubySettings() []Row {
	return []Row{
		setting(WeakHash, "Digest.{MD5,SHA1}.{hexdigest,digest,new}").doubt(protectsNothing()),
		setting(WeakCipher, "OpenSSL.Cipher.new").when(weakCipher("0")),
		setting(WeakRandom, "rand").when(not(protectsNothing())),
		setting(Certificate, "*.verify_mode=").when(has("0", "verify_none")).doubt(conditional()),
		setting(JWT, "JWT.decode").when(off("2")),
		setting(CSRF, "skip_before_action").when(is("0", "verify_authenticity_token")),
		setting(CSRF, "skip_forgery_protection"),
	}
}
