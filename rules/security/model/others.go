package model

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/ir/lower"
)

// These languages have their well-known dangerous calls, and no sources.

func cRows() []Row {
	return []Row{
		sink(Command, "0", "{,std.}{system,popen}"),
		plain(View, "*.c_str"),
		setting(Overflow, "{,std.}gets"),
		setting(Overflow, "{,std.}scanf").when(has("0", "%s")),
		setting(Overflow, "{,std.}{strcpy,strcat}").when(not(constant("1"))).doubt(always()),
		setting(Overflow, "{,std.}{sprintf,vsprintf}").when(has("1", "%s")).doubt(always()),
		setting(WeakHash, "{MD5,MD5_Init,SHA1,SHA1_Init}").doubt(protectsNothing()),
		setting(WeakCipher, "{EVP_des_ecb,EVP_des_cbc,EVP_rc4,DES_ecb_encrypt}"),
		setting(Certificate, "{SSL_CTX_set_verify,SSL_set_verify}").when(has("1", "ssl_verify_none")).
			doubt(conditional()),
		setting(Certificate, "curl_easy_setopt").when(has("1", "curlopt_ssl_verify"), off("2")).doubt(conditional()),
	}
}

func shellRows() []Row {
	hasOption := func(options ...string) Condition {
		return where(func(s *Site) bool {
			return slices.ContainsFunc(s.Node.Arguments(), func(word *ir.Node) bool {
				return slices.Contains(options, word.Constant())
			})
		})
	}
	isRun := text(lower.ReaderKeyword, func(program string) bool { return IsShell(program) || program == "eval" })
	return []Row{
		sink(Code, "0+", "eval").doubt(always()),
		setting(Certificate, "curl").when(hasOption("-k", "--insecure", "-sk", "-ks", "-skL", "-kL")).
			doubt(within("localhost", "127.0.0.1")),
		setting(Certificate, "wget").when(hasOption("--no-check-certificate")),
		setting(RemoteScript, "{curl,wget}").when(isRun).doubt(not(within("http://"))),
	}
}
