package catalog

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// SanitisesByName tells what a function that cannot be read is harmless for, going by its name.
func SanitisesByName(name string) Kinds {
	var says, subjects Kinds
	encodes := false
	for _, word := range wordsOf(name) {
		switch word {
		case "escape", "escaped", "sanitize", "sanitise", "sanitized", "purify", "slugify", "hash", "encrypt", "quote", "validate":
			says = Flows
		case "html", "xss":
			subjects |= XSS
		case "sql":
			subjects |= SQL
		case "shell":
			subjects |= Command
		case "ldap":
			subjects |= LDAP
		case "xpath":
			subjects |= XPath
		case "encode":
			encodes = true
		}
	}
	if subjects != 0 && (says != 0 || encodes) {
		return subjects
	}
	return says
}

// ValidatesByName reports whether a true result of a function that cannot be read vouches for its arguments.
func ValidatesByName(name string) bool {
	for _, word := range wordsOf(name) {
		switch word {
		case "valid", "safe", "allowed", "whitelisted", "allowlisted", "trusted", "permitted":
			return true
		}
	}
	return false
}

// Examines reports whether a call's name says that it tests its arguments.
func Examines(call *ast.Node) bool {
	words := wordsOf(call.Name())
	isTest := call.Role == ast.AsCondition || call.Parent.Is(ast.Unary, ast.Binary)
	return len(words) > 0 && oneOf(words[0], "is check validate verify ensure assert allow can") || isTest && ValidatesByName(call.Name())
}

// IsNumericType reports whether values of a type, as it is written, cannot carry an attack.
func IsNumericType(name string) bool {
	switch name {
	case "int", "long", "short", "float", "double", "bool", "boolean", "integer", "number", "decimal",
		"Integer", "Long", "Short", "Float", "Double", "Boolean", "Int", "BigDecimal", "BigInteger", "Decimal",
		"int32", "int64", "uint", "uint32", "uint64", "float32", "float64",
		"UUID", "UUID4", "Guid", "PositiveInt", "NonNegativeInt", "conint", "date", "datetime", "LocalDate", "LocalDateTime", "Instant", "Literal":
		return true
	}
	return false
}

// IsListType reports whether a generic type is a collection of its first argument.
func IsListType(name string) bool {
	return oneOf(name, "List Set Collection Iterable Array list set Sequence")
}

// KeepsHost reports whether a part of an address still starts with its host.
func KeepsHost(part string) bool { return oneOf(part, "split() 0 href origin clone()") }

// hashesPassword holds if a password is all that is hashed. A fast hash lets it be guessed, however strong it is.
func hashesPassword(s Site) bool {
	words := slices.DeleteFunc(wordsOf(s.Node.Argument(0).Text()), func(word string) bool { return oneOf(word, "encode utf byte bytes str salt") })
	return len(words) > 0 && oneOf(words[len(words)-1], "password passwd pwd")
}

// harmlessUse holds unless the names around the site speak of credentials.
func harmlessUse(s Site) bool {
	around := s.Node.Statement()
	if entry := s.Node.Enclosing(ast.Pair); entry != nil && around != nil && around.Contains(entry.Span) {
		around = entry
	}
	if s.Node.Parent.Is(ast.Binary) && strings.ContainsAny(s.Node.Parent.Operator(), "<>") {
		return true // a coin is tossed
	}
	text := around.Text()
	if body := cmp.Or(around.Child(ast.AsBody), around.Child(ast.AsThen)); body != nil && body.Start > s.Node.Start {
		text = text[:body.Start-around.Start]
	}
	text = text[:min(len(text), 400)] + " " + s.Node.Enclosing(ast.Function).Name()
	secret := strings.Fields("password passwords passwd pwd passphrase pass secret token otp nonce salt csrf credential credentials pin apikey captcha signature")
	pairs := strings.Fields("sessionid sessionkey apikey resetcode verificationcode authcode privatekey encryptionkey")
	previous := ""
	for _, word := range wordsOf(text) {
		if slices.Contains(secret, word) || slices.Contains(pairs, previous+word) {
			return false
		}
		previous = word
	}
	return true
}

// wordsOf splits text at everything but letters, and at the humps of camel case.
func wordsOf(text string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range text {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(spaced.String())
}

// isOrdinaryState holds unless what is stored in a session says who the user is or what they may do.
func isOrdinaryState(s Site) bool {
	key := s.Fact("key 0")
	speaksOfRights := slices.ContainsFunc(wordsOf(key.Text), func(word string) bool {
		return oneOf(word, "role roles admin isadmin user userid username uid permission permissions authenticated")
	})
	return conditional(s) || key.Constant && !speaksOfRights
}

// isPlainCookie holds unless the statement's names say that the cookie signs the user in.
func isPlainCookie(s Site) bool {
	text := squeezed(s.Node.Statement())
	return !ContainsAny(text, "session token jwt auth") || ContainsAny(text, "csrf xsrf")
}
