package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
)

func phpSources() []Row {
	isRouted := all(inClass("Controller"), isPublic(), isText(), uses("Illuminate", "App.Http", "Symfony"))
	isField := where(func(s *Site) bool {
		return s.Node.Is(ir.Member) && !slices.Contains([]string{"attributes", "server"}, s.Node.Text)
	})
	return []Row{
		textSource("#method.*").when(isRouted.spelled(controllerShape).spelled("function")).doubt(always()),
		rename(TheRequest, "{Request,FormRequest,ServerRequestInterface}()", "App.Http.Requests*.*()", "~$request").
			when(always().spelled("request", requestShape)),
		rename(TheRequest, "request()", "$request").when(not(present("0"))),
		rename("@session", "$_SESSION"),
		rename("@signature", "hash_hmac()"),
		objectSource("{$_GET,$_POST,$_REQUEST,$_COOKIE}"),
		objectSource(
			"{@request,Request,Input}.{input,get,query,post,all,only,except,cookie,header,json,string}()",
			"@request.{getContent,getQueryParams,getParsedBody,getParameter,getParam}()",
			"@request.{query,request,cookies,headers}"),
		objectSource("@request.*").when(isField),
		textSource(
			"$_SERVER.{QUERY_STRING,REQUEST_URI,PHP_SELF,PATH_INFO,HTTP_REFERER,HTTP_USER_AGENT,HTTP_X_FORWARDED_FOR}",
			"$_SERVER.{HTTP_X_FORWARDED_PORT,HTTP_X_REAL_IP,HTTP_CLIENT_IP,HTTP_ORIGIN}",
			"$_FILES.*.name", "*.getClientOriginalName()"),
		// CodeIgniter, CakePHP and Yii keep the request in a member.
		objectSource("~self.input.{get,post,get_post,post_get,cookie}()",
			"~self.request.{getGet,getPost,getVar,getQuery,getData}()", "Yii.{app,$app}.request.{get,post}()"),
		// Given no address, these start from the one that was requested.
		ownAddress("add_query_arg()").when(either(not(present("1")), all(not(collection("0")), not(present("2"))))),
		textSource("filter_input()").when(not(has("2", "_int", "_float", "_bool", "special_chars"))),
		textSource("file_get_contents()").when(is("0", "php://input").spelled("input")),
		objectSource("request()").when(present("0")),
		entryName("*.getNameIndex()"),
	}
}

func phpSinks() []Row {
	const connections = "{PDO(),mysqli(),SQLite3(),~$*db*,~db,~$pdo,~pdo,~$*conn*,~conn*,~$mysqli,~$link}"
	startsWith := func(header string) Condition {
		return text("0", func(text string) bool {
			return strings.ToLower(strings.ReplaceAll(text, " ", "")) == header+Hole
		})
	}
	return append([]Row{
		sink(SQL, "0",
			"{mysql_query,sqlite_query}",
			connections+".{query,exec,prepare,multi_query,get_results,get_var,get_row,get_col}",

			"DB.{select,insert,update,delete,statement,unprepared,raw}",
			"*.{whereRaw,orWhereRaw,selectRaw,orderByRaw,havingRaw,groupByRaw}",
		).suspects(Trusting),
		sink(SQL, "0", "*.{query,exec,prepare,execute,executeQuery,createQuery,select,statement}", "mysql_query").
			when(isSQL("0")),
		sink(SQL, "0+", "{mysqli_query,mysqli_multi_query,mysqli_prepare,pg_query,sqlsrv_query,oci_parse}"),
		sink(SQL, "0", "*.{where,andWhere,orWhere,having,whereRaw}").when(quotesValue()),
		sink(SQL, "0", "*.{where,andWhere,orWhere,having}").when(isClause()).suspects(Trusting),
		sink(Command, "0", "{exec,system,shell_exec,passthru,popen,proc_open}", "Process.fromShellCommandline"),
		sink(Command, "0", "`").suspects(Trusting),
		sink(Code, "0", "{eval,create_function}"),
		sink(Code, "0", "{call_user_func,call_user_func_array}").when(not(collection("0"))).suspects(Trusting).
			doubt(always()),
		patternSource("{preg_match,preg_match_all,preg_replace,preg_split}").when(not(is("1", ""))),
		sink(Template, "0", "*.createTemplate", "Blade.render"),
		sink(Path, "0",
			"{include,include_once,require,require_once}", "response().{download,file}",
			"{fopen,file,file_get_contents,file_put_contents,readfile,unlink,rmdir,mkdir,scandir,highlight_file}",
			"{show_source,parse_ini_file,copy,rename}", "BinaryFileResponse"),
		sink(Path, "1", "{move_uploaded_file,copy,rename}"),
		sink(XSS, "0+", "{echo,print,printf,die,exit}", "response").when(sendsPage()),
		sink(XSS, "0", "Response").when(isMarkup("0")).suspects(Trusting),
		sink(XSS, "0+", "{<?=}").when(sendsPage()).suspects(Trusting),
		sink(SSRF, "0", "{curl_init,fsockopen,get_headers,wp_remote_get,wp_remote_post,wp_remote_request}",
			"{Http,Http.*,GuzzleHttp.Client()}.{get,post,put,delete}"),
		sink(SSRF, "2", "curl_setopt").when(has("1", "curlopt_url")),
		sink(Redirect, "0", "header").when(has("0", "location:")),
		sink(Redirect, "0", "{redirect,wp_redirect}", "{redirect(),Redirect}.{to,away}", "RedirectResponse"),
		sink(Redirect, "0", "~self.redirect").when(not(collection("0")), uses("Symfony")),
		contentType("0", "header").when(startsWith("content-type:"), showsInline()),
		allowedOrigin("0", "header").when(startsWith("access-control-allow-origin:"), allowsCredentials()),
		sink(Deserialisation, "0", "unserialize").when(not(present("allowed_classes"))),
		sink(XXE, "0", "simplexml_load_string", "*.loadXML").when(within("libxml_noent")).suspects(Forbidden),
		sink(LDAP, "2", "{ldap_search,ldap_list,ldap_read}"),
		sink(XPath, "0", "*.xpath", "DOMXPath().{query,evaluate}"),
		sink(Trust, "0 key", "@session.*=").doubt(isOrdinaryState()),
		sink(MassAssignment, "0", "extract").when(not(present("1"))).doubt(always()),
		sink(MassAssignment, "0", "*.{forceFill,forceCreate}").when(has("0", ".all()", "$_post")).doubt(always()),
	}, backtrackingRows()...)
}

func phpValues() []Row {
	isNumberFilter := has("1", "_int", "_float", "_bool", "_ip")
	return []Row{
		sanitiser(Flows,
			"{intval,floatval,boolval,abs,count,strlen,absint,number_format,date,time,round,ceil,floor}",
			"{md5,sha1,hash,password_hash,crc32,bin2hex,isset,empty,view,route}", "@request.{integer,boolean,float}"),
		// These name a model's table, key and class.
		sanitiser(Flows, "*.{getTable,getTablePrefix,getKeyName,getMorphClass}"),
		sanitiser(Flows, "filter_var").when(isNumberFilter),
		sanitiser(Syntax, "{urlencode,rawurlencode,http_build_query}"),
		sanitiser(XSS, "{htmlspecialchars,htmlentities,e,esc_html,esc_attr,esc_url,json_encode,wp_kses,wp_kses_post}"),
		sanitiser(XSS|NeedsText, "{strip_tags,sanitize_text_field,sanitize_textarea_field}"),
		sanitiser(SlowMatch, "preg_quote"),
		sanitiser(SQL, "pg_escape_literal", "*.{quote,prepare}"),
		sanitiser(SQL|NeedsQuotes,
			"{mysql_real_escape_string,mysqli_real_escape_string,pg_escape_string,addslashes,esc_sql}",
			"*.real_escape_string"),
		sanitiser(Command, "{escapeshellarg,escapeshellcmd}"),
		sanitiser(Path, "basename"),
		sanitiser(LDAP, "ldap_escape"),
		decoder(Syntax, "{urldecode,rawurldecode,html_entity_decode,htmlspecialchars_decode,base64_decode}"),
		decoder(SQL, "{stripslashes,wp_unslash}"),
		resolver("realpath"),
		plain(View, "{trim,ltrim,rtrim,strtolower,strtoupper,strval,parse_url}"),
		plain(Carrier,
			"{substr,str_ireplace,explode,json_decode,base64_encode,ucfirst,ucwords,nl2br,mb_substr,strtr,str_pad}",
			"{mb_strtolower,mb_strtoupper,mb_convert_encoding,utf8_encode,utf8_decode,wordwrap}",
			"{array_merge,array_values,array_keys,array_map,array_filter,storage_path,public_path,base_path}"),
		plain(Lookup, "*.{where,find,findOrFail,first}"),
		validator(Flows, "0", "{is_numeric,is_int,ctype_digit,ctype_alnum,ctype_alpha,ctype_xdigit}"),
		validator(Flows, "0", "filter_var").when(isNumberFilter),
		plain(Exit, "{die,exit,abort,wp_die}"),
		operation(Format, "0 1+", "sprintf"),
		operation(Length, "0", "strlen"),
		operation(Add, "0 1+", "array_push"),
		operation(Map, "1 0", "array_map").when(not(present("2"))),
		operation(JoinText, "1 0", "{implode,join}"),
		operation(Contains, "0 1", "str_contains"),
		operation(Contains, "1 0", "{in_array,array_key_exists}"),
		operation(Position, "0 1", "strpos"),
		operation(StartsWith, "0 1", "str_starts_with"),
		operation(Replace, "2 0 1", "str_replace"),
		operation(Replace, "2 0 1", "preg_replace").delimited(),
		operation(Match, "0 1", "preg_match").delimited(),
	}
}

func phpSettings() []Row {
	return []Row{
		setting(WeakHash, "{md5,sha1}").doubt(protectsNothing()),
		setting(WeakHash, "hash").when(weakHash("0").spelled("md5", "sha1")).doubt(protectsNothing()),
		setting(WeakCipher, "openssl_encrypt").when(weakCipher("1")),
		setting(WeakCipher, "mcrypt_encrypt"),
		setting(WeakRandom, "{rand,mt_rand,uniqid}").doubt(protectsNothing()),
		setting(Certificate, "curl_setopt").when(has("1", "curlopt_ssl_verify"), off("2")).doubt(conditional()),
		setting(Certificate, "*.{verify,verify_peer}=").when(off("0").spelled("false")).doubt(conditional()),
		setting(Certificate, "*.withoutVerifying"),
		setting(Cookie, "setcookie").when(off("5 secure")),
		setting(Debug, "ini_set").when(is("0", "display_errors"), is("1", "1", "on", "true")).doubt(conditional()),
	}
}
