// Package kotlin describes Kotlin.
package kotlin

import (
	"slices"

	sitter "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is Kotlin's.
var Grammar = &g.Grammar{
	Language: sitter.Language, Rows: rows, Imports: imports, ImportLines: []string{"import "}, MembersInScope: true,
	Bodies: g.Bodies{Find: bodies.Braced, Empty: "{}", Before: "fun f()", After: "\n"},
}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "line_comment block_comment shebang"),
		g.Splice("value_arguments function_value_parameters lambda_parameters class_parameters "+
			"primary_constructor parenthesized_expression function_body annotated_lambda interpolation "+
			"when_subject finally_block delegation_specifiers delegation_specifier multi_variable_declaration "+
			"nullable_type", ""),
		g.Splice("modifiers", "<annotation>:decorator *:modifier"),
		g.Splice("variable_declaration", "1:type"),
		g.Node(ast.Block, "block class_body enum_class_body", ""),
		g.Node(ast.Import, "import", "<qualified_identifier>:object <identifier>:name"),
		g.Node(ast.Function, "function_declaration anonymous_function secondary_constructor getter setter",
			"name:name <function_value_parameters>:parameter <function_body>:body <block>:body <user_type>:type",
			mendParameters),
		g.Node(ast.Function, "lambda_literal", "<lambda_parameters>:parameter *:body", groupBody),
		g.Node(ast.Parameter, "parameter class_parameter", "<identifier>:target <user_type>:type <nullable_type>:type"),
		g.Node(ast.Class, "class_declaration object_declaration companion_object",
			"name:name <primary_constructor>:parameter <delegation_specifiers>:type "+
				"<class_body>:body <enum_class_body>:body"),
		g.Node(ast.Decorator, "annotation", "*:value"),
		g.Node(ast.Define, "property_declaration",
			"<variable_declaration>:target <multi_variable_declaration>:target "+
				"<modifiers>:none <user_type>:none *:value"),
		g.Node(ast.Assign, "assignment", "left:target operator:operator right:value", g.PlainAssign),
		g.Node(ast.If, "if_expression", "0:condition 1:then 2:else"),
		g.Node(ast.Switch, "when_expression", "<when_subject>:condition"),
		g.Node(ast.Arm, "when_entry", "condition:label *:body"),
		g.Node(ast.Loop, "for_statement", "0:target 1:value *:body"),
		g.Node(ast.Loop, "while_statement do_while_statement", "condition:condition *:body"),
		g.Node(ast.Try, "try_expression", "<block>:body <finally_block>:finally"),
		g.Node(ast.Catch, "catch_block", "<identifier>:target <user_type>:type <block>:body"),
		g.Node(ast.Return, "return_expression", "label:drop *:value"),
		g.Node(ast.Throw, "throw_expression", "*:value"),
		g.Node(ast.Call, "call_expression constructor_invocation",
			"0:callee <value_arguments>:argument <annotated_lambda>:argument"),
		g.Node(ast.Pair, "value_argument", "0:keyword 1:value", positional),
		g.Node(ast.Member, "navigation_expression", "0:object 1:name"),
		g.Node(ast.Index, "index_expression", "0:object *:key"),
		g.Leaf(ast.Identifier, "this_expression super_expression"),
		g.Node(ast.Identifier, "identifier", "", literalWord),
		g.Node(ast.String, "string_literal multiline_string_literal", ""),
		g.Leaf(ast.Text, "string_content escape_sequence"),
		g.Leaf(ast.Number, "number_literal float_literal character_literal"),
		g.Node(ast.Binary, "binary_expression", "left:left operator:operator right:right"),
		g.Node(ast.Unary, "unary_expression", "operator:operator argument:value"),
		g.Node(ast.Cast, "as_expression", "left:value right:type"),
	}
}

func literalWord(identifier *ast.Node) {
	switch identifier.Text() {
	case "true", "false":
		identifier.Kind = ast.Boolean
	case "null":
		identifier.Kind = ast.Null
	}
}

func positional(argument *ast.Node) {
	if argument.First == nil || argument.First.Next != nil {
		return
	}
	if g.Become(argument, argument.First); argument.Kind == ast.Word {
		argument.Kind = ast.Identifier
	}
}

// mendParameters moves into a parameter what the grammar lists beside it: its annotations and its default value.
func mendParameters(function *ast.Node) {
	var kept, waiting []*ast.Node
	for _, child := range slices.Collect(function.Children()) {
		last := len(kept) - 1
		switch {
		case child.Role != ast.AsParameter:
			kept = append(kept, child)
		case child.Type() == "parameter_modifiers":
			waiting = slices.Collect(child.Children())
		case child.Kind == ast.Parameter:
			if len(waiting) > 0 {
				child.Start = waiting[0].Start
			}
			g.SetChildren(child, slices.AppendSeq(waiting, child.Children())...)
			kept, waiting = append(kept, child), nil
		case last >= 0 && kept[last].Kind == ast.Parameter:
			child.Role, kept[last].End = ast.AsValue, child.End
			g.SetChildren(kept[last], append(slices.Collect(kept[last].Children()), child)...)
		}
	}
	g.SetChildren(function, kept...)
}

// groupBody puts a lambda's statements into a block.
func groupBody(lambda *ast.Node) {
	var head, statements []*ast.Node
	for child := range lambda.Children() {
		if child.Role == ast.AsBody || len(statements) > 0 {
			child.Role, statements = ast.NoRole, append(statements, child)
		} else {
			head = append(head, child)
		}
	}
	if len(statements) > 0 {
		g.SetChildren(lambda, append(head, g.Group(ast.Block, ast.AsBody, statements...))...)
	}
}

func imports(statement *ast.Node) []ast.Imported {
	imported := ast.Imported{
		Node: statement, Module: statement.Child(ast.AsObject).Text(), Alias: statement.Child(ast.AsName).Text(),
		Wildcard: statement.ChildOfType("*") != nil,
	}
	if !imported.Wildcard {
		imported.Binds = []ast.Bind{g.BindLast(imported.Alias, imported.Module)}
	}
	return []ast.Imported{imported}
}
