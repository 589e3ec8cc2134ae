package model

func rustSources() []Row {
	isExtracted := uses("axum", "actix", "rocket", "poem").spelled("axum", "actix_web", "rocket", "poem")
	isStandard := where(func(s *Site) bool {
		return s.Parameter.Type != nil && s.Parameter.Type.Name.At(0).At(0).LastName() == "std"
	})
	return []Row{
		textSource("#typed.{Query,Path,Json,Form,RawQuery,HeaderMap,Multipart}").
			when(isExtracted, not(all(typed("Path"), either(isStandard, uses("std.path"))))),
		textSource("#handler.{get,post,put,patch,delete}").when(isExtracted, isText()),
		textSource("#typed.Request").when(uses("tonic").spelled("tonic")),
		rename(TheRequest, "HttpRequest()").when(isExtracted),
		rename("@command", "Command.new()", "@command.{arg,args,current_dir,env}()"),
		rename(FilePath, "{Path.new,PathBuf.from,PathBuf}()", "@path.join()"),
		rename(Builder, "String.new()"),
		textSource("@request.{query_string,match_info,headers,cookie}()"),
		entryName("*.{by_index,by_name}().name()"),
	}
}

func rustSinks() []Row {
	followsFlag := where(func(s *Site) bool { return s.Node.Receiver().Argument(0).Constant() == "-c" })
	return []Row{
		sink(Command, "0", "@command.arg").when(followsFlag),
		sink(Command, "0", "@command.args").when(where(func(s *Site) bool {
			return holdsConstant(s.Node.Argument(0), "-c")
		})),
		sink(Command, "0", "Command.new").suspects(Trusting),
		sink(SQL, "0", "sqlx.{query,query_as,query_scalar}", "diesel.sql_query").suspects(Trusting),
		sink(SQL, "0", "*.{execute,query,query_as,prepare,query_row,sql_query}").when(isSQL("0")),
		sink(Path, "0",
			"{std.,tokio.,}fs.{read,read_to_string,write,remove_file,remove_dir_all,create_dir_all,read_dir}",
			"{File,NamedFile}.{open,create,open_async}"),
		sink(SSRF, "0", "reqwest.get", "{reqwest.Client,Client}*.{get,post}"),
		sink(Redirect, "0", "Redirect.{to,temporary,permanent}"),
		sink(XSS, "0", "Html", "RawHtml"),
		sink(XSS, "0", "HttpResponse*.body").when(within("text/html")),
	}
}

func rustValues() []Row {
	return []Row{
		sanitiser(Flows, "*.parse").when(not(present("0"))),
		sanitiser(Path, "*.{file_name,enclosed_name}"),
		sanitiser(XSS, "html_escape.*", "ammonia.clean"),
		plain(View,
			"*.{as_str,as_ref,to_string,to_owned,clone,into,into_inner,unwrap,expect,unwrap_or_default}",
			"{Some,Ok,String.from,Path.new,PathBuf.from}", "@path.join"),
		operation(Format, "0 1+", "format!"),
		operation(Write, "receiver 0", "*.push_str"),
		operation(Compile, "0", "Regex.new"),
	}
}

func rustSettings() []Row {
	return []Row{
		setting(WeakHash, "md5.compute", "{Md5,Sha1}.{new,digest}").doubt(protectsNothing()),
		setting(Certificate, "*.{danger_accept_invalid_certs,danger_accept_invalid_hostnames}").
			when(on("0")).doubt(conditional()),
		setting(Certificate, "*.set_verify").when(has("0", "sslverifymode.none")).doubt(conditional()),
		setting(JWT, "*.insecure_disable_signature_validation"),
	}
}
