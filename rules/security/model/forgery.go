package model

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// These are the conditions of the rows for cookies, and for the requests that another site can forge with them.

// actsForVisitor holds if the function changes records, and knows who calls by a cookie. A view that takes a signed
// address or a key instead gains nothing from a token against forgery.
func actsForVisitor() Condition {
	return where(func(s *Site) bool {
		changes := false
		knows := slices.ContainsFunc(s.Function.Decorators, func(decorator *ir.Node) bool {
			return words.Has(decorator.LastName(), "login", "authentication", "permission", "staff")
		})
		for node := range s.Function.Code().Body.WalkAll() {
			switch name := node.LastName(); {
			case node.Is(ir.Call) && name == "save":
				changes = changes || node.Argument(0) == nil // with a place to write to, it saves a file
			case node.Is(ir.Call):
				changes = changes || words.Has(name, "save", "create", "delete", "update", "commit")
			case name == "user", name == "session", name == "COOKIES", name == "cookies":
				knows = knows || node.Is(ir.Import) || node.At(0).LastName() == "request" ||
					node.Is(ir.Load) && node.Variable.Value().Is(ir.Import)
			case name == "current_user":
				knows = true
			}
		}
		return changes && knows
	})
}

// servesOnlyPrograms holds if a function builds Spring's whole chain of filters, and no browser signs in through it.
func servesOnlyPrograms() Condition {
	return all(inFunction("\nbuild\n"), not(inFunction("login", "rememberme", "session", "cookie")))
}

// clearsCookie holds if a call of set_cookie gives the cookie no value.
func clearsCookie() Condition { return either(is("1 value", "", "null"), is("expires max_age", "0")) }

// signsIn holds if the statement's names say that its cookie signs the user in.
func signsIn() Condition {
	return all(inStatement("session", "token", "jwt", "auth"), not(inStatement("csrf", "xsrf")))
}
