// Package shell describes POSIX shell and Bash.
package shell

import (
	sitter "github.com/tree-sitter/tree-sitter-bash/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is the shell's. A command is a call, and a bare word is ast.Text.
var Grammar = &g.Grammar{Language: sitter.Language, Rows: rows, AssignmentDeclares: true}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "comment"),
		g.Splice("simple_expansion", ""),
		g.Node(ast.Block, "compound_statement do_group subshell else_clause", ""),
		g.Node(ast.Function, "function_definition", "name:name body:body", nameFunction),
		g.Node(ast.Assign, "variable_assignment", "name:target value:value"),
		g.Node(ast.If, "if_statement elif_clause",
			"0:condition <elif_clause>:else <else_clause>:else *:then", g.ChainElse),
		g.Node(ast.Switch, "case_statement", "value:condition"),
		g.Node(ast.Arm, "case_item", "value:label *:body"),
		g.Node(ast.Loop, "for_statement while_statement c_style_for_statement",
			"variable:target value:value condition:condition body:body"),
		g.Node(ast.Call, "command", "name:callee argument:argument"),
		g.Leaf(ast.Identifier, "command_name variable_name special_variable_name"),
		g.Node(ast.String, "string concatenation", ""),
		g.Node(ast.String, "raw_string", "", g.Quoted),
		g.Leaf(ast.Text, "word string_content ansi_c_string"),
		g.Leaf(ast.Number, "number"),
	}
}

func nameFunction(function *ast.Node) {
	if name := function.Child(ast.AsName); name != nil {
		name.Kind = ast.Word
	}
}
