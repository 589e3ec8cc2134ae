package model

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
)

func scriptValues() []Row {
	return []Row{
		sanitiser(Flows,
			"{parseInt,parseFloat,Number,Boolean,BigInt,Date}", "{Number,Math}.*", "*.ObjectId",
			"{mysql*,sqlstring,~connection,~pool,~db}.{escape,escapeId,format}",
			"zod*.{number,boolean,enum,uuid}()*.parse"),
		sanitiser(Syntax, "encodeURIComponent", "querystring.{escape,stringify}"),
		sanitiser(XSS,
			"{encodeURI,escape,escape-html,xss,sanitize-html}", "{dompurify,isomorphic-dompurify,DOMPurify}.sanitize",
			"{he,lodash,validator,_}.{escape,encode}"),
		sanitiser(Code|Structure, "JSON.stringify"),
		sanitiser(Command, "shell-quote.quote", "shell-escape"),
		sanitiser(Path, "path.{basename,extname}", "sanitize-filename"),
		sanitiser(Structure, "String", "*.toString", "mongo-sanitize"),
		// The server chooses these.
		part(Flows, "@request.{file,files*}.{path,filename,destination,size,tempFilePath,filepath}"),
		part(URL, "URL().{pathname,search,hash}="),
		decoder(Structure, "JSON.parse"),
		decoder(Syntax&^Structure, "{decodeURIComponent,decodeURI,unescape,atob}"),
		resolver("path.{join,resolve,normalize,relative}", "fs.realpathSync"),
		plain(View, "{String,URL}", "url.{parse,URL}"),
		plain(Carrier,
			"{URLSearchParams,btoa,structuredClone}", "{Buffer,Object,Array,Promise}.*", "{querystring,qs}.parse",
			"path.*",
			"{lodash,_}.{trim,get,first,last,toLower,assign,defaults,extend,merge,clone,cloneDeep,pick,omit}",
			"{extend,xtend,object-assign,deepmerge,defu}", "{$,jQuery}.extend"),
		plain(Container, "{Map,Set,Array}"),
		plain(Lookup, "*.{find,update,insertOne}").when(collection("0")),
		validator(Flows, "0",
			"Number.{isInteger,isFinite,isSafeInteger}",
			"validator.{isInt,isNumeric,isUUID,isAlphanumeric,isIP,isMongoId}"),
		plain(Forwarder, "{,react.,React.}useMemo"),
		plain(Exit, "process.exit", "@context.throw", "next/navigation.notFound"),
		operation(Format, "0 1+", "util.format"),
		operation(Keys, "0", "Object.keys"),
		operation(Compile, "0", "RegExp"),
		operation(Replace, "receiver 0 1", "*.split").when(named("0", Pattern)),
		operation(Schema, "receiver 0", "zod*.{parse,parseAsync}"),
	}
}

// isPublishedSecret holds for a variable that a bundler copies into the page, and whose name says that it is secret.
func isPublishedSecret() Condition {
	return where(func(s *Site) bool { return s.Node.Is(ir.Member) && isPublished(s.Node.LastName()) }).
		spelled(publishedShape)
}

func isPublished(variable string) bool {
	for _, prefix := range []string{"NEXT_PUBLIC_", "VITE_", "REACT_APP_", "NUXT_PUBLIC_", "EXPO_PUBLIC_"} {
		if rest, found := strings.CutPrefix(variable, prefix); found {
			return words.Has(rest, "secret", "password", "private", "role") && IsCredential("a_"+rest)
		}
	}
	return false
}

func scriptSettings() []Row {
	return []Row{
		setting(WeakHash, "crypto.createHash").when(weakHash("0")).doubt(protectsNothing()),
		setting(WeakHash, "crypto.createHash().update").when(hashesPassword(), within("sha256", "sha512")),
		setting(WeakHash, "md5", "{crypto-js,CryptoJS}.{MD5,SHA1}").doubt(protectsNothing()),
		setting(WeakCipher, "crypto.{createCipheriv,createCipher}").when(weakCipher("0")),
		setting(WeakCipher, "{crypto-js,CryptoJS}.{DES,TripleDES,RC4}.encrypt"),
		setting(WeakRandom, "Math.random").doubt(protectsNothing()),
		setting(Certificate, "*.{rejectUnauthorized,strictSSL}=", "process.env.NODE_TLS_REJECT_UNAUTHORIZED=").
			when(off("0")).doubt(conditional()),
		setting(JWT, "jsonwebtoken.decode").when(not(inFile("verify"))).doubt(not(input("0"))),
		constantKey("jsonwebtoken.sign"),
		setting(ConstantKey, "{express-session,cookie-session}.secret=").when(isWritten(0), isPhrase("0")),
		setting(JWT, "jsonwebtoken.verify").when(allowsNone()),
		setting(Cookie, "{*.cookie*,cookie-session,*.setCookie}.secure=").when(off("0")),
		setting(Cookie, "{*.cookie*,cookie-session,*.setCookie}.httpOnly=").when(off("0")).doubt(not(signsIn())),
		setting(CSRF, "*.{csrf,csrfPrevention}=").when(off("0")),
		setting(CORS, "{cors,@koa/cors}", "*.{enableCors,register}").
			when(on("credentials").spelled("credentials"), is("origin", "*", "true")),
		setting(Escaping, "*.autoescape=").when(off("0")),
		setting(Escaping, "handlebars.compile.noEscape=").when(on("0")),
		setting(PublicSecret, Environment).when(isPublishedSecret()),
	}
}
