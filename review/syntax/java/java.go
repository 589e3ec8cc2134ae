// Package java describes Java.
package java

import (
	"cmp"

	sitter "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is Java's.
var Grammar = &g.Grammar{
	Language: sitter.Language, Rows: rows, Imports: imports,
	Modifiers:   "public protected private static final abstract synchronized native transient volatile",
	ImportLines: []string{"import "}, MembersInScope: true,
	Bodies: g.Bodies{Find: bodies.Braced, Empty: "{}", Before: "class C{C()", After: "}"},
}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "line_comment block_comment"),
		g.Splice("argument_list annotation_argument_list formal_parameters inferred_parameters "+
			"parenthesized_expression modifiers superclass super_interfaces extends_interfaces type_list "+
			"switch_block switch_label finally_clause resource_specification catch_type enum_body_declarations", ""),
		g.Splice("catch_formal_parameter", "name:target <catch_type>:type"),
		g.Node(ast.Block, "block constructor_body class_body interface_body enum_body annotation_type_body", ""),
		g.Node(ast.Statement, "expression_statement", "*:value"),
		g.Node(ast.Import, "import_declaration", ""),
		g.Node(ast.Function, "method_declaration constructor_declaration compact_constructor_declaration "+
			"lambda_expression",
			"name:name parameters:parameter type:type body:body"),
		g.Node(ast.Parameter, "formal_parameter", "name:target type:type"),
		g.Node(ast.Parameter, "spread_parameter",
			"<variable_declarator>:target <modifiers>:none *:type '...':modifier"),
		g.Node(ast.Class, "class_declaration interface_declaration enum_declaration record_declaration "+
			"annotation_type_declaration",
			"name:name superclass:type interfaces:type <extends_interfaces>:type parameters:parameter body:body"),
		g.Node(ast.Decorator, "annotation marker_annotation", "name:callee arguments:argument", g.Annotation),
		g.Node(ast.Declaration, "local_variable_declaration field_declaration constant_declaration", "type:type"),
		g.Node(ast.Define, "variable_declarator resource", "name:target type:type value:value"),
		g.Node(ast.Assign, "assignment_expression", "left:target operator:operator right:value", g.PlainAssign),
		g.Node(ast.If, "if_statement", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Conditional, "ternary_expression", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Switch, "switch_expression", "condition:condition"),
		g.Node(ast.Case, "switch_block_statement_group", "<switch_label>:label *:body"),
		g.Node(ast.Arm, "switch_rule", "<switch_label>:label *:body"),
		g.Node(ast.Loop, "for_statement enhanced_for_statement while_statement do_statement",
			"init:init condition:condition update:update type:type name:target value:value body:body"),
		g.Node(ast.Try, "try_statement try_with_resources_statement",
			"resources:init body:body <finally_clause>:finally"),
		g.Node(ast.Catch, "catch_clause", "body:body"),
		g.Node(ast.Return, "return_statement", "*:value"),
		g.Node(ast.Throw, "throw_statement", "*:value"),
		g.Leaf(ast.Break, "break_statement"),
		g.Leaf(ast.Continue, "continue_statement"),
		g.Node(ast.Call, "method_invocation", "object:object name:name arguments:argument", g.MethodCall),
		g.Node(ast.Call, "explicit_constructor_invocation", "constructor:callee arguments:argument"),
		g.Node(ast.New, "object_creation_expression", "type:callee arguments:argument <class_body>:body"),
		g.Node(ast.Member, "field_access", "object:object field:name"),
		g.Node(ast.Member, "scoped_identifier scoped_type_identifier", "0:object 1:name"),
		g.Node(ast.Index, "array_access", "array:object index:key"),
		g.Leaf(ast.Identifier, "identifier type_identifier this super "+
			"integral_type floating_point_type boolean_type void_type"),
		g.Node(ast.String, "string_literal", ""),
		g.Node(ast.String, "character_literal", "", g.Quoted),
		g.Leaf(ast.Text, "string_fragment multiline_string_fragment escape_sequence"),
		g.Leaf(ast.Number, "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal "+
			"decimal_floating_point_literal hex_floating_point_literal"),
		g.Leaf(ast.Boolean, "true false"),
		g.Leaf(ast.Null, "null_literal"),
		g.Node(ast.Binary, "binary_expression instanceof_expression",
			"left:left operator:operator 'instanceof':operator right:right"),
		g.Node(ast.Unary, "unary_expression update_expression",
			"operator:operator '++':operator '--':operator *:value"),
		g.Node(ast.Cast, "cast_expression", "type:type value:value"),
		g.Node(ast.Cast, "array_creation_expression", "type:type value:value"),
		g.Node(ast.List, "array_initializer element_value_array_initializer", "*:element"),
		g.Node(ast.Pair, "element_value_pair", "key:keyword value:value"),
	}
}

func imports(statement *ast.Node) []ast.Imported {
	imported := ast.Imported{
		Node:     statement,
		Module:   cmp.Or(statement.ChildOfType("scoped_identifier"), statement.ChildOfType("identifier")).Text(),
		Static:   statement.HasModifier("static"),
		Wildcard: statement.ChildOfType("asterisk") != nil,
	}
	if !imported.Wildcard {
		imported.Binds = []ast.Bind{g.BindLast("", imported.Module)}
	}
	return []ast.Imported{imported}
}
