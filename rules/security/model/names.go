package model

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// SanitisesByName tells what a function that cannot be read is harmless for, going by its name.
func SanitisesByName(name string) Kinds {
	var says, subjects Kinds
	encodes := false
	for _, word := range words.Split(name) {
		switch word {
		case "escape", "escaped", "esc", "sanitize", "sanitise", "sanitized", "purify", "slugify", "hash", "encrypt",
			"quote", "qstr", "validate":
			says = Flows
		case "html", "xss", "entities":
			subjects |= XSS
		case "sql":
			subjects |= SQL
		case "shell":
			subjects |= Command
		case "ldap":
			subjects |= LDAP
		case "xpath":
			subjects |= XPath
		case "encode", "replace":
			encodes = true
		}
	}
	if subjects != 0 && (says != 0 || encodes) {
		return subjects
	}
	return says
}

// IsParticular reports whether a method's name is long enough to be the project's own, and not a library's too.
func IsParticular(method string) bool {
	const shortest = 8
	return len(method) >= shortest && len(words.Split(method)) > 1
}

// ValidatesByName reports whether a true result of a function that cannot be read vouches for its arguments.
func ValidatesByName(name string) bool {
	return words.Has(name, "valid", "safe", "allowed", "whitelisted", "allowlisted", "trusted", "permitted")
}

// ExaminesByName reports whether a function's name says that it tests its arguments.
func ExaminesByName(name string) bool {
	split := words.Split(name)
	verbs := []string{"is", "check", "validate", "verify", "ensure", "assert", "allow", "can"}
	return len(split) > 0 && slices.Contains(verbs, split[0]) || words.Has(name, "valid", "validate", "traversal")
}

// FillsByName reports whether a function's name says that it fills its last argument.
func FillsByName(name string) bool {
	return words.Has(name, "bind", "decode", "unmarshal", "bodyparser")
}

// RewritesText reports whether a function works through a text, by a loop or by replacing.
func RewritesText(function *ir.Function) bool {
	for node := range function.Code().Body.WalkAll() {
		isRewrite := node.Is(ir.Call) && ContainsAny(strings.ToLower(node.LastName()), "replace", "sub", "trans")
		if node.Is(ir.Loop, ir.Comprehension) || isRewrite {
			return true
		}
	}
	return false
}

// RecordOr names the result of a look-up: Record if it is read from a database, and else the call's path.
func RecordOr(method, path string) string {
	if words.Has(method, "find", "first", "get", "fetchone", "fetchall") && !strings.HasPrefix(path, "@") {
		return Record
	}
	return path
}

// KeepsHost reports whether a part of an address still starts with its host.
func KeepsHost(part string) bool {
	return slices.Contains([]string{"split()", "0", "href", "origin", "clone()"}, part)
}

// endsAsCredential reports whether a name ends in a word for a credential, in any letter case.
func endsAsCredential(name string) bool {
	switch name[len(name)-1] | 0x20 {
	case 'd', 't', 'n', 'y', 'e':
	default:
		return false
	}
	for _, word := range [...]string{"password", "passwd", "secret", "token", "key", "passphrase"} {
		if len(name) >= len(word) && strings.EqualFold(name[len(name)-len(word):], word) {
			return word != "key" || IsCredential(name)
		}
	}
	return false
}

// IsCredential reports whether a name says that its value is a password, a private key or the like.
// A bare "token" or "key" does not: parsers and maps have those too.
func IsCredential(name string) bool {
	split := words.Split(name)
	if len(split) == 0 || slices.ContainsFunc(split, isAboutCredential) {
		return false
	}
	before := ""
	if len(split) > 1 {
		before = split[len(split)-2]
	}
	switch split[len(split)-1] {
	case "password", "passwd", "passphrase", "apikey":
		return true
	case "secret":
		return before != ""
	case "token":
		return slices.Contains([]string{"access", "refresh", "auth", "api", "bearer", "session"}, before)
	case "key":
		return slices.Contains([]string{"api", "secret", "private", "signing", "role"}, before)
	}
	return false
}

// isAboutCredential reports whether a word makes a name a flag, a label or a masked copy.
func isAboutCredential(word string) bool {
	return slices.Contains([]string{
		"has", "is", "use", "show", "require", "masked", "redacted", "hashed", "encrypted", "invalid", "err", "error",
		"reset", "forgot", "change", "public", "publishable", "msg", "label", "generated", "default", "no", "wrong",
	}, word)
}

// hashesPassword holds if a password is all that is hashed. A fast hash lets it be guessed, however strong it is.
func hashesPassword() Condition {
	return where(func(s *Site) bool {
		hashed := s.Node.Argument(0)
		for hashed.Is(ir.Cast, ir.Call) {
			if hashed.Is(ir.Cast) {
				hashed = hashed.At(0)
			} else if hashed.Receiver() != nil {
				hashed = hashed.Receiver()
			} else {
				hashed = hashed.Argument(0)
			}
		}
		if hashed.Is(ir.Binary, ir.Concat) && words.Has(hashed.At(1).LastName(), "salt") {
			hashed = hashed.At(0)
		} else if hashed.Is(ir.Binary, ir.Concat) {
			hashed = hashed.At(1)
		}
		split := words.Split(hashed.LastName())
		return len(split) > 0 && slices.Contains([]string{"password", "passwd", "pwd"}, split[len(split)-1])
	}).spelled(credentialShape, "pwd")
}

// protectsNothing holds unless the names around the site speak of credentials.
func protectsNothing() Condition {
	return where(func(s *Site) bool {
		around := s.Statement
		for node := range s.Statement.Walk() {
			holdsSite := node.Span.Start <= s.Node.Span.Start && s.Node.Span.End <= node.Span.End
			if holdsSite && node.Is(ir.Binary) && strings.ContainsAny(node.Text, "<>") {
				return true // a coin is tossed
			} else if holdsSite && node.Is(ir.Pair) {
				around = node
			}
		}
		names := []string{s.Function.Name}
		if s.Function.Parent == nil {
			names[0] = path.Base(s.Function.Module.Path) // a script's name says what it is for
		} else if onlyDecides(s.Function) {
			names[0] = ""
		}
		for node := range around.Walk() {
			if names = append(names, node.LastName()); node.Is(ir.Text) && !strings.Contains(node.Text, " ") {
				names = append(names, node.Text)
			}
		}
		return !speaksOfCredentials(words.Split(strings.Join(names, " ")))
	})
}

// onlyDecides reports whether a function answers yes or no and compares nothing, as a limiter of attempts does.
// Whatever its name, it then neither makes a credential nor verifies one.
func onlyDecides(function *ir.Function) bool {
	return function.Result.Has("bool", "boolean", "Boolean") &&
		!ContainsAny(function.Vocabulary(), "==", "equal", "compare", "match")
}

func speaksOfCredentials(split []string) bool {
	previous := ""
	for _, word := range split {
		switch word {
		case "password", "passwords", "passwd", "pwd", "passphrase", "pass", "secret", "token", "otp", "nonce", "salt",
			"csrf", "credential", "credentials", "pin", "apikey", "captcha", "signature":
			return true
		}
		switch previous + word {
		case "sessionid", "sessionkey", "apikey", "resetcode", "verificationcode", "authcode", "privatekey",
			"encryptionkey":
			return true
		}
		previous = word
	}
	return false
}

// isOrdinaryState holds unless what is stored in a session says who the user is or what they may do.
func isOrdinaryState() Condition {
	return where(func(s *Site) bool {
		key := s.Fact("key 0")
		speaksOfRights := words.Has(key.Text,
			"role", "roles", "admin", "isadmin", "user", "userid", "username", "uid", "permission", "permissions",
			"authenticated")
		return s.Test != nil || key.Constant && !speaksOfRights
	})
}

// comparesSignatures holds if one side of a comparison is a computed signature, and neither is a constant.
func comparesSignatures() Condition {
	computers := []string{"hmac", "createhmac", "hash_hmac", "dofinal", "computehash"}
	return where(func(s *Site) bool {
		one, other := s.Fact("0"), s.Fact("1")
		if one.Constant || other.Constant || !other.Present {
			return false
		}
		isComputed := func(f Fact) bool { return strings.HasPrefix(f.Name, "@signature") }
		isNamed := func(n *ir.Node) bool { return words.Has(n.LastName(), "signature", "hmac", "signed") }
		sides := s.Node.Operands[max(0, len(s.Node.Operands)-2):]
		return isComputed(one) || isComputed(other) || s.Function.Module.Uses("hmac") &&
			isNamed(sides[0]) && isNamed(sides[len(sides)-1])
	}).spelled(computers...).spelled(append(computers, signatureShape)...)
}

// GuardsRequests reports whether a function's class says by its name that it keeps requests from forbidden hosts.
// Such a class does that in the client that it sets up, where no flow shows it.
func GuardsRequests(function *ir.Function) bool {
	class := function.Receiver()
	return class != nil && words.Has(class.Name, "safe", "ssrf")
}
