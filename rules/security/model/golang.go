package model

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// isRemoteCall holds for the message that a generated gRPC or Connect server passes to a method.
func isRemoteCall() Condition {
	return where(func(s *Site) bool {
		f, t := s.Function, s.Parameter.Type
		return f.Class != nil && f.Public && f.Fails && len(f.Parameters) == 2 && f.Parameters[0].Type.Has("Context") &&
			t != nil && t.Name.Is(ir.Member) && strings.HasSuffix(t.Words[len(t.Words)-1], "Request") &&
			ContainsAny(t.Name.At(0).LastName(), "pb", "proto", "connect", "v1")
	}).spelled(remoteCallShape)
}

func goSources() []Row {
	servesRequests := either(uses("gin", "echo", "chi", "mux"), where(func(s *Site) bool {
		return takes(s.Function, "ResponseWriter") || takes(s.Function, "Request") && !s.Function.Result.Has("Response")
	}))
	isOnOwnContext := where(func(s *Site) bool {
		object := s.Node.Receiver()
		return object.Is(ir.Load) && (object.LastName() == "c" || object.LastName() == "ctx") &&
			object.Variable.Root().Type != nil && s.Node.Argument(0).Is(ir.Text) &&
			strings.HasSuffix(object.Variable.Root().Type.Name.LastName(), "Context")
	}).spelled(contextCallShape)
	// Beego's controllers read the request by methods of their own.
	isOnReceiver := where(func(s *Site) bool {
		object := s.Node
		for object.Is(ir.Call, ir.Member) {
			object = object.At(0)
		}
		isOfSetting := !s.Node.Receiver().Is(ir.Self) && strings.HasPrefix(s.Node.LastName(), "GetString")
		return object.Is(ir.Self) && !isOfSetting
	})
	isFromQueue := where(func(s *Site) bool {
		return words.Has(s.Parameter.Type.Name.At(0).LastName(), "nats", "kafka", "pubsub", "amqp")
	})
	return []Row{
		textSource("#parameter.*").when(at(1), isRemoteCall()),
		// gqlgen names the types of its resolvers so.
		textSource("#parameter.*").when(not(at(0)), isPublic(),
			inClass("queryResolver", "mutationResolver").spelled("queryresolver", "mutationresolver")),
		sourceOf(Message, "#typed.{SQSEvent,SNSEvent,ConsumerMessage}"),
		sourceOf(Message, "#typed.{Msg,Message,Delivery}").
			when(isFromQueue.spelled("nats", "kafka", "pubsub", "amqp")),
		sourceOf(Tool, "#typed.CallToolRequest"),
		textSource("#typed.{APIGatewayProxyRequest,APIGatewayV2HTTPRequest}"),
		rename(TheRequest, "net/http.Request()", "@context.Request", "@context.Request()"),
		rename(TheContext,
			"github.com/gin-gonic/gin.Context()", "github.com/labstack/echo*.Context()",
			"github.com/gofiber/fiber*.Ctx()", "github.com/kataras/iris*.Context()",
			"github.com/valyala/fasthttp.RequestCtx()", "github.com/emicklei/go-restful*.Request()"),
		rename("@response", "net/http.ResponseWriter()", "@context.Writer", "@context.Response()", "@response.Writer"),
		rename(Builder, "{strings.Builder,bytes.Buffer}()"),
		rename("@statement", "*.{Prepare,PrepareContext,Preparex,PrepareNamed}()", "{database/sql,*sqlx}.Stmt()"),
		rename("@http", "net/http.Client()", "net/http.DefaultClient"),
		rename("@signature", "crypto/hmac.New()"),
		textSource(
			"@request.{FormValue,PostFormValue,PathValue,FormFile,Cookie,Cookies,Referer,UserAgent,BasicAuth}()",
			"@request.{Form,PostForm,MultipartForm}", "@request.URL.Query()"),
		textSource(
			"@context.{Query,DefaultQuery,GetQuery,QueryArray,QueryParam,QueryParams,Param,Params}()",
			"@context.{PostForm,DefaultPostForm,FormValue,FormFile,GetHeader,Cookie,Cookies,GetRawData,Body}()",
			"@context.{Bind,BindJSON,BindQuery,ShouldBind,ShouldBindJSON,ShouldBindQuery,ShouldBindUri,BodyParser}()"),
		textSource("@context.{URLParam,PathParameter,QueryParameter,QueryArgs,PostArgs,UserValue}()"),
		// A project's own context mostly embeds that of a framework, whose methods it then has.
		textSource("*.{Query,QueryParam,QueryTrim,FormValue,PostForm}()").when(isOnOwnContext),
		textSource("*.{Param,Params}()").when(isOnOwnContext, has("0", "*")),
		textSource("*.{Param,Params}()").harmless(Path).when(isOnOwnContext),
		textSource("*.{GetString,GetStrings}()", "*.Input().Get()", "*.Ctx.Input.{Query,Param,Header}()").
			when(inClass("Controller").spelled(controllerShape), isOnReceiver),
		textSource("github.com/go-chi/chi*.URLParam()", "github.com/gorilla/mux.Vars()",
			"github.com/julienschmidt/httprouter.{Params,ParamsFromContext}().ByName()"),
		textSource("@request.{Header,Body}", "@request.URL.RawQuery").when(servesRequests),
		ownAddress("@request.RequestURI", "@request.URL.Path").when(servesRequests),
		textSource("github.com/gorilla/websocket*.{ReadMessage,ReadJSON}()"),
		entryName("archive/tar.{Header,NewReader().Next,Reader().Next}().{Name,Linkname}"),
		entryName("archive/zip.{Reader,ReadCloser,OpenReader,NewReader}().File",
			"archive/zip.{File,FileHeader}().Name", "archive/zip.File().FileHeader"),
		sourceOf(Reply, "*.CreateChatCompletion()"),
	}
}

// takes reports whether a function, or one around it, has a parameter of a type.
func takes(function *ir.Function, typeName string) bool {
	for ; function != nil; function = function.Parent {
		for _, parameter := range function.Parameters {
			if parameter.Type.Has(typeName) {
				return true
			}
		}
	}
	return false
}

func goSinks() []Row {
	const databases = "{database/sql*,*sqlx*,*gorm*,*pgx*,~*db,~tx,~conn,~pool}"
	isPrepared := either(has("receiver", "@statement"), where(func(s *Site) bool {
		return strings.HasSuffix(strings.ToLower(s.Node.Receiver().LastName()), "stmt")
	}))
	headers := []string{"@response.Header().{Set,Add}", "@context.Header"}
	servesOwnPath := where(func(s *Site) bool { return s.Fact("2").Name == "@request.URL.Path" })
	return []Row{
		sink(SQL, "0", databases+".{Query,QueryRow,Queryx,QueryRowx,Exec,MustExec,Prepare,Raw}").
			when(not(has("0", "ctx", "context")), not(isPrepared)).suspects(Trusting),
		sink(SQL, "1", "*.{QueryContext,QueryRowContext,ExecContext,PrepareContext}").when(not(isPrepared)),
		sink(SQL, "0", "*.{Query,QueryRow,Exec,Prepare,Raw}").when(isSQL("0")),
		sink(SQL, "1", "*.{Query,QueryRow,Exec,Get,Select}").when(isSQL("1")),
		sink(SQL, "0", "*.{Where,Or,And,Not,Having}").when(quotesValue()),
		sink(SQL, "0", "*.{Where,Or,And,Not,Having}").when(isClause()).suspects(Trusting),
		sink(SQL, "0", "*.Order").when(either(uses("gorm"), has("receiver", "db"))).suspects(Trusting),
		sink(SQL, "0", "*{gorm,xorm,squirrel}*.{Group,GroupBy,OrderBy,Joins,Table}").suspects(Trusting),
		sink(NoSQL, "0", "*.$where=").runsAsCode(),
		sink(Command, "argv", "os/exec.{Command,CommandContext}", "syscall.Exec", "os.StartProcess"),
		sink(Argument, "operands", "os/exec.{Command,CommandContext}"),
		sink(Code, "0", "*{goja,otto}*.{RunString,Run}").suspects(Trusting),
		sink(Template, "0", "{text,html}/template.New()*.Parse").suspects(Trusting),
		sink(Path, "0",
			"{os,io/ioutil}.{Open,OpenFile,Create,ReadFile,WriteFile,ReadDir,Remove,RemoveAll,Mkdir,MkdirAll}",
			"@context.{File,FileAttachment,Attachment,SendFile}"),
		sink(Path, "1", "@context.{SaveUploadedFile,SaveFile}", "os.Symlink"),
		sink(Path, "0 1", "os.{Rename,Link}"),
		sink(Path, "0", "~{fs,afs}.{Create,OpenFile,MkdirAll,WriteFile}").when(uses("archive/")),
		sink(Path, "2", "net/http.ServeFile").when(not(servesOwnPath)),
		sink(XSS, "0", "html/template.{HTML,JS,HTMLAttr}").suspects(Noted),
		freeText("0", buildsMarkup("0"), "html/template.HTML"),
		sink(XSS, "0", "@response.{Write,WriteString}").when(sendsPage()).doubt(not(isMarkup("0"))),
		sink(XSS, "1+", "fmt.{Fprintf,Fprint,Fprintln}", "io.WriteString").
			when(has("0", "@response"), sendsPage()).doubt(not(isMarkup("1"))),
		sink(XSS, "1", "@context.HTML").when(uses("labstack")),
		sink(XSS, "2", "@context.{Data,Blob}").when(has("1", "html")),
		sink(SSRF, "0", "{net/http,@http}.{Get,Post,PostForm,Head}"),
		sink(SSRF, "1", "net/http.NewRequest"),
		sink(SSRF, "0", "net/http/httputil.NewSingleHostReverseProxy"),
		sink(SSRF, "2", "net/http.NewRequestWithContext"),
		sink(Redirect, "2", "net/http.Redirect"),
		sink(Redirect, "0+", "@context.Redirect"),
		sink(Redirect, "1", headers...).when(setsHeader("0", "location")),
		contentType("1", headers...).when(setsHeader("0", "content-type"), showsInline()),
		allowedOrigin("1", headers...).when(is("0", "access-control-allow-origin"), allowsCredentials()),
		sink(LDAP, "6", "*ldap*.NewSearchRequest"),
		sink(XPath, "1", "*{xmlquery,htmlquery}.{Find,FindOne,Query,QueryAll}"),
	}
}

func goValues() []Row {
	return []Row{
		sanitiser(Flows,
			"strconv.{Atoi,Itoa,ParseInt,ParseUint,ParseFloat,ParseBool,FormatInt}",
			"{len,cap,int,int32,int64,uint,uint64,float64}", "*uuid.{Parse,MustParse}", "net.ParseIP", "time.*",
			"encoding/hex.EncodeToString"),
		sanitiser(Syntax, "net/url.{QueryEscape,PathEscape}", "*.Encode"),
		sanitiser(XSS,
			"html.EscapeString", "{html,text}/template.{HTMLEscapeString,JSEscapeString}",
			"encoding/json.{Marshal,MarshalIndent}"),
		sanitiser(SQL, "*.{QuoteIdentifier,QuoteLiteral}"),
		sanitiser(LDAP, "*ldap*.EscapeFilter"),
		sanitiser(Path, "{path,path/filepath}.{Base,Ext}", "*.SecureJoin"),
		// The library keeps only the base name.
		part(Path, "{@request,@context}.FormFile()*.Filename"),
		part(URL, "net/url.{URL,Parse}().{Path,RawQuery,Fragment}="),
		decoder(Syntax&^Structure, "net/url.{QueryUnescape,PathUnescape}"),
		operation(Rooted, "0", "{path,path/filepath}.Clean").when(text("0", func(text string) bool {
			return text == "/"+Hole
		})),
		resolver("{path,path/filepath}.{Join,Clean,Abs,Rel,EvalSymlinks}"),
		plain(View, "string", "net/url.{Parse,ParseRequestURI}", "strings.{ToLower,ToUpper,TrimSpace}"),
		plain(Carrier,
			"{strings,bytes,encoding/base64*,path,path/filepath}.*", "fmt.{Sprint,Sprintln}", "{io,io/ioutil}.ReadAll",
			"encoding/{json,xml}.{Unmarshal,NewDecoder}"),
		operation(Appended, "", "make"),
		validator(Path, "0", "path/filepath.IsLocal", "io/fs.ValidPath"),
		plain(Exit, "panic", "os.Exit", "log.{Fatal,Fatalf,Fatalln,Panic,Panicf}"),
		operation(Format, "0 1+", "fmt.Sprintf"),
		operation(WriteAs, "0 1 2+", "fmt.Fprintf").when(named("0", Builder)),
		operation(Length, "0", "len"),
		operation(Appended, "0 1+", "append"),
		operation(JoinText, "0 1", "strings.Join"),
		operation(Contains, "0 1", "{strings,slices}.Contains"),
		operation(StartsWith, "0 1", "strings.HasPrefix"),
		operation(Equals, "0 1", "{strings.EqualFold,bytes.Equal}"),
		operation(Differs, "0 1", "{strings,bytes}.Compare"),
		operation(Replace, "0 1 2", "strings.{Replace,ReplaceAll}"),
		operation(Compile, "0", "regexp.{MustCompile,Compile}"),
		operation(Match, "0 1", "regexp.MatchString"),
	}
}

func goSettings() []Row {
	return []Row{
		setting(WeakHash, "crypto/{md5,sha1}.{New,Sum}").doubt(protectsNothing()),
		setting(WeakHash, "crypto/{sha256,sha512}.{Sum256,Sum512}").when(hashesPassword()),
		setting(WeakCipher, "crypto/{des,rc4}.{NewCipher,NewTripleDESCipher}"),
		setting(WeakRandom,
			"math/rand.{Int,Intn,Int31,Int31n,Int63,Int63n,Uint32,Uint64,Read}",
			"math/rand/v2.{Int,IntN,Int64,Uint32,Uint64}",
		).when(always().spelled("math")).doubt(protectsNothing()),
		setting(Certificate, "*.InsecureSkipVerify=").when(on("0")).
			doubt(either(conditional(), inFunction("verifypeercertificate", "verifyconnection"))),
		setting(JWT, "*.ParseUnverified"),
		setting(JWT, "*.SignedString").when(has("0", "unsafeallownone")),
		setting(Cookie, "net/http.Cookie().{Secure,HttpOnly}=").when(off("0")),
		setting(CORS, "*.AllowCredentials=").when(on("0"), allowsAnyOrigin()),
	}
}
