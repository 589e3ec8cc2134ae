package catalog

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
)

var golang = knowledge{
	family: syntax.Go,
	rows:   func() []Row { return slices.Concat(goInputs(), goSinks(), goValues(), goSettings()) },
	inputs: []string{"http.ResponseWriter", "FormValue(", "PathValue(", "URL.Query()", "gin.Context", "echo.Context", "fiber.Ctx", "chi.URLParam", "mux.Vars"},
	dangers: []string{
		"SELECT ", "INSERT INTO", "UPDATE ", "DELETE FROM", "select * from", `"-c"`, `"/c"`, `"/C"`, "template.HTML(", `"crypto/md5"`, `"crypto/sha1"`, `"crypto/des"`, `"crypto/rc4"`, `"math/rand`,
		"([]byte(passw", "InsecureSkipVerify", "ParseUnverified", "UnsafeAllowNone", "http.Cookie{", "AllowCredentials",
	},
}

func goInputs() []Row {
	return []Row{
		rename(Request, "net/http.Request() @context.Request @request()"),
		rename("@context", "github.com/{gin-gonic/gin,labstack/echo*}.Context() github.com/gofiber/fiber*.Ctx()"),
		rename("@response", "net/http.ResponseWriter() @context.Writer"),
		rename(Builder, "{strings.Builder,bytes.Buffer}()"),
		rename("@statement", "*.{Prepare,PrepareContext,Preparex,PrepareNamed}() {database/sql,*sqlx}.Stmt()"),
		rename("@http", "net/http.Client() net/http.DefaultClient"),
		textSource("@request.{FormValue,PostFormValue,PathValue,FormFile,Cookie,Cookies,Referer,UserAgent}() @request.{Form,PostForm,MultipartForm} @request.URL.Query() " +
			"@context.{Query,DefaultQuery,GetQuery,QueryArray,QueryParam,QueryParams,Param,Params,PostForm,DefaultPostForm,FormValue,FormFile,GetHeader,Cookie,Cookies,GetRawData,Body," +
			"Bind,BindJSON,BindQuery,ShouldBind,ShouldBindJSON,ShouldBindQuery,ShouldBindUri,BodyParser}() github.com/go-chi/chi*.URLParam() github.com/gorilla/mux.Vars()"),
		textSource("@request.{Header,Body} @request.URL.RawQuery").mentions("ResponseWriter gin. echo."),
		ownAddress("@request.RequestURI @request.URL.Path").mentions("ResponseWriter gin. echo."),
	}
}

func goSinks() []Row {
	const databases = "{database/sql*,*sqlx*,*gorm*,*pgx*,~*db,~tx,~conn,~pool}"
	isPrepared := either(has("receiver", "@statement"), func(s Site) bool { return strings.HasSuffix(strings.ToLower(s.Node.Receiver().Name()), "stmt") })
	return []Row{
		sink(SQL, "0", databases+".{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare,Raw}").when(not(either(has("0", "ctx context"), isPrepared))),
		sink(SQL, "1", "*.{QueryContext,QueryRowContext,ExecContext,PrepareContext}").when(not(isPrepared)),
		sink(SQL, "0", "*.{Query,QueryRow,Exec,Prepare,Raw}").when(isSQL("0")),
		sink(SQL, "1", "*.{Query,QueryRow,Exec,Get,Select}").when(isSQL("1")),
		sink(SQL, "0", "*.{Where,Or,Having}").when(givenClause),
		sink(SQL, "0", "*.Order").mentions("gorm"),
		sink(NoSQL, "0", "*.$where=").runsAsCode(),
		sink(Command, "argv", "os/exec.{Command,CommandContext} syscall.Exec os.StartProcess"),
		sink(Code, "0", "*{goja,otto}*.{RunString,Run}"),
		sink(Template, "0", "{text,html}/template.New()*.Parse"),
		sink(Path, "0", "{os,io/ioutil}.{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll} @context.{File,FileAttachment,Attachment,SendFile}"),
		sink(Path, "1", "@context.SaveUploadedFile os.Rename"),
		sink(Path, "2", "net/http.ServeFile").when(not(spells(".url.path"))),
		sink(XSS, "0", "html/template.{HTML,JS,HTMLAttr}").hatch(),
		sink(XSS, "0", "@response.{Write,WriteString}").when(sendsPage).doubt(not(has("0", "<"))),
		sink(XSS, "1+", "fmt.{Fprintf,Fprint,Fprintln} io.WriteString").when(both(has("0", "@response"), sendsPage)).doubt(not(has("1", "<"))),
		sink(XSS, "1", "@context.HTML").mentions("labstack"),
		sink(XSS, "2", "@context.{Data,Blob}").when(has("1", "html")),
		sink(SSRF, "0", "{net/http,@http}.{Get,Post,PostForm,Head}"),
		sink(SSRF, "1", "net/http.NewRequest"),
		sink(SSRF, "2", "net/http.NewRequestWithContext"),
		sink(Redirect, "2", "net/http.Redirect"),
		sink(Redirect, "0+", "@context.Redirect"),
		sink(Redirect, "1", "@response.Header().Set @context.Header").when(is("0", "location")),
		sink(LDAP, "6", "*ldap*.NewSearchRequest"),
		sink(XPath, "1", "*{xmlquery,htmlquery}.{Find,FindOne,Query,QueryAll}"),
	}
}

func goValues() []Row {
	return []Row{
		sanitiser(Flows, "strconv.{Atoi,Itoa,ParseInt,ParseUint,ParseFloat,ParseBool,FormatInt} {len,cap,int,int64,uint,uint64,float64} *uuid.{Parse,MustParse} net.ParseIP time.* encoding/hex.EncodeToString"),
		sanitiser(Flows&^Trust, "net/url.{QueryEscape,PathEscape} *.Encode"),
		sanitiser(XSS, "html.EscapeString {html,text}/template.{HTMLEscapeString,JSEscapeString} encoding/json.{Marshal,MarshalIndent}"),
		sanitiser(SQL, "*.{QuoteIdentifier,QuoteLiteral}"),
		sanitiser(LDAP, "*ldap*.EscapeFilter"),
		sanitiser(Path, "{path,path/filepath}.{Base,Ext} *.SecureJoin"),
		sanitiser(Path, "{path,path/filepath}.Clean").when(spells(`clean("/"+`)),
		part(Path, "{@request,@context}.FormFile()*.Filename"), // the library keeps only the base name
		part(URL, "net/url.{URL,Parse}().{Path,RawQuery,Fragment}="),
		decoder(Flows, "net/url.{QueryUnescape,PathUnescape}"),
		plain(View, "string {path,path/filepath}.{Join,Clean,Abs,Rel,EvalSymlinks} net/url.{Parse,ParseRequestURI} strings.{ToLower,ToUpper,TrimSpace}"),
		plain(Carrier, "{strings,bytes,encoding/base64*,path,path/filepath}.* fmt.{Sprint,Sprintln} {io,io/ioutil}.ReadAll encoding/{json,xml}.{Unmarshal,NewDecoder}"),
		plain(Formatter, "fmt.Sprintf"),
		plain(Container, "make"),
		validator(Path, "0", "path/filepath.IsLocal io/fs.ValidPath"),
		plain(Exit, "panic os.Exit log.{Fatal,Fatalf,Fatalln,Panic,Panicf}"),
	}
}

func goSettings() []Row {
	return []Row{
		setting(WeakHash, "crypto/{md5,sha1}.{New,Sum}").doubt(harmlessUse),
		setting(WeakHash, "crypto/{sha256,sha512}.{Sum256,Sum512}").when(hashesPassword),
		setting(WeakCipher, "crypto/{des,rc4}.{NewCipher,NewTripleDESCipher}"),
		setting(WeakRandom, "math/rand{,/v2}.{Int,Intn,IntN,Int31,Int31n,Int63,Int63n,Int64,Uint32,Uint64,Read}").doubt(harmlessUse),
		setting(Certificate, "*.InsecureSkipVerify=").when(on("0")).doubt(either(conditional, near("verifypeercertificate verifyconnection"))),
		setting(JWT, "*.ParseUnverified"),
		setting(JWT, "*.SignedString").when(has("0", "unsafeallownone")),
		setting(Cookie, "net/http.Cookie().{Secure,HttpOnly}=").when(off("0")),
		setting(CORS, "*.AllowCredentials=").when(both(on("0"), near(`origins:[]string{"*"} allowallorigins:true allowallorigins=true`))),
	}
}
