package access

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// Pieces lists lower-case text of which any guard's name holds one.
func Pieces() []string {
	return []string{
		"auth", "login", "logged", "signed", "permi", "role", "admin", "staff", "superuser", "guard", "secured",
		"protect", "access", "jwt", "token", "current", "privilege", "can:", "passes",
	}
}

// isGuard reports whether a name says that it lets only some callers through.
func isGuard(name string) bool {
	if words.Has(name, "csrf", "forgery", "authenticity", "limit", "limiter", "throttle", "throttler", "log", "api",
		"controller", "serializer", "schema", "validator", "swagger", "response", "request", "form") &&
		!words.Has(name, "required") {
		return false
	}
	if words.Has(name, "auth", "authn", "authz", "authenticate", "authenticated", "authentication", "authorize",
		"authorise", "authorized", "authorization", "guard", "guards", "secured", "protect", "protected", "jwt") {
		return !isOpening(name)
	}
	demands := words.Has(name, "require", "requires", "required", "ensure", "check", "verify", "is", "has", "only",
		"must", "needs", "allowed", "passes", "middleware")
	return demands && words.Has(name, "login", "logged", "signed", "permission", "permissions", "role", "roles",
		"admin", "staff", "superuser", "access", "token", "privilege", "passes") ||
		words.Has(name, "current") && words.Has(name, "user", "superuser", "admin") ||
		slices.Contains([]string{"roles", "permissions", "can", "admin"}, strings.ToLower(name))
}

// IsGuardAt reports whether the name around an offset of a text is a guard's.
func IsGuardAt(text string, at int) bool {
	start, end := at, at
	for start > 0 && source.IsNamePart(text[start-1]) {
		start--
	}
	for end < len(text) && source.IsNamePart(text[end]) {
		end++
	}
	return isGuard(text[start:end])
}

// isOpening reports whether a name says that a route is meant for everyone.
func isOpening(name string) bool {
	all := strings.Join(words.Split(name), " ")
	return slices.Contains([]string{"public", "allow any", "permit all", "login not required", "guest"}, all) ||
		words.Has(name, "anonymous", "unauthenticated", "optional") ||
		words.Has(name, "no", "skip", "without", "exempt") && strings.Contains(all, "auth")
}

// isForEveryone reports whether a route's address or name is one that callers need before they can sign in.
func isForEveryone(name string) bool {
	joined := strings.Join(words.Split(name), "")
	return words.Has(name, "auth", "oauth", "sso", "token", "health", "ping", "status", "version", "public", "static",
		"home", "about", "docs", "robots", "favicon", "metrics", "callback", "verify", "confirm", "activate", "reset",
		"forgot", "forgotten", "recover", "refresh", "invite", "invitation", "unsubscribe", "error", "captcha",
		"password", "saml", "oidc", "mfa", "help") ||
		slices.ContainsFunc([]string{"login", "logout", "signin", "signout", "signup", "regist", "hook", "health"},
			func(piece string) bool { return strings.Contains(joined, piece) })
}

// marks is what some decorators, middleware or filters say.
type marks struct {
	guards []string
	isOpen bool
}

// add reads the names in some expressions. A constant counts only as the name of middleware or of a filter.
func (m *marks) add(nodes ...*ir.Node) {
	for _, node := range nodes {
		switch {
		case node.Is(ir.Load, ir.Name, ir.Member, ir.Import):
			m.addName(node.LastName())
			if owner := node.At(0).LastName(); words.Has(owner, "auth", "passport") && !isGuard(node.LastName()) {
				m.addName(owner)
			}
		case node.Is(ir.Call, ir.New):
			if m.add(node.Operands...); words.Has(node.LastName(), "middleware", "action", "filter") {
				m.addConstants(node.Arguments())
			}
		case node.Is(ir.Pair):
			m.add(node.At(1))
		case node.Is(ir.Collection, ir.Spread, ir.Cast, ir.Binary):
			m.add(node.Operands...)
		}
	}
}

func (m *marks) addConstants(nodes []*ir.Node) {
	for _, node := range nodes {
		if node.Is(ir.Text) {
			name, _, _ := strings.Cut(node.Text, ":")
			m.addName(name)
		} else if node.Is(ir.Collection) {
			m.addConstants(node.Operands)
		}
	}
}

func (m *marks) addName(name string) {
	if m.isOpen = m.isOpen || isOpening(name); isGuard(name) && !slices.Contains(m.guards, name) {
		m.guards = append(slices.Clip(m.guards), name)
	}
}
