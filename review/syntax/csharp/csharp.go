// Package csharp describes C#.
package csharp

import (
	sitter "github.com/tree-sitter/tree-sitter-c-sharp/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is C#'s.
var Grammar = &g.Grammar{
	Language: sitter.Language, Rows: rows, Imports: imports, MembersInScope: true,
	Bodies: g.Bodies{Find: bodies.Braced, Empty: "{}", Before: "class C{async void f()", After: "}"},
}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "comment shebang_directive"),
		g.Drop("empty_statement interpolation_start interpolation_quote interpolation_brace " +
			"interpolation_format_clause raw_string_start raw_string_end"),
		g.Splice("argument_list bracketed_argument_list attribute_argument_list parameter_list "+
			"parenthesized_expression global_statement switch_body finally_clause base_list attribute_list "+
			"arrow_expression_clause interpolation constant_pattern", ""),
		g.Splice("variable_declaration", "type:type"),
		g.Splice("catch_declaration", "type:type name:target"),
		g.Splice("generic_name", "<type_argument_list>:drop"),
		g.Node(ast.Block, "block declaration_list preproc_else", ""),
		g.Node(ast.Statement, "expression_statement", "*:value"),
		g.Node(ast.Import, "using_directive", "name:name *:object"),
		g.Node(ast.If, "preproc_if preproc_elif", "condition:condition alternative:else *:then"),
		g.Node(ast.Function, "method_declaration constructor_declaration local_function_statement "+
			"lambda_expression accessor_declaration",
			"name:name parameters:parameter returns:type type:type body:body <modifier>:modifier"),
		g.Node(ast.Parameter, "parameter", "name:target type:type"),
		g.Node(ast.Class, "class_declaration struct_declaration interface_declaration record_declaration",
			"name:name <base_list>:type body:body <modifier>:modifier"),
		g.Node(ast.Decorator, "attribute", "name:callee *:argument", g.Annotation),
		g.Node(ast.Declaration, "local_declaration_statement field_declaration", "<modifier>:modifier"),
		g.Node(ast.Define, "variable_declarator", "0:target *:value"),
		g.Node(ast.Define, "property_declaration", "name:target type:type value:value <modifier>:modifier"),
		g.Node(ast.Assign, "assignment_expression", "left:target operator:operator right:value", g.PlainAssign),
		g.Node(ast.If, "if_statement", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Conditional, "conditional_expression", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Switch, "switch_statement", "value:condition"),
		g.Node(ast.Case, "switch_section", "<constant_pattern>:label *:body"),
		g.Node(ast.Loop, "for_statement foreach_statement while_statement do_statement",
			"initializer:init condition:condition update:update type:type left:target right:value body:body"),
		g.Node(ast.Try, "try_statement", "body:body <finally_clause>:finally"),
		g.Node(ast.Catch, "catch_clause", "body:body"),
		g.Node(ast.With, "using_statement", "body:body *:init"),
		g.Node(ast.Return, "return_statement", "*:value"),
		g.Node(ast.Throw, "throw_statement throw_expression", "*:value"),
		g.Leaf(ast.Break, "break_statement"),
		g.Leaf(ast.Continue, "continue_statement"),
		g.Node(ast.Call, "invocation_expression", "function:callee arguments:argument"),
		g.Node(ast.New, "object_creation_expression", "type:callee arguments:argument initializer:body"),
		g.Node(ast.Pair, "argument attribute_argument", "name:keyword *:value", g.Keyed),
		g.Node(ast.Member, "member_access_expression", "expression:object name:name"),
		g.Node(ast.Member, "qualified_name conditional_access_expression", "0:object 1:name"),
		g.Splice("member_binding_expression", ""),
		g.Splice("alias_qualified_name", "alias:drop"),
		g.Node(ast.Index, "element_access_expression", "expression:object subscript:key"),
		g.Leaf(ast.Identifier, "identifier predefined_type implicit_parameter"),
		g.Node(ast.String, "string_literal interpolated_string_expression raw_string_literal", ""),
		g.Leaf(ast.Text, "string_literal_content string_content raw_string_content escape_sequence "+
			"verbatim_string_literal"),
		g.Leaf(ast.Number, "integer_literal real_literal character_literal"),
		g.Leaf(ast.Boolean, "boolean_literal"),
		g.Leaf(ast.Null, "null_literal"),
		g.Node(ast.Binary, "binary_expression", "left:left operator:operator right:right"),
		g.Node(ast.Other, "prefix_unary_expression postfix_unary_expression await_expression",
			"*:value", g.Operators(ast.Unary)),
		g.Node(ast.Cast, "cast_expression", "type:type value:value"),
		g.Node(ast.List, "initializer_expression", "*:element"),
	}
}

func imports(using *ast.Node) []ast.Imported {
	imported := ast.Imported{
		Node: using, Module: using.Child(ast.AsObject).Text(), Alias: using.Child(ast.AsName).Text(),
		Static: using.ChildOfType("static") != nil, Reexport: using.ChildOfType("global") != nil,
	}
	if imported.Wildcard = imported.Alias == ""; !imported.Wildcard {
		imported.Binds = []ast.Bind{g.BindLast(imported.Alias, imported.Module)}
	}
	return []ast.Imported{imported}
}
