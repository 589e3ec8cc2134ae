package setting

import (
	"context"
	"path"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/ini.v1"

	"github.com/vetdiff/vetdiff/review/data/yamlfile"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

type valueKey struct{}

// Read returns a TOML, YAML, JSON or INI file, by its name. A nil file is a missing value.
func Read(ctx context.Context, file *source.File) Value {
	if file == nil {
		return Value{}
	}
	return source.Remember(&file.Memo, valueKey{}, func() Value {
		if len(file.Text) <= yamlfile.MaxBytes {
			if data, err := decode(ctx, file); err == nil {
				return Value{data}
			}
		}
		return Value{computed{}}
	})
}

func decode(ctx context.Context, file *source.File) (data any, err error) {
	switch path.Ext(file.Path) {
	case ".toml":
		err = toml.Unmarshal(file.Text, &data)
		return data, err
	case ".yml", ".yaml":
		root, err := yamlfile.Parse(file.Path, file.Text)
		if root != nil {
			err = yaml.NodeToValue(root, &data)
		}
		return data, err
	case ".json", ".jsonc", ".eslintrc":
		return Literal(modules.Object(ctx, file)).data, nil
	}
	parsed, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, InsensitiveKeys: true, SkipUnrecognizableLines: true}, file.Text)
	if err != nil {
		return nil, err
	}
	sections := map[string]any{}
	for _, section := range parsed.Sections() {
		keys := map[string]any{}
		for _, key := range section.Keys() {
			keys[key.Name()] = strings.TrimSpace(key.Value())
		}
		sections[section.Name()] = keys
	}
	return sections, nil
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
