// Package golang describes Go.
package golang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	sitter "github.com/tree-sitter/tree-sitter-go/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is Go's.
var Grammar = &g.Grammar{
	Language: sitter.Language, Rows: rows, Imports: imports, Modifiers: "var const",
	ImportLines: []string{"import ", "import("},
	Bodies:      g.Bodies{Find: bodies.Braced, Empty: "{}", Before: "func f()", After: "\n"},
}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "comment"),
		g.Drop("empty_statement"),
		g.Splice("argument_list parameter_list expression_list parenthesized_expression parenthesized_type "+
			"literal_element var_spec_list import_spec_list", ""),
		g.Splice("for_clause", "initializer:init condition:condition update:update"),
		g.Splice("range_clause", "left:target right:value"),
		g.Node(ast.Block, "block field_declaration_list", ""),
		g.Node(ast.Statement, "expression_statement", "*:value"),
		g.Node(ast.Import, "import_spec", "name:name path:object"),
		g.Node(ast.Function, "function_declaration method_declaration func_literal",
			"receiver:receiver name:name parameters:parameter result:type body:body", splitParameters),
		g.Node(ast.Parameter, "parameter_declaration variadic_parameter_declaration",
			"name:target type:type '...':modifier"),
		g.Node(ast.Class, "type_spec", "name:name type:body"),
		g.Node(ast.Declaration, "var_declaration const_declaration", ""),
		g.Node(ast.Define, "var_spec const_spec field_declaration", "name:target type:type value:value"),
		g.Node(ast.Define, "short_var_declaration receive_statement", "left:target right:value"),
		g.Node(ast.Assign, "assignment_statement", "left:target operator:operator right:value", g.PlainAssign),
		g.Node(ast.If, "if_statement", "initializer:init condition:condition consequence:then alternative:else"),
		g.Node(ast.Switch, "expression_switch_statement type_switch_statement select_statement",
			"initializer:init alias:target value:condition"),
		g.Node(ast.Arm, "expression_case type_case communication_case default_case",
			"value:label type:label communication:label *:body"),
		g.Node(ast.Loop, "for_statement", "body:body *:condition"),
		g.Node(ast.Return, "return_statement", "*:value"),
		g.Leaf(ast.Break, "break_statement"),
		g.Leaf(ast.Continue, "continue_statement"),
		g.Node(ast.Call, "call_expression", "function:callee arguments:argument"),
		g.Node(ast.Member, "selector_expression qualified_type", "0:object 1:name"),
		g.Node(ast.Index, "index_expression", "operand:object index:key"),
		g.Leaf(ast.Identifier, "identifier type_identifier package_identifier iota"),
		g.Leaf(ast.Word, "field_identifier blank_identifier dot"),
		g.Node(ast.String, "interpreted_string_literal raw_string_literal", ""),
		g.Node(ast.String, "rune_literal", "", g.Quoted),
		g.Leaf(ast.Text, "interpreted_string_literal_content raw_string_literal_content escape_sequence"),
		g.Leaf(ast.Number, "int_literal float_literal imaginary_literal"),
		g.Leaf(ast.Boolean, "true false"),
		g.Leaf(ast.Null, "nil"),
		g.Node(ast.Binary, "binary_expression", "left:left operator:operator right:right"),
		g.Node(ast.Unary, "unary_expression inc_statement dec_statement",
			"operator:operator '++':operator '--':operator *:value"),
		g.Node(ast.Cast, "type_assertion_expression type_conversion_expression", "operand:value type:type"),
		g.Node(ast.Map, "composite_literal", "type:type body:body", liftElements),
		g.Node(ast.Map, "literal_value", "*:element"),
		g.Node(ast.Pair, "keyed_element", "key:keyword value:value"),
		g.Node(ast.Spread, "variadic_argument", "*:value"),
	}
}

func liftElements(literal *ast.Node) {
	elements := literal.Child(ast.AsBody).Children()
	g.SetChildren(literal, slices.AppendSeq(slices.Collect(literal.All(ast.AsType)), elements)...)
}

// splitParameters gives each name in "a, b string" a parameter of its own. The last one keeps the type.
func splitParameters(function *ast.Node) {
	for parameter := range function.All(ast.AsParameter) {
		first := parameter.First
		if first == nil || first.Next == nil || first.Next.Role != ast.AsTarget {
			continue
		}
		rest := &ast.Node{
			Kind: ast.Parameter, Role: ast.AsParameter, Symbol: parameter.Symbol, Source: parameter.Source,
			Parent: function, Next: parameter.Next,
		}
		rest.Span = ast.Span{Start: first.Next.Start, End: parameter.End}
		g.SetChildren(rest, slices.Collect(parameter.Children())[1:]...)
		g.SetChildren(parameter, first)
		parameter.Next, parameter.End = rest, first.End
	}
}

func imports(spec *ast.Node) []ast.Imported {
	imported := ast.Imported{Node: spec, Alias: spec.Child(ast.AsName).Text()}
	imported.Module, _ = spec.Child(ast.AsObject).StringValue()
	imported.SideEffect, imported.Wildcard = imported.Alias == "_", imported.Alias == "."
	imported.Binds = []ast.Bind{{Local: cmp.Or(imported.Alias, packageName(imported.Module)), Path: imported.Module}}
	return []ast.Imported{imported}
}

// packageName guesses a package's name from its path, as goimports does.
func packageName(importPath string) string {
	name := path.Base(importPath)
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" {
		name = path.Base(path.Dir(importPath))
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexAny(name, ".-"); end > 0 {
		return name[:end]
	}
	return name
}
