package debugcode

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// inertCalls are the functions that people wrap a value in to print it, and that do nothing else.
var inertCalls = []string{
	"__import__", "Pdb", "len", "type", "repr", "str", "dir", "vars", "locals", "id", "JSON.stringify", "json.dumps",
	"Object.keys", "String", "count", "gettype", "get_class", "json_encode",
}

// hasEffects reports whether working out a call's receiver or arguments may do something.
// Syntax that is not known to be inert counts, such as a yield or a spread, which uses up an iterator.
func (a *analysis) hasEffects(call *ast.Node) bool {
	for node := range call.Walk() {
		if node != call && !a.isInert(node) {
			return true
		}
	}
	return false
}

func (a *analysis) isInert(node *ast.Node) bool {
	switch node.Kind {
	case ast.Word, ast.String, ast.Text, ast.Number, ast.Boolean, ast.Null, ast.Regex,
		ast.Member, ast.Index, ast.Pair, ast.List, ast.Map, ast.Conditional, ast.Cast:
		return true
	case ast.Identifier:
		// In Ruby, a lower-case name that is no variable calls a method.
		isName := node.Role == ast.AsCallee || node.Role == ast.AsName || node.Text() == "binding"
		if a.code.Language != syntax.Ruby || node.Type() != "identifier" || isName {
			return true
		}
		binding := a.code.Lookup(node)
		return binding != nil && binding.Target != nil
	case ast.Call:
		name := a.code.Resolve(node.Child(ast.AsCallee))
		isBinding := a.code.Language == syntax.Ruby && node.Name() == "binding"
		return isBinding || !name.Shadowed && (slices.Contains(inertCalls, name.Path) || name.Path == "pdb.Pdb")
	case ast.Unary, ast.Binary:
		return !slices.Contains([]string{"++", "--", "<-", "<<", "await", "delete", "?"}, node.Operator())
	case ast.Token:
		// The arguments of a Rust macro are bare tokens.
		isAssignment := strings.HasSuffix(node.Text(), "=") && node.Role != ast.AsOperator &&
			a.code.Language == syntax.Rust
		active := []string{"?", "await", "return", "break", "continue", "++", "--"}
		return !isAssignment && !slices.Contains(active, node.Text())
	}
	return node.Role == ast.AsArgument && a.code.Language == syntax.Rust && node.Type() != "token_tree" ||
		slices.Contains([]string{"slice", "type_conversion", "optional_chain", "mutable_specifier"}, node.Type())
}

// isValueOfBlock reports whether a statement is the last of a block that gives its last value to other code.
func isValueOfBlock(statement *ast.Node, family syntax.Language) bool {
	if statement.Next != nil || statement.Parent.Parent == nil || statement.Parent.Parent.Is(ast.Loop) {
		return false
	}
	switch family {
	case syntax.Ruby, syntax.Shell:
		return true
	case syntax.Kotlin:
		return statement.Parent.Parent.Type() != "function_declaration"
	}
	return false
}
