package catalog

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Hole stands in a Fact's text for each part that is not constant.
const Hole = "\x00"

// Site is a call or an assignment that a row's pattern matched. An assigned value is argument 0.
type Site struct {
	Node *ast.Node
	Code *syntax.File
	// Fact tells what is known of the first argument that one of the selectors picks.
	Fact func(selectors string) Fact
}

// Fact is what is known of a value.
type Fact struct {
	Present, Constant, Collection, Input bool
	// Text is the constant, or the text with holes. Other constants are spelled "true", "null", "12".
	Text string
	// Name is the value's path.
	Name string
}

type condition = func(Site) bool

func always(Site) bool { return true }

func not(c condition) condition { return func(s Site) bool { return !c(s) } }

func both(a, b condition) condition { return func(s Site) bool { return a(s) && b(s) } }

func either(all ...condition) condition {
	return func(s Site) bool { return slices.ContainsFunc(all, func(c condition) bool { return c(s) }) }
}

func present(selectors string) condition {
	return func(s Site) bool { return s.Fact(selectors).Present }
}

func input(selectors string) condition {
	return func(s Site) bool { return s.Fact(selectors).Input }
}

func givenCollection(s Site) bool { return s.Fact("0").Collection }

// is holds if the argument is one of some constants, in any letter case.
func is(selectors, constants string) condition {
	return func(s Site) bool {
		fact := s.Fact(selectors)
		return fact.Constant && slices.Contains(strings.Fields(constants), strings.ToLower(fact.Text))
	}
}

func on(selectors string) condition  { return is(selectors, "true 1") }
func off(selectors string) condition { return is(selectors, "false 0") }

// has holds if the argument's text or name contains one of some words, in any letter case.
func has(selectors, words string) condition {
	return func(s Site) bool {
		fact := s.Fact(selectors)
		return ContainsAny(strings.ToLower(fact.Text+" "+fact.Name), words)
	}
}

// spells holds if the site's own source contains one of some words, ignoring case and spaces.
func spells(words string) condition {
	return func(s Site) bool { return ContainsAny(squeezed(s.Node), words) }
}

// near holds if the function around the site, or else the statement, spells one of some words.
func near(words string) condition {
	return func(s Site) bool {
		if function := s.Node.Enclosing(ast.Function); function != nil {
			return ContainsAny(squeezed(function), words)
		}
		if s.Code.Language == syntax.PHP {
			return ContainsAny(squeezed(s.Code.Root), words) // the script is the handler
		}
		return ContainsAny(squeezed(s.Node.Statement()), words)
	}
}

// sendsPage holds unless the code around the site sets a content type that a browser does not render.
func sendsPage(s Site) bool {
	return !near(`application/json application/javascript text/plain text/csv octet-stream type("text") type('text') type("json") type('json')`)(s)
}

// givenClause holds if the first argument is text that is written as a condition in SQL.
func givenClause(s Site) bool { return ContainsAny(strings.ToLower(s.Fact("0").Text), "= < > like") }

func squeezed(node *ast.Node) string {
	const mostBytes = 8 << 10
	text := node.Text()
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text[:min(len(text), mostBytes)])
}

func conditional(s Site) bool {
	for range s.Node.Conditions() {
		return true
	}
	return s.Node.Enclosing(ast.Case, ast.Arm) != nil
}

// ContainsAny reports whether a text contains one of the space-separated words.
func ContainsAny(text, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

func isSQL(selectors string) condition {
	return func(s Site) bool { return LooksLikeSQL(s.Fact(selectors).Text) }
}

// LooksLikeSQL reports whether a text starts as a statement does.
func LooksLikeSQL(text string) bool {
	words := strings.Fields(strings.ToLower(strings.TrimLeft(text, "( \t\n")))
	if len(words) < 2 {
		return false
	}
	then := func(others ...string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool { return slices.Contains(others, word) })
	}
	switch words[0] {
	case "select", "delete":
		return then("from")
	case "insert", "replace", "merge":
		return then("into")
	case "update":
		return then("set")
	case "with":
		return then("select", "(select")
	case "create", "drop", "alter", "truncate":
		return then("table", "index", "database", "view", "schema", "user")
	}
	return false
}

func weakCipher(selectors string) condition {
	return func(s Site) bool {
		fact := s.Fact(selectors)
		parts := strings.FieldsFunc(strings.ToLower(fact.Text), func(r rune) bool { return r == '/' || r == '-' })
		if !fact.Constant || len(parts) == 0 || parts[0] == "rsa" {
			return false
		}
		weak := strings.Fields("des des3 desede tripledes 3des rc2 rc4 arcfour blowfish bf pbewithmd5anddes")
		// Java takes a bare "AES" to mean ECB mode.
		return slices.Contains(weak, parts[0]) || slices.Contains(parts, "ecb") || fact.Text == "AES"
	}
}

func weakHash(selectors string) condition { return is(selectors, "md2 md4 md5 sha sha1 sha-1") }
