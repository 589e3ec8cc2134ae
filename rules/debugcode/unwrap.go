package debugcode

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// unwrap replaces a call that returns its argument with that argument. It returns nil if that cannot be written.
func unwrap(found leftover) *rule.Edit {
	call := found.node
	arguments := slices.Collect(call.All(ast.AsArgument))
	isSpecial := func(n *ast.Node) bool { return n.Is(ast.Pair, ast.Spread) || n.Type() == "block_argument" }
	if len(arguments) == 0 || slices.ContainsFunc(arguments, isSpecial) {
		return nil
	}
	written := call.Source.Text[call.Child(ast.AsCallee).End:call.End]
	if found.family != syntax.Ruby { // There `p (a) + (b)` has no brackets of its own.
		written = strings.TrimSpace(written)
	}
	endsInComment := strings.ContainsAny(call.Source.Text[arguments[len(arguments)-1].End:call.End], "#/")
	if !strings.HasPrefix(written, "(") || !strings.HasSuffix(written, ")") || endsInComment {
		return nil
	}
	inner := strings.TrimSuffix(strings.TrimSpace(written[1:len(written)-1]), ",")
	switch {
	case len(arguments) > 1 && found.family != syntax.Rust:
		return nil
	case len(arguments) > 1:
		inner = written
	case strings.Contains(inner, "\n") || needsBrackets(call, arguments[0], inner):
		// A trailing comma between the brackets would make a tuple.
		inner = "(" + inner + ")"
	}
	return &rule.Edit{Span: source.Span(call.Span), Text: inner}
}

// needsBrackets reports whether an argument would bind differently in its call's place.
func needsBrackets(call, argument *ast.Node, text string) bool {
	if call.End < len(call.Source.Text) && source.IsNamePart(call.Source.Text[call.End]) {
		return true
	}
	isTight := argument.Is(ast.Identifier, ast.Call, ast.Member, ast.Index, ast.String) ||
		argument.Is(ast.Number) && !call.Parent.Is(ast.Member) || isRustPath(text)
	if isTight {
		// Ruby's `p(total 1)` holds a call without brackets.
		return argument.Is(ast.Call) && argument.Child(ast.AsArgument) != nil &&
			!strings.ContainsAny(text[len(text)-1:], ")]")
	}
	// PHP's and Ruby's words bind more loosely than an assignment.
	isLoose := argument.Is(ast.Comprehension, ast.Assign, ast.Define) || argument.Type() == "yield" ||
		slices.Contains([]string{"and", "or", "xor", "not"}, strings.ToLower(argument.Operator()))
	switch {
	case isLoose:
		return true
	case call.Parent.Is(ast.Block, ast.Statement), call.Role == ast.AsCondition && strings.HasSuffix(call.Name(), "!"):
		// In Rust, a brace would end the statement or the condition early.
		return strings.Contains(text, "{")
	}
	isArgument := call.Role == ast.AsArgument && !strings.HasSuffix(call.Parent.Name(), "!")
	return !isArgument && !call.Parent.Is(ast.Define, ast.Assign, ast.Return)
}
