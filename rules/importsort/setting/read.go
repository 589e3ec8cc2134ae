package setting

import (
	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

type valueKey struct{}

// Read returns a TOML, YAML, JSON or INI file, by its name. A nil file is a missing value.
func Read(file *source.File) Value {
	if file == nil {
		return Value{}
	}
	return source.Remember(&file.Memo, valueKey{}, func() Value {
		root, err := data.Read(file)
		if err != nil {
			return Value{computed{}}
		}
		return Value{plain(root)}
	})
}

// plain drops the places, so that a file's values can stand beside those of a program.
func plain(node *data.Node) any {
	switch {
	case node.Is(data.Scalar):
		return node.Value
	case node.Is(data.List):
		items := []any{}
		for _, item := range node.Children {
			items = append(items, plain(item))
		}
		return items
	case node.Is(data.Map):
		table := map[string]any{}
		for _, entry := range node.Children {
			table[entry.Key] = plain(entry)
		}
		return table
	}
	return nil
}

// Literal returns the value of a JavaScript expression, as far as it is written out.
func Literal(node *ast.Node) Value {
	switch {
	case node == nil:
		return Value{}
	case node.Is(ast.Number, ast.Boolean):
		return Value{node.Text()}
	case node.Is(ast.List):
		items := []any{}
		for item := range node.Children() {
			items = append(items, Literal(item).data)
		}
		return Value{items}
	case node.Is(ast.Map):
		table := map[string]any{}
		for entry := range node.Children() {
			if entry.Is(ast.Pair) {
				table[entry.Name()] = Literal(entry.Child(ast.AsValue)).data
			} else {
				table[entry.Text()] = computed{}
			}
		}
		return Value{table}
	}
	if text, constant := node.StringValue(); constant {
		return Value{text}
	}
	return Value{computed{}}
}
