// Package cfamily describes C and C++.
package cfamily

import (
	"slices"
	"strings"

	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// The grammars.
var (
	C   = &g.Grammar{Language: c.Language, Rows: rows, Imports: imports, HasMacros: true}
	CPP = &g.Grammar{
		Language: cpp.Language, Rows: func() []g.Row { return slices.Concat(rows(), cppRows()) },
		Imports: imports, HasMacros: true, MembersInScope: true,
	}
)

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "comment"),
		g.Splice("argument_list parameter_list parenthesized_expression else_clause parenthesized_declarator", ""),
		g.Splice("pointer_declarator array_declarator", "size:none <type_qualifier>:modifier"),
		g.Splice("function_declarator", "parameters:parameter"),
		g.Node(ast.Block, "compound_statement field_declaration_list", ""),
		g.Node(ast.Statement, "expression_statement", "*:value"),
		g.Node(ast.Import, "preproc_include", "path:object"),
		g.Node(ast.If, "preproc_if preproc_ifdef preproc_elif",
			"condition:condition name:condition alternative:else *:then"),
		g.Node(ast.Block, "preproc_else", ""),
		g.Node(ast.Function, "function_definition",
			"type:type declarator:name body:body <storage_class_specifier>:modifier"),
		g.Node(ast.Parameter, "parameter_declaration", "type:type declarator:target"),
		g.Node(ast.Declaration, "declaration field_declaration", "type:type declarator:target", defineEach),
		g.Node(ast.Define, "init_declarator", "declarator:target value:value"),
		g.Node(ast.Assign, "assignment_expression", "left:target operator:operator right:value", g.PlainAssign),
		g.Node(ast.If, "if_statement", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Conditional, "conditional_expression", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Switch, "switch_statement", "condition:condition body:body"),
		g.Node(ast.Case, "case_statement", "value:label *:body"),
		g.Node(ast.Loop, "for_statement while_statement do_statement",
			"initializer:init condition:condition update:update body:body"),
		g.Node(ast.Return, "return_statement", "*:value"),
		g.Leaf(ast.Break, "break_statement"),
		g.Leaf(ast.Continue, "continue_statement"),
		g.Node(ast.Call, "call_expression", "function:callee arguments:argument"),
		g.Node(ast.Member, "field_expression", "argument:object field:name"),
		g.Node(ast.Index, "subscript_expression", "0:object 1:key"),
		g.Leaf(ast.Identifier, "identifier type_identifier primitive_type"),
		g.Leaf(ast.Word, "field_identifier"),
		g.Node(ast.String, "string_literal concatenated_string", ""),
		g.Leaf(ast.Text, "string_content escape_sequence"),
		g.Leaf(ast.Number, "number_literal char_literal"),
		g.Leaf(ast.Boolean, "true false"),
		g.Leaf(ast.Null, "null"),
		g.Node(ast.Binary, "binary_expression", "left:left operator:operator right:right"),
		g.Node(ast.Unary, "unary_expression update_expression pointer_expression", "operator:operator argument:value"),
		g.Node(ast.Cast, "cast_expression", "type:type value:value"),
		g.Node(ast.List, "initializer_list", "*:element"),
	}
}

func cppRows() []g.Row {
	return []g.Row{
		g.Splice("condition_clause", "initializer:init"),
		g.Splice("reference_declarator subscript_argument_list", ""),
		g.Splice("template_function template_method", "arguments:drop"),
		g.Node(ast.Block, "declaration_list", ""),
		g.Node(ast.Class, "class_specifier struct_specifier", "name:name <base_class_clause>:type body:body"),
		g.Node(ast.Function, "lambda_expression", "declarator:none body:body"),
		g.Splice("abstract_function_declarator", "parameters:parameter"),
		g.Node(ast.Parameter, "optional_parameter_declaration", "type:type declarator:target default_value:value"),
		g.Node(ast.Loop, "for_range_loop", "type:type declarator:target right:value body:body"),
		g.Node(ast.Try, "try_statement", "body:body"),
		g.Node(ast.Catch, "catch_clause", "parameters:target body:body"),
		g.Node(ast.Throw, "throw_statement", "*:value"),
		g.Node(ast.New, "new_expression", "type:callee arguments:argument"),
		g.Node(ast.Member, "qualified_identifier", "scope:object name:name"),
		g.Leaf(ast.Identifier, "namespace_identifier this"),
		g.Node(ast.String, "raw_string_literal", "<raw_string_delimiter>:drop"),
		g.Leaf(ast.Text, "raw_string_content"),
	}
}

// defineEach gives a variable with no initial value a definition. A prototype defines nothing.
func defineEach(declaration *ast.Node) {
	for target := range declaration.All(ast.AsTarget) {
		if target.Kind == ast.Identifier && declaration.Child(ast.AsParameter) == nil {
			g.Wrap(target, ast.Define, ast.AsTarget)
		}
		target.Role = ast.NoRole
	}
}

func imports(include *ast.Node) []ast.Imported {
	header := strings.Trim(include.Child(ast.AsObject).Text(), "<>\"")
	return []ast.Imported{{Node: include, Module: header, SideEffect: true}}
}
