package workflow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

// Expression is one `${{ }}`. Span is its place in the text that holds it, and Code is what stands between the braces.
type Expression struct {
	source.Span
	Code string
}

// Expressions returns those of a text.
func Expressions(text string) (found []Expression) {
	for end := 0; ; {
		before, rest, opened := strings.Cut(text[end:], "${{")
		closing := topLevelIndex(rest, "}}")
		if !opened || closing < 0 {
			return found
		}
		start := end + len(before)
		end = start + len("${{}}") + closing
		found = append(found, Expression{source.Span{Start: start, End: end}, rest[:closing]})
	}
}

// topLevelIndex finds the first of some marks outside quotes and brackets, or returns -1.
func topLevelIndex(code string, marks ...string) int {
	depth, quoted := 0, false
	for i := range len(code) {
		switch c := code[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth <= 0 && slices.ContainsFunc(marks,
			func(mark string) bool { return strings.HasPrefix(code[i:], mark) }):
			return i
		}
	}
	return -1
}

// yields returns the references whose text can end up in an expression's value. A test gives only true or false, and
// the left side of && is the value only when it is empty.
func yields(code string, depth int) []string {
	code = strings.TrimSpace(code)
	if depth > data.MaxDepth {
		return []string{code}
	} else if at := topLevelIndex(code, "||", ","); at >= 0 {
		return append(yields(code[:at], depth+1), yields(strings.TrimLeft(code[at:], "|,"), depth+1)...)
	} else if at := topLevelIndex(code, "&&"); at >= 0 {
		return yields(code[at+2:], depth+1)
	} else if code == "" || code[0] == '!' || code[0] == '\'' && code[len(code)-1] == '\'' &&
		topLevelIndex(code, "==", "!=") < 0 ||
		topLevelIndex(code, "==", "!=", "<", ">") >= 0 {
		return nil
	}
	function, rest, isCall := strings.Cut(code, "(")
	arguments := rest[:max(strings.LastIndexByte(rest, ')'), 0)]
	switch function = strings.ToLower(strings.TrimSpace(function)); {
	case !isCall:
		return []string{strings.NewReplacer("['", ".", "']", "").Replace(code)}
	case slices.Contains([]string{"contains", "startswith", "endswith", "hashfiles"}, function):
		return nil
	case function == "case":
		return caseResults(arguments, depth)
	}
	return yields(arguments, depth+1)
}

// caseResults reads the arguments of case(test, value, test, value, ..., default).
func caseResults(arguments string, depth int) (found []string) {
	for isValue := false; ; isValue = !isValue {
		at := topLevelIndex(arguments, ",")
		if at < 0 {
			return append(found, yields(arguments, depth+1)...)
		} else if isValue {
			found = append(found, yields(arguments[:at], depth+1)...)
		}
		arguments = arguments[at+1:]
	}
}

// untrustedContext matches the parts of an event that its sender writes, and the objects that hold such parts.
var untrustedContext = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^github(\.head_ref|\.event\.[\w.*\[\]]*\b(` +
		`title|body|message|page_name|display_title|head_branch|head\.(ref|label)|workflow(_run)?\.path|` +
		`head(\.repo|_repository)\.(default_branch|description|homepage)|(author|committer)\.(name|email))|` +
		`(\.event(\.(issue|pull_request|comment|review|discussion|head_commit|commits))?)?)$`)
})

// Untrusted returns the expressions of a step's text whose value a stranger can write.
func (w Workflow) Untrusted(text string, step Step) []Expression {
	return slices.DeleteFunc(Expressions(text), func(each Expression) bool {
		return !slices.ContainsFunc(yields(each.Code, 0), func(reference string) bool {
			name, isVariable := strings.CutPrefix(reference, "env.")
			return isUntrusted(reference, each.Code) || isVariable && w.IsUntrustedVariable(name, step)
		})
	})
}

// isUntrusted knows that an object is printed as the word "Object", unless it is serialised.
func isUntrusted(reference, code string) bool {
	match := untrustedContext().FindStringSubmatch(reference)
	return match != nil && (match[2] != "" || strings.EqualFold(match[1], ".head_ref") ||
		strings.Contains(strings.ToLower(code), "tojson"))
}

// Variable looks a name up in the `env` of the step, its job and the workflow.
func (w Workflow) Variable(name string, step Step) string {
	return cmp.Or(step.Text("env", name), step.Job.Text("env", name), w.Root.Text("env", name))
}

// IsUntrustedVariable reports whether a stranger can write the Variable.
func (w Workflow) IsUntrustedVariable(name string, step Step) bool {
	return slices.ContainsFunc(Expressions(w.Variable(name, step)), func(each Expression) bool {
		return slices.ContainsFunc(yields(each.Code, 0), func(reference string) bool {
			return isUntrusted(reference, each.Code)
		})
	})
}
