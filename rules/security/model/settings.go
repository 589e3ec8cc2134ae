package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// These are the conditions that the settings of several languages share.

func holdsConstant(code *ir.Node, constant string) bool {
	for node := range code.WalkAll() {
		if node.Constant() == constant {
			return true
		}
	}
	return false
}

// holdsStar reports whether some code has the constant "*", which allows every origin.
func holdsStar(code *ir.Node) bool { return holdsConstant(code, "*") }

// allowsNone holds if a call lists the algorithm "none", which needs no signature.
func allowsNone() Condition {
	return where(func(s *Site) bool { return holdsConstant(s.Node, "none") })
}

// acceptsAll holds if the site is given a function that only returns true.
func acceptsAll() Condition {
	return where(func(s *Site) bool {
		for node := range s.Statement.Walk() {
			if node.Is(ir.Closure) && onlyReturnsTrue(node.Function) {
				return true
			}
			if node.Is(ir.New) && node.Class != nil && len(node.Class.Methods["verify"]) > 0 {
				return onlyReturnsTrue(node.Class.Methods["verify"][0])
			}
		}
		return false
	})
}

func onlyReturnsTrue(function *ir.Function) bool {
	body := function.Code().Body
	for body.Is(ir.Sequence, ir.Return) && len(body.Operands) == 1 {
		body = body.At(0)
	}
	return body.Constant() == "true"
}

// allowsAnyOrigin holds if the function around the site lists "*" as an origin.
func allowsAnyOrigin() Condition {
	return where(func(s *Site) bool {
		for node := range s.Function.Code().Body.WalkAll() {
			given := node.Argument(0)
			if node.Is(ir.Pair, ir.Assign) {
				given = node.At(1)
			}
			if name := node.LastName(); name == "AllowAllOrigins" && given.Constant() == "true" ||
				words.Has(name, "origin", "origins") && holdsStar(given) {
				return true
			}
		}
		return false
	})
}

// setsHeader holds if an argument is the name of a header, in lower case.
func setsHeader(selectors, header string) Condition {
	return either(is(selectors, header), has(selectors, "header"+strings.ReplaceAll(header, "-", "")))
}

// allowsCredentials holds if the function around the site sets the header that lets other origins send cookies.
func allowsCredentials() Condition { return inFunction("access-control-allow-credentials") }

// showsInline holds unless the function around the site has a browser save the reply, or forbids its scripts.
func showsInline() Condition { return not(inFunction("attachment", "content-security-policy")) }

// addsSlash holds if a function redirects, and puts a slash behind the site. It then serves any path, also one that
// starts with two slashes and so names a host.
func addsSlash() Condition {
	return all(inFunction("redirect", "location"), where(func(s *Site) bool {
		isSite := func(node *ir.Node) bool { return node == s.Node }
		for node := range s.Statement.Walk() {
			isJoined := node.Is(ir.Concat) || node.Is(ir.Binary) && node.Text == "+"
			if isJoined && derives(node.At(0), isSite) && node.At(1).Constant() == "/" {
				return true
			}
		}
		return false
	}))
}

// tellsOfStack holds if a reply is made of one of some members or calls that give a stack trace, whatever the mode.
func tellsOfStack(names ...string) Condition {
	return where(func(s *Site) bool {
		given := s.Node.Arguments()
		if given == nil {
			given = s.Node.Operands
		}
		isTrace := func(node *ir.Node) bool {
			return node.Is(ir.Member, ir.Call) && slices.Contains(names, node.LastName()) &&
				(node.Is(ir.Call) || words.Has(node.At(0).LastName(), "e", "err", "error", "ex", "exception"))
		}
		return !ContainsAny(s.Function.Vocabulary(), "debug ", "debug_", "dev", "production", "vite") &&
			slices.ContainsFunc(given, func(node *ir.Node) bool { return reaches(node, isTrace, operands) })
	}).spelled(names...)
}

// isPhrase holds if an argument is a constant text, and no secret that the engine has masked with one letter.
func isPhrase(selectors string) Condition {
	const shortestMask = 6
	return fact(selectors, func(f Fact) bool {
		kept := strings.TrimRight(f.Text, f.Text[max(0, len(f.Text)-1):])
		return f.Constant && len(f.Text) > 2 && len(f.Text)-len(kept) < shortestMask &&
			!slices.Contains([]string{"null", "true", "false"}, f.Text)
	})
}

// isWritten holds if the site itself spells a text, so that a constant's definition is not reported at each use.
func isWritten(position int) Condition {
	return where(func(s *Site) bool {
		return s.Node.Argument(position).Is(ir.Text) || s.Node.Is(ir.Assign, ir.Pair) && s.Node.At(1).Is(ir.Text)
	})
}
