// Package javascript describes JavaScript and TypeScript.
package javascript

import (
	"slices"
	"unsafe"

	js "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	ts "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// The grammars. JavaScript's reads JSX too.
var (
	Grammar    = dialect(js.Language, func() []g.Row { return slices.Concat(rows(), untypedRows(), jsxRows()) })
	TypeScript = dialect(ts.LanguageTypescript, func() []g.Row {
		return slices.Concat(rows(), typedRows(), assertionRows())
	})
	TSX = dialect(ts.LanguageTSX, func() []g.Row { return slices.Concat(rows(), typedRows(), jsxRows()) })
)

func dialect(language func() unsafe.Pointer, rows func() []g.Row) *g.Grammar {
	return &g.Grammar{
		Language: language, Rows: rows, Imports: imports, Modifiers: "async static var let const default",
		ImportLines: []string{
			"import ", "import{", "import\"", "import'", "import*",
			"export * ", "export {", "export type {",
		},
		Loaders: []string{"require", "import"},
		Bodies: g.Bodies{
			Find: bodies.Braced, Empty: "{}", Before: "function f()", Keeps: []string{"require(", "import("},
		},
	}
}

const functions = "function_declaration function_expression generator_function generator_function_declaration " +
	"arrow_function method_definition"

func rows() []g.Row {
	return []g.Row{
		g.Leaf(ast.Comment, "comment html_comment hash_bang_line"),
		g.Drop("optional_chain empty_statement"),
		g.Splice("arguments formal_parameters parenthesized_expression else_clause finally_clause switch_body "+
			"template_substitution computed_property_name class_heritage", ""),
		g.Node(ast.Block, "statement_block", ""),
		g.Node(ast.Block, "class_body", "", attachDecorators),
		g.Node(ast.Statement, "expression_statement", "*:value"),
		g.Node(ast.Import, "import_statement", "source:object"),
		g.Node(ast.Export, "export_statement",
			"source:object declaration:value value:value", markReexport, decorateExported),
		g.Leaf(ast.Debugger, "debugger_statement"),
		g.Node(ast.Function, functions, "name:name parameters:parameter parameter:parameter body:body"),
		g.Node(ast.Class, "class class_declaration", "name:name <class_heritage>:type body:body"),
		g.Node(ast.Decorator, "decorator", "*:value"),
		g.Node(ast.Declaration, "lexical_declaration variable_declaration", ""),
		g.Node(ast.Define, "variable_declarator", "name:target value:value *:type"),
		g.Node(ast.Assign, "assignment_expression augmented_assignment_expression "+
			"assignment_pattern object_assignment_pattern",
			"left:target operator:operator right:value"),
		g.Node(ast.If, "if_statement", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Conditional, "ternary_expression", "condition:condition consequence:then alternative:else"),
		g.Node(ast.Switch, "switch_statement", "value:condition"),
		g.Node(ast.Case, "switch_case switch_default", "value:label body:body 'default':drop"),
		g.Node(ast.Loop, "for_statement for_in_statement while_statement do_statement",
			"initializer:init condition:condition increment:update "+
				"left:target operator:operator right:value body:body"),
		g.Node(ast.Try, "try_statement", "body:body finalizer:finally"),
		g.Node(ast.Catch, "catch_clause", "parameter:target body:body"),
		g.Node(ast.Return, "return_statement", "*:value"),
		g.Node(ast.Throw, "throw_statement", "*:value"),
		g.Leaf(ast.Break, "break_statement"),
		g.Leaf(ast.Continue, "continue_statement"),
		g.Node(ast.Call, "call_expression", "function:callee arguments:argument"),
		g.Node(ast.New, "new_expression", "constructor:callee arguments:argument"),
		g.Node(ast.Member, "member_expression", "object:object property:name"),
		g.Node(ast.Index, "subscript_expression", "object:object index:key"),
		g.Leaf(ast.Identifier, "identifier shorthand_property_identifier shorthand_property_identifier_pattern "+
			"this super import"),
		g.Leaf(ast.Word, "property_identifier private_property_identifier"),
		g.Node(ast.String, "string template_string", ""),
		g.Leaf(ast.Text, "string_fragment escape_sequence"),
		g.Leaf(ast.Number, "number"),
		g.Leaf(ast.Boolean, "true false"),
		g.Leaf(ast.Null, "null undefined"),
		g.Leaf(ast.Regex, "regex"),
		g.Node(ast.Binary, "binary_expression", "left:left operator:operator right:right"),
		g.Node(ast.Unary, "unary_expression update_expression await_expression",
			"operator:operator 'await':operator *:value"),
		g.Node(ast.List, "array array_pattern", "*:element"),
		g.Node(ast.Map, "object object_pattern", "*:element"),
		g.Node(ast.Pair, "pair pair_pattern", "key:key value:value"),
		g.Node(ast.Spread, "spread_element rest_pattern", "*:value"),
	}
}

func untypedRows() []g.Row {
	return []g.Row{g.Node(ast.Define, "field_definition", "property:target value:value")}
}

func typedRows() []g.Row {
	return []g.Row{
		g.Splice("type_annotation non_null_expression", ""),
		g.Splice("extends_clause implements_clause", "type_arguments:drop"),
		g.Leaf(ast.Identifier, "type_identifier predefined_type"),
		g.Node(ast.Member, "nested_type_identifier", "module:object name:name"),
		g.Node(ast.Parameter, "required_parameter optional_parameter",
			"pattern:target type:type value:value <accessibility_modifier>:modifier 'readonly':modifier"),
		g.Node(ast.Define, "public_field_definition",
			"name:target type:type value:value <accessibility_modifier>:modifier"),
		g.Node(ast.Class, "abstract_class_declaration", "name:name <class_heritage>:type body:body"),
		g.Node(ast.Cast, "as_expression satisfies_expression", "0:value 1:type"),
	}
}

func assertionRows() []g.Row { return []g.Row{g.Node(ast.Cast, "type_assertion", "0:type 1:value")} }

func jsxRows() []g.Row {
	return []g.Row{
		g.Drop("jsx_closing_element"),
		g.Splice("jsx_expression", ""),
		g.Splice("jsx_opening_element", "name:name attribute:argument"),
		g.Node(ast.Element, "jsx_element", "*:body"),
		g.Node(ast.Element, "jsx_self_closing_element", "name:name attribute:argument"),
		g.Node(ast.Pair, "jsx_attribute", "0:key 1:value"),
		g.Leaf(ast.Text, "jsx_text html_character_reference"),
	}
}

// attachDecorators moves decorators into the member that they stand before.
func attachDecorators(body *ast.Node) {
	if body.Child(ast.AsDecorator) == nil {
		return
	}
	var members, waiting []*ast.Node
	for _, child := range slices.Collect(body.Children()) {
		if child.Kind == ast.Decorator {
			waiting = append(waiting, child)
			continue
		}
		if len(waiting) > 0 {
			child.Start = waiting[0].Start
			g.SetChildren(child, slices.AppendSeq(waiting, child.Children())...)
		}
		members, waiting = append(members, child), nil
	}
	g.SetChildren(body, members...)
}

func markReexport(export *ast.Node) {
	if export.Child(ast.AsObject) != nil {
		export.Kind = ast.Import
	}
}

// decorateExported moves the decorators that stand before `export` into their class.
func decorateExported(export *ast.Node) {
	class, decorators := export.Child(ast.AsValue), slices.Collect(export.All(ast.AsDecorator))
	if class == nil || len(decorators) == 0 {
		return
	}
	isDecorator := func(child *ast.Node) bool { return child.Kind == ast.Decorator }
	g.SetChildren(export, slices.DeleteFunc(slices.Collect(export.Children()), isDecorator)...)
	class.Start = export.Start
	g.SetChildren(class, slices.AppendSeq(decorators, class.Children())...)
}
