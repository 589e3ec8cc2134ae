// Package ruby describes Ruby.
package ruby

import (
	sitter "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is Ruby's. A name that stands alone as a statement is a call; require is an import.
var Grammar = &g.Grammar{
	Language: sitter.Language, Rows: rows, Imports: imports, AssignmentDeclares: true, MembersInScope: true,
}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "comment"),
		g.Drop("empty_statement heredoc_end uninterpreted"),
		g.Splice("argument_list method_parameters block_parameters lambda_parameters parenthesized_statements "+
			"interpolation superclass exceptions exception_variable pattern in", ""),
		g.Node(ast.Block, "program body_statement block_body then else do begin ensure", "", bareCalls),
		g.Node(ast.Function, "method singleton_method lambda block do_block",
			"name:name parameters:parameter body:body"),
		g.Node(ast.Parameter, "optional_parameter keyword_parameter splat_parameter "+
			"hash_splat_parameter block_parameter", "name:target value:value"),
		g.Node(ast.Class, "class module singleton_class", "name:name superclass:type body:body"),
		g.Node(ast.Assign, "assignment operator_assignment", "left:target operator:operator right:value"),
		g.Node(ast.If, "if elsif if_modifier",
			"condition:condition consequence:then body:then alternative:else", bareCalls),
		g.Node(ast.If, "unless unless_modifier",
			"condition:condition consequence:else body:else alternative:then", bareCalls),
		g.Node(ast.Conditional, "conditional", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Switch, "case", "value:condition"),
		g.Node(ast.Arm, "when", "pattern:label body:body"),
		g.Node(ast.Loop, "for while until while_modifier until_modifier",
			"pattern:target value:value condition:condition body:body"),
		g.Node(ast.Catch, "rescue", "exceptions:type variable:target body:body"),
		g.Node(ast.Return, "return", "*:value"),
		g.Node(ast.Break, "break", "*:value"),
		g.Node(ast.Continue, "next", "*:value"),
		g.Node(ast.Call, "call",
			"receiver:object method:name arguments:argument block:body", g.MethodCall, markRequire),
		g.Node(ast.Call, "subshell", "*:argument", g.Backticks),
		g.Node(ast.Member, "scope_resolution", "scope:object name:name"),
		g.Node(ast.Index, "element_reference", "object:object *:key"),
		g.Leaf(ast.Identifier, "identifier constant self super instance_variable class_variable global_variable"),
		g.Leaf(ast.Word, "hash_key_symbol simple_symbol"),
		g.Node(ast.String, "string chained_string heredoc_body", ""),
		g.Leaf(ast.Text, "string_content escape_sequence heredoc_content"),
		g.Leaf(ast.Number, "integer float"),
		g.Leaf(ast.Boolean, "true false"),
		g.Leaf(ast.Null, "nil"),
		g.Leaf(ast.Regex, "regex"),
		g.Node(ast.Binary, "binary", "left:left operator:operator right:right"),
		g.Node(ast.Unary, "unary", "operator:operator operand:value"),
		g.Node(ast.List, "array left_assignment_list right_assignment_list", "*:element"),
		g.Node(ast.Map, "hash", "*:element"),
		g.Node(ast.Pair, "pair", "key:key value:value"),
		g.Node(ast.Spread, "splat_argument hash_splat_argument", "*:value"),
	}
}

func bareCalls(parent *ast.Node) {
	for child := range parent.Children() {
		if child.Type() == "identifier" && child.Role != ast.AsCondition {
			g.Wrap(child, ast.Call, ast.AsCallee)
		}
	}
}

func markRequire(call *ast.Node) {
	if name := call.Child(ast.AsCallee).Text(); name == "require" || name == "require_relative" {
		if _, constant := call.Argument(0).StringValue(); constant {
			call.Kind = ast.Import
		}
	}
}

func imports(call *ast.Node) []ast.Imported {
	module, _ := call.Argument(0).StringValue()
	if call.Child(ast.AsCallee).Text() == "require_relative" {
		module = "./" + module
	}
	return []ast.Imported{{Node: call, Module: module, SideEffect: true}}
}
