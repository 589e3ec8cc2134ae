package javascript

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Module spells a module's name as resolved names do: Node's own modules lose their "node:".
func Module(specifier string) string { return strings.TrimPrefix(specifier, "node:") }

func imports(statement *ast.Node) []ast.Imported {
	imported := ast.Imported{Node: statement, Reexport: statement.Type() == "export_statement"}
	required := statement.ChildOfType("import_require_clause").ChildOfType("string")
	source := cmp.Or(statement.Child(ast.AsObject), required)
	imported.Module, _ = source.StringValue()
	imported.TypeOnly = statement.ChildOfType("type") != nil || strings.HasPrefix(statement.Text(), "export type ")
	imported.SideEffect = !imported.Reexport && source != nil && source.Parent == statement &&
		statement.ChildOfType("import_clause") == nil
	module := Module(imported.Module)
	for node := range statement.Walk() {
		switch node.Type() {
		case "namespace_import", "namespace_export", "import_require_clause":
			imported.Alias = node.ChildOfType("identifier").Text()
			imported.Binds = append(imported.Binds, ast.Bind{Local: imported.Alias, Path: module})
		case "import_clause":
			if local := node.ChildOfType("identifier"); local != nil {
				name := ast.ImportedName{Span: local.Span, Name: "default", Alias: local.Text()}
				imported.Names = append(imported.Names, name)
				imported.Binds = append(imported.Binds, ast.Bind{Local: local.Text(), Path: module})
			}
		case "named_imports", "export_clause":
			imported.From = true
		case "import_specifier", "export_specifier":
			name := specifier(node)
			imported.Names = append(imported.Names, name)
			path := strings.TrimSuffix(module+"."+name.Name, ".default")
			imported.Binds = append(imported.Binds, ast.Bind{Local: cmp.Or(name.Alias, name.Name), Path: path})
		}
	}
	if imported.Reexport {
		imported.Wildcard, imported.Binds = !imported.From && imported.Alias == "", nil
	}
	return []ast.Imported{imported}
}

func specifier(node *ast.Node) ast.ImportedName {
	name := ast.ImportedName{Span: node.Span}
	for part := range node.Children() {
		switch {
		case part.Kind == ast.Token && part.Text() != "default":
			name.TypeOnly = name.TypeOnly || part.Text() == "type"
		case name.Name == "":
			name.Name = part.Text()
		default:
			name.Alias = part.Text()
		}
	}
	return name
}
