// Package rust describes Rust.
package rust

import (
	"cmp"
	"slices"
	"strings"

	sitter "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is Rust's. A macro is a call of a name that ends in "!". Commas stay, to part its arguments.
var Grammar = &g.Grammar{
	Language: sitter.Language, Rows: rows, Imports: imports, Modifiers: "async unsafe", Punctuation: "( ) [ ] { } ; \"",
	ImportLines: []string{"use ", "pub use ", "pub(crate) use ", "pub(super) use "},
	Bodies:      g.Bodies{Find: bodies.Braced, Empty: "{}", Before: "fn f()", Keeps: []string{"use", "impl"}},
}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "line_comment block_comment shebang"),
		g.Drop("empty_statement"),
		g.Splice("arguments parameters closure_parameters parenthesized_expression else_clause match_block "+
			"function_modifiers field_initializer_list", ""),
		g.Splice("generic_function", "type_arguments:drop"),
		g.Node(ast.Block, "block declaration_list", ""),
		g.Node(ast.Statement, "expression_statement", "*:value"),
		g.Node(ast.Import, "use_declaration", "argument:object"),
		g.Node(ast.Other, "use_as_clause scoped_use_list", "path:object alias:name list:body"),
		g.Node(ast.Function, "function_item closure_expression",
			"name:name parameters:parameter return_type:type body:body <visibility_modifier>:modifier"),
		g.Node(ast.Other, "macro_definition mod_item", "name:name body:body"),
		g.Node(ast.Parameter, "parameter", "pattern:target type:type"),
		g.Node(ast.Class, "struct_item enum_item trait_item", "name:name body:body"),
		g.Node(ast.Class, "impl_item", "type:name trait:type body:body"),
		g.Node(ast.Define, "let_declaration let_condition const_item static_item",
			"pattern:target name:target type:type value:value alternative:else"),
		g.Node(ast.Assign, "assignment_expression compound_assignment_expr",
			"left:target operator:operator right:value"),
		g.Node(ast.If, "if_expression", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Switch, "match_expression", "value:condition"),
		g.Node(ast.Arm, "match_arm", "pattern:label value:body"),
		g.Node(ast.Loop, "for_expression while_expression loop_expression",
			"pattern:target value:value condition:condition body:body"),
		g.Node(ast.Other, "tuple_struct_pattern struct_pattern", "type:type"),
		g.Node(ast.Return, "return_expression", "*:value"),
		g.Node(ast.Break, "break_expression", "*:value"),
		g.Leaf(ast.Continue, "continue_expression"),
		g.Node(ast.Call, "call_expression", "function:callee arguments:argument"),
		g.Node(ast.Other, "macro_invocation", "", findMacros, liftMacro),
		g.Node(ast.Other, "token_tree", "", findMacros),
		g.Node(ast.Member, "field_expression", "value:object field:name"),
		g.Node(ast.Member, "scoped_identifier scoped_type_identifier", "path:object name:name"),
		g.Node(ast.Index, "index_expression", "0:object 1:key"),
		g.Leaf(ast.Identifier, "identifier type_identifier primitive_type self super crate"),
		g.Leaf(ast.Word, "field_identifier"),
		g.Node(ast.String, "string_literal raw_string_literal", ""),
		g.Leaf(ast.Text, "string_content escape_sequence"),
		g.Leaf(ast.Number, "integer_literal float_literal"),
		g.Leaf(ast.Boolean, "boolean_literal"),
		g.Node(ast.Binary, "binary_expression", "left:left operator:operator right:right"),
		g.Node(ast.Other, "unary_expression reference_expression try_expression",
			"<mutable_specifier>:modifier *:value", g.Operators(ast.Unary)),
		g.Node(ast.Cast, "type_cast_expression", "value:value type:type"),
		g.Node(ast.List, "array_expression tuple_expression tuple_pattern", "*:element"),
		g.Node(ast.Map, "struct_expression", "name:type body:element"),
		g.Node(ast.Pair, "field_initializer", "field:key value:value"),
	}
}

// findMacros makes a call of each name, "!" and token tree in a row.
func findMacros(parent *ast.Node) {
	if parent.ChildOfType("!") == nil {
		return
	}
	var kept []*ast.Node
	for _, child := range slices.Collect(parent.Children()) {
		last := len(kept) - 1
		if child.Type() != "token_tree" || last < 1 ||
			kept[last].Text() != "!" || !kept[last-1].Is(ast.Identifier, ast.Member) {
			kept = append(kept, child)
			continue
		}
		callee := kept[last-1]
		callee.Role, callee.End = ast.AsCallee, kept[last].End
		if name := callee.Child(ast.AsName); name != nil {
			name.End = callee.End
		}
		call := g.Group(ast.Call, ast.NoRole, append([]*ast.Node{callee}, macroArguments(child)...)...)
		call.End = child.End
		kept = append(kept[:last-1], call)
	}
	g.SetChildren(parent, kept...)
}

func liftMacro(invocation *ast.Node) {
	if invocation.First.Is(ast.Call) {
		invocation.Kind = ast.Call
		g.SetChildren(invocation, slices.Collect(invocation.First.Children())...)
	}
}

func macroArguments(tokens *ast.Node) (arguments []*ast.Node) {
	var run []*ast.Node
	for _, token := range append(slices.Collect(tokens.Children()), nil) {
		switch {
		case token != nil && token.Text() != ",":
			run = append(run, token)
			continue
		case len(run) == 1:
			run[0].Role = ast.AsArgument
			arguments = append(arguments, run[0])
		case len(run) > 1:
			arguments = append(arguments, g.Group(ast.Other, ast.AsArgument, run...))
		}
		run = nil
	}
	return arguments
}

func imports(statement *ast.Node) []ast.Imported {
	tree := statement.Child(ast.AsObject)
	imported := ast.Imported{
		Node: statement, Module: tree.Text(), Reexport: statement.ChildOfType("visibility_modifier") != nil,
	}
	switch tree.Type() {
	case "use_as_clause":
		imported.Module, imported.Alias = tree.Child(ast.AsObject).Text(), tree.Child(ast.AsName).Text()
	case "use_wildcard":
		imported.Module, imported.Wildcard = strings.TrimSuffix(imported.Module, "::*"), true
	case "scoped_use_list", "use_list":
		imported.Module, imported.From = tree.Child(ast.AsObject).Text(), true
		for item := range cmp.Or(tree.Child(ast.AsBody), tree).Children() {
			if item.Type() == "use_as_clause" {
				name := ast.ImportedName{Span: item.Span, Name: item.First.Text(), Alias: item.Child(ast.AsName).Text()}
				imported.Names = append(imported.Names, name)
			} else if item.Kind != ast.Token {
				imported.Names = append(imported.Names, ast.ImportedName{Span: item.Span, Name: item.Text()})
			}
		}
	}
	imported.Binds = binds(nil, "", tree)
	return []ast.Imported{imported}
}

func binds(found []ast.Bind, prefix string, tree *ast.Node) []ast.Bind {
	switch {
	case tree.Type() == "use_as_clause":
		path := strings.TrimSuffix(prefix+tree.First.Text(), "::self")
		return append(found, g.BindLast(tree.Child(ast.AsName).Text(), path))
	case tree.Type() == "scoped_use_list":
		return binds(found, prefix+tree.Child(ast.AsObject).Text()+"::", tree.Child(ast.AsBody))
	case tree.Type() == "use_list":
		for item := range tree.Children() {
			found = binds(found, prefix, item)
		}
	case tree.Is(ast.Identifier, ast.Member):
		return append(found, g.BindLast("", strings.TrimSuffix(prefix+tree.Text(), "::self")))
	}
	return found
}
