package debugcode

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// topic is what a condition can be about.
type topic uint8

const (
	// aSwitch is a flag such as `verbose`.
	aSwitch topic = iota
	aDebugger
	anError
)

var switchWords = strings.Fields("debug debugging verbose verbosity quiet silent trace log logs " +
	"logging dry dev print show")

func (t topic) isNamedBy(expression *ast.Node) bool {
	if t == aDebugger {
		return substring.AnyIn(strings.ToLower(expression.Text()), "debug", "pdb")
	}
	name := words.Split(expression.Text())
	if t == aSwitch {
		return slices.ContainsFunc(name, func(word string) bool { return slices.Contains(switchWords, word) })
	}
	return len(name) > 0 &&
		(slices.Contains([]string{"e", "err", "error", "ex", "exc"}, name[0]) || name[len(name)-1] == "err")
}

type conditionKey struct {
	topic
	condition *ast.Node
}

// isUnder reports whether a condition about the topic governs a node. The answer is kept for each condition,
// because each arm of a long chain of else-ifs lies under all the conditions before it.
func (a *analysis) isUnder(about topic, node *ast.Node) bool {
	for innermost := range node.Conditions() {
		return source.Remember(&a.memo, conditionKey{about, innermost}, func() bool {
			return about.isNamedBy(innermost) || a.isUnder(about, innermost.Parent)
		})
	}
	return false
}

// isUnderSwitch reports whether `if verbose` or `verbose &&`, or their like, governs a call.
func (a *analysis) isUnderSwitch(call *ast.Node) bool {
	return a.isUnder(aSwitch, call) || call.Role == ast.AsRight && aSwitch.isNamedBy(call.Parent.Child(ast.AsLeft))
}
