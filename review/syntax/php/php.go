// Package php describes PHP.
package php

import (
	"cmp"
	"strings"

	sitter "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is PHP's. Constructs such as echo and include are calls, and "." is an operator.
var Grammar = &g.Grammar{
	Language: sitter.LanguagePHP, Rows: rows, Imports: imports,
	Punctuation: "( ) [ ] { } , ; \" '", AssignmentDeclares: true,
	// The uses in a namespace with braces are indented, so all of such a namespace counts as the head.
	ImportLines: []string{"use ", "namespace"},
	Bodies: g.Bodies{
		Find: bodies.Braced, Empty: "{}", Before: "<?php function f()", Keeps: []string{"global", "Global", "GLOBAL"},
	},
}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "comment"),
		g.Drop("php_tag text text_interpolation empty_statement heredoc_start heredoc_end reference_modifier"),
		g.Splice("arguments formal_parameters parenthesized_expression else_clause finally_clause switch_block "+
			"match_block match_condition_list base_clause class_interface_clause named_type optional_type "+
			"type_list sequence_expression by_ref heredoc_body nowdoc_body error_suppression_expression "+
			"attribute_list attribute_group", ""),
		g.Node(ast.Block, "compound_statement colon_block declaration_list", ""),
		g.Node(ast.Statement, "expression_statement", "*:value", shortEcho),
		g.Node(ast.Import, "namespace_use_declaration", ""),
		g.Node(ast.Other, "namespace_use_clause", "alias:name 0:object"),
		g.Node(ast.Function, "function_definition method_declaration anonymous_function arrow_function",
			"name:name parameters:parameter return_type:type body:body "+
				"<visibility_modifier>:modifier <static_modifier>:modifier"),
		g.Node(ast.Parameter, "simple_parameter variadic_parameter property_promotion_parameter",
			"name:target type:type default_value:value visibility:modifier"),
		g.Node(ast.Class, "class_declaration interface_declaration trait_declaration enum_declaration anonymous_class",
			"name:name <base_clause>:type <class_interface_clause>:type body:body"),
		g.Node(ast.Decorator, "attribute", "0:callee parameters:argument", g.Annotation),
		g.Node(ast.Declaration, "property_declaration const_declaration", "type:type"),
		g.Node(ast.Define, "property_element const_element static_variable_declaration", "0:target 1:value"),
		g.Node(ast.Assign, "assignment_expression augmented_assignment_expression reference_assignment_expression",
			"left:target operator:operator right:value"),
		g.Node(ast.Global, "global_declaration", "*:target"),
		g.Node(ast.If, "if_statement else_if_clause", "condition:condition body:then alternative:else", g.ChainElse),
		g.Node(ast.Conditional, "conditional_expression", "condition:condition body:then alternative:else"),
		g.Node(ast.Switch, "switch_statement match_expression", "condition:condition"),
		g.Node(ast.Case, "case_statement default_statement", "value:label *:body"),
		g.Node(ast.Arm, "match_conditional_expression match_default_expression",
			"conditional_expressions:label return_expression:body"),
		g.Node(ast.Loop, "for_statement while_statement do_statement",
			"initialize:init condition:condition update:update *:body"),
		g.Node(ast.Loop, "foreach_statement", "0:value 1:target *:body"),
		g.Node(ast.Try, "try_statement", "body:body <finally_clause>:finally"),
		g.Node(ast.Catch, "catch_clause", "type:type name:target body:body"),
		g.Node(ast.Return, "return_statement", "*:value"),
		g.Node(ast.Throw, "throw_expression", "*:value"),
		g.Leaf(ast.Break, "break_statement"),
		g.Leaf(ast.Continue, "continue_statement"),
		g.Node(ast.Call, "function_call_expression", "function:callee arguments:argument"),
		g.Node(ast.Call, "member_call_expression nullsafe_member_call_expression scoped_call_expression",
			"object:object scope:object name:name arguments:argument", g.MethodCall),
		g.Node(ast.Call, "echo_statement print_intrinsic exit_statement "+
			"include_expression include_once_expression require_expression require_once_expression",
			"'echo':callee 'print':callee 'exit':callee "+
				"'include':callee 'include_once':callee 'require':callee 'require_once':callee *:argument"),
		g.Node(ast.Call, "shell_command_expression", "*:argument", g.Backticks),
		g.Node(ast.New, "object_creation_expression", "0:callee <arguments>:argument"),
		g.Node(ast.Pair, "argument", "name:keyword *:value", g.Keyed),
		g.Node(ast.Member, "member_access_expression nullsafe_member_access_expression "+
			"scoped_property_access_expression class_constant_access_expression", "0:object 1:name"),
		g.Node(ast.Index, "subscript_expression", "0:object 1:key"),
		g.Leaf(ast.Identifier, "name variable_name qualified_name namespace_name relative_scope "+
			"primitive_type cast_type"),
		g.Node(ast.String, "string encapsed_string heredoc nowdoc", ""),
		g.Leaf(ast.Text, "string_content escape_sequence nowdoc_string"),
		g.Leaf(ast.Number, "integer float"),
		g.Leaf(ast.Boolean, "boolean"),
		g.Leaf(ast.Null, "null"),
		g.Node(ast.Binary, "binary_expression", "left:left operator:operator right:right"),
		g.Node(ast.Unary, "unary_op_expression update_expression", "operator:operator argument:value"),
		g.Node(ast.Cast, "cast_expression", "type:type value:value"),
		g.Node(ast.Map, "array_creation_expression", "*:element"),
		g.Node(ast.List, "list_literal pair", "*:element"),
		g.Node(ast.Pair, "array_element_initializer", "0:key 1:value", positional),
		g.Node(ast.Spread, "variadic_unpacking", "*:value"),
	}
}

func positional(element *ast.Node) {
	if element.First != nil && element.First.Next == nil {
		g.Become(element, element.First)
	}
}

// shortEcho makes a call of "<?=" from the expression that follows it.
func shortEcho(statement *ast.Node) {
	before := strings.TrimRight(statement.Source.Text[:statement.Start], " \t\n")
	if statement.First == nil || !strings.HasSuffix(before, "<?=") {
		return
	}
	statement.Start = len(before) - len("<?=")
	callee := &ast.Node{
		Kind: ast.Identifier, Role: ast.AsCallee, Source: statement.Source,
		Span: ast.Span{Start: statement.Start, End: len(before)},
	}
	statement.First.Role = ast.AsArgument
	g.SetChildren(statement, g.Group(ast.Call, ast.AsValue, callee, statement.First))
}

func imports(statement *ast.Node) []ast.Imported {
	imported := ast.Imported{Node: statement, Module: statement.ChildOfType("namespace_name").Text()}
	imported.From = imported.Module != ""
	var plain []ast.Imported
	for clause := range cmp.Or(statement.ChildOfType("namespace_use_group"), statement).Children() {
		if clause.Type() != "namespace_use_clause" {
			continue
		}
		name, alias := clause.Child(ast.AsObject).Text(), clause.Child(ast.AsName).Text()
		for _, holder := range []*ast.Node{statement, clause} {
			imported.Static = imported.Static ||
				holder.ChildOfType("function") != nil || holder.ChildOfType("const") != nil
		}
		imported.Names = append(imported.Names, ast.ImportedName{Span: clause.Span, Name: name, Alias: alias})
		imported.Binds = append(imported.Binds, g.BindLast(alias, imported.Module+"\\"+name))
		plain = append(plain, ast.Imported{
			Node: statement, Module: name, Alias: alias, Static: imported.Static,
			Binds: []ast.Bind{g.BindLast(alias, name)},
		})
	}
	if imported.From {
		return []ast.Imported{imported}
	}
	return plain
}
