package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// credentialRows hold for every language. They say where a credential must not go, and what is no proof of one.
func credentialRows() []Row {
	const (
		loggers  = "{~log,~logger,~logging,logging,console,log,slog,log/slog,Log,~$logger,~_logger}"
		statuses = "{BadRequest,Unauthorized,Forbidden,NotFound,InternalServerError}"
	)
	return []Row{
		setting(LoggedSecret,
			loggers+".{debug,info,warn,warning,error,log}",
			"*.{getLogger,get_logger}().{debug,info,warn,warning,error}",
			"{~log,~logger,log,slog,log/slog,~_logger}.{Print,Printf,Println,Debug,Debugf}",
			"{~log,~logger,log,slog,log/slog,~_logger}.{Info,Infof,Warn,Warnf,Error,Errorf}",
			"*.{LogDebug,LogInformation,LogWarning,LogError}",
		).when(givenCredential()),
		setting(LoggedSecret,
			"{flask,quart,bottle}.abort", "{fastapi,starlette}*.HTTPException", "abort",
			"django.http*.HttpResponse{BadRequest,Forbidden,NotFound,ServerError}",
			"@nestjs/common."+statuses+"Exception", "*.sendError", "ResponseStatusException",
			"{BadRequest,Unauthorized,Problem}", "net/http.Error",
		).when(givenCredential()),
		setting(LoggedSecret,
			"@response.{send,json}", "{flask,quart}.jsonify", "django*.JsonResponse",
			"{starlette,fastapi}*.JSONResponse",
		).when(givenCredential(), tellsOfFailure()),
		sink(FixedPassword, "0", Compared).when(isPhrase("1"), comparesCredential()).suspects(Trusting).doubt(always()),
		sink(Timing, "0 1", Compared).when(comparesWithOwnKey()).suspects(Trusting).doubt(always()),
		sink(ClaimedRole, "0", Compared).when(testsClaimedRole()).suspects(Trusting).doubt(always()),
	}
}

// constantKey is a setting for the key that a call signs with, in its second argument. If a variable holds the key, it
// stands on that, so that a key is reported once however often it is used.
func constantKey(patterns ...string) Row {
	places := func(s *Site) []*ir.Node {
		switch key := s.Node.Argument(1); {
		case key.Is(ir.Text):
			return []*ir.Node{s.Node}
		case key.Is(ir.Load) && key.Variable.Value().Is(ir.Text):
			return []*ir.Node{key.Variable.Value()}
		}
		return nil
	}
	return setting(ConstantKey, patterns...).when(isPhrase("1")).standsOn(places)
}

// givenCredential holds if an argument is, or is built from, a value whose name says that it is a credential.
func givenCredential() Condition {
	return where(func(s *Site) bool { return slices.ContainsFunc(s.Node.Arguments(), namesCredential) }).
		spelled(credentialShape)
}

func namesCredential(node *ir.Node) bool {
	switch {
	case node.Is(ir.Load) && node.Variable.Value().Is(ir.Text), node.Is(ir.Name):
		return false // a constant is the name of a setting, or a message
	case node.Is(ir.Load, ir.Member, ir.Index):
		return IsCredential(node.LastName()) && node.LastName() != strings.ToUpper(node.LastName())
	case node.Is(ir.Call) && slices.Contains([]string{"get", "getParameter", "FormValue"}, node.LastName()):
		return IsCredential(node.Argument(0).Constant())
	case node.Is(ir.Call) && len(node.Operands) == 1:
		return strings.HasPrefix(strings.ToLower(node.LastName()), "get") && IsCredential(node.LastName())
	case node.Is(ir.Call):
		return words.Has(node.LastName(), "format", "sprintf") && slices.ContainsFunc(node.Arguments(), namesCredential)
	case node.Is(ir.Concat, ir.Collection, ir.Pair), node.Is(ir.Binary) && (node.Text == "+" || node.Text == ir.Format):
		return slices.ContainsFunc(node.Operands, namesCredential)
	}
	return false
}

// tellsOfFailure holds if the statement that sends a reply gives it the status of an error.
// Any other reply may well be the one that hands a token out.
func tellsOfFailure() Condition {
	return where(func(s *Site) bool {
		for node := range s.Statement.Walk() {
			isStatus := node.Is(ir.Call, ir.Pair) && words.Has(node.LastName(), "status", "code") ||
				node.Is(ir.Collection) && node.Text == "tuple"
			if status := node.At(1).Constant(); isStatus && len(status) == 3 && "400" <= status && status < "600" {
				return true
			}
		}
		return false
	})
}

// comparesCredential holds if the input in a comparison goes by a credential's name, in the code or in the request.
func comparesCredential() Condition {
	return where(func(s *Site) bool {
		key := s.Fact("0").Key
		names := []string{key[strings.LastIndexByte(key, '.')+1:], s.Node.Receiver().LastName()}
		for _, side := range s.Node.Operands {
			names = append(names, side.LastName())
		}
		return slices.ContainsFunc(names, func(name string) bool {
			return IsCredential(name) || name == "pass" || name == "pwd"
		})
	})
}

// comparesWithOwnKey holds if input is compared with a setting or a field that is named as a key, such as API_KEY.
func comparesWithOwnKey() Condition {
	return where(func(s *Site) bool {
		if one, other := s.Fact("0"), s.Fact("1"); one.Input == other.Input || other.Constant {
			return false
		}
		return slices.ContainsFunc(s.Node.Operands, func(side *ir.Node) bool {
			name := side.LastName()
			if words.Has(name, "getenv") || side.Receiver().LastName() == "environ" {
				name = side.Argument(0).Constant()
			}
			isOwn := name == strings.ToUpper(name) && IsCredential(name) || side.Is(ir.Member) && isKeyField(name) ||
				IsCredential(name) && words.Has(name+" "+cmp.Or(side.Receiver(), side.At(0)).LastName(),
					"expected", "config", "cfg", "conf", "opts", "settings")
			return isOwn && !Mentions(side, "header", "meta", "$_", "req", "body", "param", "form")
		})
	})
}

// isKeyField reports whether a field's name says that it holds a key or a token, which is stored as it is given.
func isKeyField(name string) bool {
	name = strings.ToLower(name)
	return name == "token" || name == "secret" || IsCredential(name) && !strings.Contains(name, "pass")
}

// testsClaimedRole holds if a comparison asks whether a cookie or the browser's name says "administrator".
// Other headers do not count, because a proxy that has checked the caller may have set them.
func testsClaimedRole() Condition {
	return where(func(s *Site) bool {
		claim, wanted := s.Fact("0"), s.Fact("1")
		if !wanted.Constant || !words.Has(claim.Key, "cookie", "cookies", "agent") || isVouchedFor(s, claim) {
			return false
		}
		name := words.Split(claim.Key)
		isFlag := slices.Contains([]string{"1", "true", "yes"}, strings.ToLower(wanted.Text))
		return isFlag && isRole(name[len(name)-1]) || slices.ContainsFunc(words.Split(wanted.Text), isRole)
	})
}

// isVouchedFor reports whether a cookie is signed or encrypted, as all are that Laravel's method reads.
func isVouchedFor(s *Site, cookie Fact) bool {
	return words.Has(cookie.Key+" "+cookie.Name, "signed", "encrypted", "secure", "jwt", "jose", "verify", "decrypt") ||
		s.Function.Module.Language == syntax.PHP && !strings.Contains(cookie.Key, "$_COOKIE")
}

func isRole(word string) bool {
	return slices.Contains([]string{"admin", "isadmin", "administrator", "superuser", "staff"}, word)
}
