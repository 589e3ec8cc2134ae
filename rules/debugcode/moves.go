package debugcode

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Rust's dbg! moves its argument. So `dbg!(guard);` releases a lock, and its fix must too.

var rustScalars = strings.Fields("bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize")

// isRustPath reports whether code is only a variable, or a field of one.
func isRustPath(code string) bool {
	isOther := func(r rune) bool { return r != '.' && isOutsideNames(r) }
	return code != "" && code[0] > '9' && !strings.ContainsFunc(code, isOther) &&
		!strings.Contains(code, "..") && !strings.HasSuffix(code, ".await")
}

// isRustCall reports whether code is a call, or a chain of them, with no operator outside its brackets.
func isRustCall(code string) bool {
	callee, _, _ := strings.Cut(code, "(")
	return strings.HasSuffix(code, ")") && isRustPath(strings.ReplaceAll(callee, "::", ".")) &&
		!strings.Contains(code, ") ")
}

// rustArgument returns the text between a macro's brackets.
func rustArgument(call *ast.Node) string {
	written := strings.TrimSpace(call.Source.Text[call.Child(ast.AsCallee).End:call.End])
	return strings.TrimSuffix(strings.TrimSpace(written[1:len(written)-1]), ",")
}

// takesOwnership reports whether the call may move a value that needs dropping.
func (a *analysis) takesOwnership(call *ast.Node) bool {
	for argument := range call.All(ast.AsArgument) {
		// Operators give a new value, and a field's or an element's type is not known here.
		text := argument.Text()
		isLiteral := argument.Is(ast.String, ast.Number, ast.Boolean)
		if !isLiteral && !strings.HasPrefix(text, "&") && (!argument.Is(ast.Identifier) || !a.isCopied(argument)) {
			return true
		}
	}
	return false
}

// isCopied reports whether a variable's declaration shows that it is a number or a shared reference.
func (a *analysis) isCopied(variable *ast.Node) bool {
	binding := a.code.Lookup(variable)
	if binding == nil {
		return false
	}
	if written := binding.Type().Text(); written != "" {
		isShared := strings.HasPrefix(written, "&") && !strings.Contains(written, "mut ")
		return binding.Writes == 1 && (isShared || slices.Contains(rustScalars, written))
	}
	return binding.Value().Is(ast.Number, ast.Boolean, ast.String)
}

// dropInstead rewrites a statement `dbg!(value);` so that the value still ends there.
func dropInstead(found leftover) *rule.Edit {
	edit := unwrap(found)
	switch inner := rustArgument(found.node); {
	case edit == nil, strings.HasSuffix(edit.Text, ")") && !strings.HasPrefix(edit.Text, "("):
	case found.node.Argument(1) != nil:
		edit.Text = "let _ = (" + inner + ")"
	case isRustPath(strings.TrimLeft(inner, "*")):
		edit.Text = "drop(" + inner + ")"
	case isRustCall(inner):
		edit.Text = inner
	default:
		edit.Text = "let _ = " + inner
	}
	return edit
}

// keepsMove reports whether a variable is still moved or copied once it stands in its call's place.
// It is not as a method's receiver, behind & or in `let _ =`, which use it where it is.
func (a *analysis) keepsMove(call *ast.Node) bool {
	if !isRustPath(strings.TrimLeft(rustArgument(call), "*")) {
		return true
	}
	switch parent := call.Parent; {
	case parent.Is(ast.Define):
		return parent.Child(ast.AsTarget).Is(ast.Identifier)
	case call.Role == ast.AsArgument && !strings.HasSuffix(parent.Name(), "!"):
		return true
	case parent.Is(ast.Binary):
		return !strings.ContainsAny(parent.Operator(), "=<>") || !a.takesOwnership(call)
	}
	return call.Parent.Is(ast.Block, ast.Return, ast.Assign, ast.If, ast.Arm, ast.List, ast.Pair, ast.Cast,
		ast.Function)
}

// withAttributes widens a statement by the attributes above it, which would else pass to the next one.
func withAttributes(statement *ast.Node) source.Span {
	span := source.Span(statement.Span)
	for sibling := statement.Parent.First; sibling != statement; sibling = sibling.Next {
		if sibling.Type() != "attribute_item" {
			span.Start = statement.Start
		} else {
			span.Start = min(span.Start, sibling.Start)
		}
	}
	return span
}
