package catalog

import (
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// These languages have their well-known dangerous calls, and only the plainest sources.

var ruby = knowledge{
	family: syntax.Ruby,
	inputs: []string{"params["},
	dangers: []string{
		"system", "exec", "popen", "Open3", "%x(", "%x{", "= `", "  `", "(`#", "SELECT ", ".where(\"", "eval", "Marshal", "YAML", "Digest::", "VERIFY_NONE", "forgery", "verify_authenticity_token", "JWT", "Cipher",
	},
	rows: func() []Row {
		return []Row{
			sources("{params,cookies}"),
			sink(Command, "0", "{system,exec,spawn,`} {Kernel,IO,Open3}.{system,exec,popen,popen3,capture2,capture2e,capture3}").when(not(either(present("1"), givenCollection))),
			sink(Code, "0", "{eval,instance_eval} *.instance_eval"),
			sink(Code, "receiver", "*.constantize").doubt(always),
			sink(SQL, "0", "*.{find_by_sql,execute,exec_query,select_all,query}").when(isSQL("0")),
			sink(SQL, "0", "{where,*.where,*.having}").when(givenClause),
			sink(Deserialisation, "0", "Marshal.{load,restore} YAML.unsafe_load"),
			sink(Path, "0", "File.{read,open,write,delete,readlines} send_file"),
			sink(Redirect, "0", "redirect_to"),
			sink(XSS, "0", "raw"),
			sink(XSS, "receiver", "*.html_safe"),
			sink(Template, "0", "ERB.new"),
			sanitiser(Flows, "*.{to_i,to_f,shellescape} {Integer,Float} Shellwords.escape File.basename"),
			plain(Lookup, "*.{find,find_by,where,new}"),
			plain(Carrier, "File.join Base64.*"),
			setting(WeakHash, "Digest.{MD5,SHA1}.{hexdigest,digest,new}").doubt(harmlessUse),
			setting(WeakCipher, "OpenSSL.Cipher.new").when(weakCipher("0")),
			setting(Certificate, "*.verify_mode=").when(has("0", "verify_none")).doubt(conditional),
			setting(JWT, "JWT.decode").when(off("2")),
			setting(CSRF, "skip_before_action").when(spells("verify_authenticity_token")),
			setting(CSRF, "skip_forgery_protection"),
		}
	},
}

var csharp = knowledge{
	family: syntax.CSharp,
	inputs: []string{"Request.", "[From", "[Http"},
	dangers: []string{
		"SqlCommand", "CommandText", "SqlRaw", "Process.Start", "Formatter", "TypeNameHandling", "MD5", "SHA1", "DES", "RC2", "CipherMode", "new Random", "ValidationCallback",
	},
	rows: func() []Row {
		return []Row{
			textSource("Request.{Query,QueryString,Form,Params,Cookies,Headers}"),
			sink(SQL, "0", "{SqlCommand,SqliteCommand,MySqlCommand,NpgsqlCommand,OleDbCommand,SqlDataAdapter} *.{FromSqlRaw,ExecuteSqlRaw,ExecuteSqlRawAsync} *.CommandText="),
			sink(Command, "argv", "Process.Start"),
			sink(Deserialisation, "0", "{BinaryFormatter,SoapFormatter,LosFormatter,NetDataContractSerializer}().Deserialize"),
			sink(Path, "0", "File.{ReadAllText,ReadAllBytes,WriteAllText,WriteAllBytes,Open,OpenRead,Delete} {FileStream,PhysicalFile}"),
			sink(Redirect, "0", "Redirect Response.Redirect"),
			sink(XSS, "0", "{Html.Raw,Response.Write,HtmlString}"),
			sanitiser(Flows, "{int,long,Guid}.Parse Convert.{ToInt32,ToInt64} Path.GetFileName *.HtmlEncode"),
			validator(URL, "0", "*.IsLocalUrl"),
			plain(View, "Path.{Combine,GetFullPath}"),
			plain(Formatter, "{String,string}.Format"),
			setting(WeakHash, "{MD5,SHA1}.{Create,HashData} {MD5CryptoServiceProvider,SHA1Managed}").doubt(harmlessUse),
			setting(WeakCipher, "{DES,TripleDES,RC2}.Create {DESCryptoServiceProvider,TripleDESCryptoServiceProvider}"),
			setting(WeakCipher, "*.Mode=").when(has("0", "ciphermode.ecb")),
			setting(WeakRandom, "Random").doubt(harmlessUse),
			setting(Certificate, "{*.,}{ServerCertificateValidationCallback,ServerCertificateCustomValidationCallback}=").when(spells("=>true returntrue; dangerousacceptany")).doubt(conditional),
		}
	},
}

var rust = knowledge{
	family:  syntax.Rust,
	dangers: []string{`"-c"`, "SELECT ", "INSERT INTO", "DELETE FROM", "danger_accept_invalid", "md5::", "Md5::", "Sha1::", "insecure_disable_signature", "SslVerifyMode::NONE"},
	rows: func() []Row {
		return []Row{
			sink(Command, "0", "*Command.new().arg().arg").when(spells(`.arg("-c").arg(`)),
			sink(SQL, "0", "sqlx.{query,query_as} diesel.sql_query *.{execute,query,prepare,query_row}").when(isSQL("0")),
			plain(Formatter, "format!"),
			plain(View, "*.{as_str,to_string,to_owned}"),
			setting(WeakHash, "md5.compute {*.,}{Md5,Sha1}.{new,digest}").doubt(harmlessUse),
			setting(Certificate, "*.{danger_accept_invalid_certs,danger_accept_invalid_hostnames}").when(on("0")).doubt(conditional),
			setting(Certificate, "*.set_verify").when(has("0", "sslverifymode.none")).doubt(conditional),
			setting(JWT, "*.insecure_disable_signature_validation"),
		}
	},
}

var cFamily = knowledge{
	family:  syntax.C,
	dangers: []string{"system(", "popen(", "gets(", "strcpy(", "strcat(", "sprintf(", "scanf(", "MD5", "SHA1", "EVP_des", "EVP_rc4", "DES_", "SSL_VERIFY_NONE", "CURLOPT_SSL_VERIFY"},
	rows: func() []Row {
		isLiteral := func(s Site) bool { return s.Fact("1").Constant }
		return []Row{
			sink(Command, "0", "{,std.}{system,popen}"),
			plain(View, "*.c_str"),
			setting(Overflow, "{,std.}gets"),
			setting(Overflow, "{,std.}scanf").when(has("0", "%s")),
			setting(Overflow, "{,std.}{strcpy,strcat}").when(not(isLiteral)).doubt(always),
			setting(Overflow, "{,std.}{sprintf,vsprintf}").when(has("1", "%s")).doubt(always),
			setting(WeakHash, "{MD5,MD5_Init,SHA1,SHA1_Init}").doubt(harmlessUse),
			setting(WeakCipher, "{EVP_des_ecb,EVP_des_cbc,EVP_rc4,DES_ecb_encrypt}"),
			setting(Certificate, "{SSL_CTX_set_verify,SSL_set_verify}").when(has("1", "ssl_verify_none")).doubt(conditional),
			setting(Certificate, "curl_easy_setopt").when(both(has("1", "curlopt_ssl_verify"), is("2", "0 0l false"))).doubt(conditional),
		}
	},
}

var shell = knowledge{
	family:  syntax.Shell,
	dangers: []string{"eval ", "curl ", "wget "},
	rows: func() []Row {
		hasOption := func(options string) condition {
			return func(s Site) bool {
				for argument := range s.Node.All(ast.AsArgument) {
					if oneOf(argument.Text(), options) {
						return true
					}
				}
				return false
			}
		}
		isPipedToShell := func(s Site) bool {
			next := s.Node.Next
			return next.Text() == "|" && (oneOf(next.Next.Name(), "sh bash") || next.Next.Name() == "sudo" && oneOf(next.Next.Argument(0).Text(), "sh bash"))
		}
		return []Row{
			sink(Code, "0+", "eval").doubt(always),
			setting(Certificate, "curl").when(hasOption("-k --insecure -sk -ks -skL -kL")).doubt(spells("localhost 127.0.0.1")),
			setting(Certificate, "wget").when(hasOption("--no-check-certificate")),
			setting(RemoteScript, "{curl,wget}").when(isPipedToShell).doubt(not(spells("http://"))),
		}
	},
}
