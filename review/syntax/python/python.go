// Package python describes Python.
package python

import (
	"slices"
	"strings"

	sitter "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Grammar is Python's.
var Grammar = &g.Grammar{
	Language: sitter.Language, Rows: rows, Imports: imports, Modifiers: "async",
	ImportLines:   []string{"import ", "from "},
	HeadLines:     []string{"if ", "elif ", "else:", "try:", "except", "finally:"},
	JoinsComments: true, AssignmentDeclares: true, Loaders: []string{"__import__", "importlib.import_module"},
	Bodies: g.Bodies{
		Find: bodies.Indented, Empty: "()", Before: "def f():\n", After: "\n", Keeps: []string{"import", "global"},
	},
}

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "comment"),
		g.Drop("line_continuation string_start string_end type_conversion keyword_separator positional_separator"),
		g.Splice("argument_list parameters lambda_parameters parenthesized_expression type else_clause finally_clause "+
			"with_clause with_item if_clause as_pattern_target case_pattern", ""),
		g.Splice("interpolation", "format_specifier:drop"),
		g.Node(ast.Block, "block", ""),
		g.Node(ast.Statement, "expression_statement", "*:value"),
		g.Node(ast.Import, "import_statement future_import_statement", ""),
		g.Node(ast.Import, "import_from_statement", "module_name:object"),
		g.Leaf(ast.Word, "dotted_name relative_import"),
		g.Node(ast.Function, "function_definition lambda", "name:name parameters:parameter return_type:type body:body"),
		g.Node(ast.Parameter, "default_parameter typed_default_parameter typed_parameter",
			"type:type value:value 0:target"),
		g.Node(ast.Class, "class_definition", "name:name superclasses:type body:body"),
		g.Node(ast.Other, "decorated_definition", "definition:value", decorate),
		g.Node(ast.Decorator, "decorator", "*:value"),
		g.Node(ast.Assign, "assignment augmented_assignment", "left:target operator:operator right:value type:type"),
		g.Node(ast.Assign, "named_expression", "name:target value:value"),
		g.Node(ast.Assign, "as_pattern", "0:value 1:target"),
		g.Node(ast.Global, "global_statement nonlocal_statement", "*:target"),
		g.Node(ast.If, "if_statement elif_clause",
			"condition:condition consequence:then alternative:else", g.ChainElse),
		g.Node(ast.Conditional, "conditional_expression", "0:then 1:condition 2:else"),
		g.Node(ast.Switch, "match_statement", "subject:condition body:body", liftArms),
		g.Node(ast.Arm, "case_clause", "consequence:body guard:condition *:label"),
		g.Node(ast.Loop, "for_statement for_in_clause while_statement",
			"left:target right:value condition:condition body:body alternative:else"),
		g.Node(ast.Try, "try_statement", "body:body <else_clause>:else <finally_clause>:finally"),
		g.Node(ast.Catch, "except_clause", "<block>:body alias:target value:type"),
		g.Node(ast.With, "with_statement", "body:body *:init"),
		g.Node(ast.Return, "return_statement", "*:value"),
		g.Node(ast.Throw, "raise_statement", "0:value"),
		g.Leaf(ast.Break, "break_statement"),
		g.Leaf(ast.Continue, "continue_statement"),
		g.Node(ast.Call, "call", "function:callee arguments:argument"),
		g.Node(ast.Call, "print_statement exec_statement", "'print':callee 'exec':callee *:argument"),
		g.Node(ast.Pair, "keyword_argument", "name:keyword value:value"),
		g.Node(ast.Member, "attribute", "object:object attribute:name"),
		g.Node(ast.Index, "subscript", "value:object *:key"),
		g.Leaf(ast.Identifier, "identifier"),
		g.Node(ast.String, "string concatenated_string", ""),
		g.Leaf(ast.Text, "string_content"),
		g.Leaf(ast.Number, "integer float"),
		g.Leaf(ast.Boolean, "true false"),
		g.Leaf(ast.Null, "none"),
		g.Node(ast.Binary, "binary_operator boolean_operator comparison_operator",
			"operator:operator operators:operator 0:left *:right"),
		g.Node(ast.Unary, "unary_operator not_operator await",
			"operator:operator 'not':operator 'await':operator *:value"),
		g.Node(ast.List, "list tuple set expression_list pattern_list tuple_pattern list_pattern", "*:element"),
		g.Node(ast.Map, "dictionary", "*:element"),
		g.Node(ast.Pair, "pair", "key:key value:value"),
		g.Node(ast.Spread, "list_splat dictionary_splat list_splat_pattern dictionary_splat_pattern", "*:value"),
		g.Node(ast.Comprehension, "list_comprehension set_comprehension dictionary_comprehension generator_expression",
			"body:body <if_clause>:condition"),
	}
}

// decorate moves decorators into their definition.
func decorate(wrapper *ast.Node) {
	definition := wrapper.Child(ast.AsValue)
	if definition == nil {
		return
	}
	isDefinition := func(child *ast.Node) bool { return child == definition }
	others := slices.DeleteFunc(slices.Collect(wrapper.Children()), isDefinition)
	wrapper.Kind, wrapper.Symbol = definition.Kind, definition.Symbol
	g.SetChildren(wrapper, slices.AppendSeq(others, definition.Children())...)
}

func liftArms(match *ast.Node) {
	arms := match.Child(ast.AsBody).Children()
	g.SetChildren(match, slices.AppendSeq(slices.Collect(match.All(ast.AsCondition)), arms)...)
}

func imports(statement *ast.Node) []ast.Imported {
	from := ast.Imported{Node: statement, From: true, Module: statement.Child(ast.AsObject).Text()}
	if statement.Type() == "future_import_statement" {
		from.Module = "__future__"
	}
	var plain []ast.Imported
	for child := range statement.All(ast.NoRole) {
		name, alias := child.Text(), ""
		switch child.Type() {
		case "aliased_import":
			name, alias = child.First.Text(), child.ChildOfType("identifier").Text()
		case "wildcard_import":
			from.Wildcard = true
			continue
		case "dotted_name":
		default:
			continue
		}
		if from.Module != "" {
			from.Names = append(from.Names, ast.ImportedName{Span: child.Span, Name: name, Alias: alias})
			from.Binds = append(from.Binds, g.BindLast(alias, strings.TrimSuffix(from.Module, ".")+"."+name))
			continue
		}
		bind := ast.Bind{Local: alias, Path: name}
		if root, _, _ := strings.Cut(name, "."); alias == "" {
			bind = ast.Bind{Local: root, Path: root}
		}
		plain = append(plain, ast.Imported{Node: statement, Module: name, Alias: alias, Binds: []ast.Bind{bind}})
	}
	if from.Module != "" {
		return []ast.Imported{from}
	}
	return plain
}
