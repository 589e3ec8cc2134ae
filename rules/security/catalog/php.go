package catalog

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

var php = knowledge{
	family: syntax.PHP,
	rows:   func() []Row { return slices.Concat(phpInputs(), phpSinks(), phpValues(), phpSettings()) },
	inputs: []string{"$_GET", "$_POST", "$_REQUEST", "$_COOKIE", "$_FILES", "$_SERVER", "php://input", "filter_input", "Request", "request(", "Controller", "Input::"},
	dangers: []string{
		"query(", "DB::", "Raw(", "exec(", "system(", "passthru", "popen", "proc_open", "eval(", "unserialize", "md5(", "sha1(", "hash(", "rand(", "uniqid",
		"openssl_encrypt", "mcrypt_", "CURLOPT_SSL", "'verify", "withoutVerifying", "setcookie", "display_errors",
	},
}

func phpInputs() []Row {
	return []Row{
		rename(Request, "{Request,FormRequest,ServerRequestInterface}() App.Http.Requests*.*() request() ~$request"),
		rename("@session", "$_SESSION"),
		sources("{$_GET,$_POST,$_REQUEST,$_COOKIE} {@request,Request,Input}.{input,get,query,post,all,only,except,cookie,header,json,string,getContent,getQueryParams,getParsedBody}() " +
			"@request.{query,request,cookies,headers}"),
		sources("@request.*").when(func(s Site) bool {
			return s.Node.Is(ast.Member) && s.Node.Role != ast.AsCallee && !oneOf(s.Node.Name(), "attributes server")
		}),
		textSource("$_SERVER.{QUERY_STRING,REQUEST_URI,PHP_SELF,PATH_INFO,HTTP_REFERER,HTTP_USER_AGENT,HTTP_X_FORWARDED_FOR} $_FILES.*.name *.getClientOriginalName()"),
		textSource("filter_input()").when(not(has("2", "_int _float _bool special_chars"))),
		textSource("file_get_contents()").when(is("0", "php://input")),
		sources("request()").when(present("0")),
	}
}

func phpSinks() []Row {
	return []Row{
		sink(SQL, "0", "{mysql_query,sqlite_query} {PDO(),mysqli(),SQLite3(),~$*db*,~db,~$pdo,~pdo,~$*conn*,~conn*,~$mysqli,~$link}.{query,exec,prepare,multi_query,get_results,get_var,get_row} "+
			"DB.{select,insert,update,delete,statement,unprepared,raw} *.{whereRaw,orWhereRaw,selectRaw,orderByRaw,havingRaw,groupByRaw}"),
		sink(SQL, "0", "*.{query,exec,prepare,execute,executeQuery,createQuery}").when(isSQL("0")),
		sink(SQL, "0+", "{mysqli_query,mysqli_multi_query,mysqli_prepare,pg_query,sqlsrv_query,oci_parse}"),
		sink(Command, "0", "{exec,system,shell_exec,passthru,popen,proc_open,`} Process.fromShellCommandline"),
		sink(Code, "0", "{eval,create_function}"),
		sink(Template, "0", "*.createTemplate Blade.render"),
		sink(Path, "0", "{include,include_once,require,require_once,fopen,file,file_get_contents,file_put_contents,readfile,unlink,rmdir,mkdir,scandir,highlight_file} response().{download,file}"),
		sink(Path, "1", "{move_uploaded_file,copy,rename}"),
		sink(XSS, "0+", "{echo,print,printf,die,exit} {<?=} response").when(sendsPage),
		sink(SSRF, "0", "{curl_init,fsockopen} {Http,Http.*,GuzzleHttp.Client()}.{get,post,put,delete}"),
		sink(SSRF, "2", "curl_setopt").when(has("1", "curlopt_url")),
		sink(Redirect, "0", "header").when(has("0", "location:")),
		sink(Redirect, "0", "{redirect,wp_redirect} {redirect(),Redirect}.{to,away}"),
		sink(Deserialisation, "0", "unserialize").when(not(present("allowed_classes"))),
		sink(XXE, "0", "simplexml_load_string *.loadXML").when(spells("libxml_noent")),
		sink(LDAP, "2", "{ldap_search,ldap_list,ldap_read}"),
		sink(XPath, "0", "*.xpath DOMXPath().{query,evaluate}"),
		sink(Trust, "0 key", "@session.*=").doubt(isOrdinaryState),
	}
}

func phpValues() []Row {
	return []Row{
		sanitiser(Flows, "{intval,floatval,boolval,abs,count,strlen,md5,sha1,hash,password_hash,crc32,bin2hex,date,number_format,isset,empty,view,route,absint} @request.{integer,boolean,float}"),
		sanitiser(Flows, "filter_var").when(has("1", "_int _float _bool _ip")),
		sanitiser(Flows&^Trust, "{urlencode,rawurlencode,http_build_query}"),
		sanitiser(XSS, "{htmlspecialchars,htmlentities,strip_tags,e,esc_html,esc_attr,esc_url,json_encode}"),
		sanitiser(SQL, "pg_escape_literal *.{quote,prepare}"),
		sanitiser(SQL|NeedsQuotes, "{mysql_real_escape_string,mysqli_real_escape_string,pg_escape_string,addslashes,esc_sql} *.real_escape_string"),
		sanitiser(Command, "{escapeshellarg,escapeshellcmd}"),
		sanitiser(Path, "basename"),
		sanitiser(LDAP, "ldap_escape"),
		decoder(Flows, "{urldecode,rawurldecode,html_entity_decode,htmlspecialchars_decode,base64_decode}"),
		decoder(SQL, "stripslashes"),
		plain(View, "{trim,ltrim,rtrim,strtolower,strtoupper,strval,realpath,parse_url}"),
		plain(Carrier, "{substr,str_replace,str_ireplace,preg_replace,join,explode,json_decode,base64_encode,ucfirst,nl2br,array_merge,array_values,array_map,storage_path,public_path,base_path}"),
		plain(Formatter, "sprintf"),
		plain(Lookup, "*.{where,find,findOrFail,first}"),
		validator(Flows, "0", "{is_numeric,is_int,ctype_digit,ctype_alnum,ctype_alpha,ctype_xdigit}"),
		validator(Flows, "0", "filter_var").when(has("1", "_int _float _bool _ip")),
		plain(Exit, "{die,exit,abort,wp_die}"),
	}
}

func phpSettings() []Row {
	return []Row{
		setting(WeakHash, "{md5,sha1}").doubt(harmlessUse),
		setting(WeakHash, "hash").when(weakHash("0")).doubt(harmlessUse),
		setting(WeakCipher, "openssl_encrypt").when(weakCipher("1")),
		setting(WeakCipher, "mcrypt_encrypt"),
		setting(WeakRandom, "{rand,mt_rand,uniqid}").doubt(harmlessUse),
		setting(Certificate, "curl_setopt").when(both(has("1", "curlopt_ssl_verify"), off("2"))).doubt(conditional),
		setting(Certificate, "*.{verify,verify_peer}=").when(off("0")).doubt(conditional),
		setting(Certificate, "*.withoutVerifying"),
		setting(Cookie, "setcookie").when(off("5 secure")),
		setting(Debug, "ini_set").when(both(is("0", "display_errors"), is("1", "1 on true"))).doubt(conditional),
	}
}
