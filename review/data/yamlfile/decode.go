package yamlfile

import (
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/nearest"
)

// Decode fills a struct by its json tags. An unknown key is an error that names the nearest valid one.
func Decode(name string, saved []byte, into any) error {
	root, err := Parse(name, saved)
	if root == nil {
		return err
	}
	if err := check(root, reflect.TypeOf(into), "the file"); err != nil {
		return fmt.Errorf("%s:%w", name, err)
	}
	if crash := panics.Try(func() { err = yaml.NodeToValue(root, into) }); crash != nil {
		return fmt.Errorf("%s: an alias or a tag stands for a value of the wrong kind", name)
	} else if err != nil {
		return located(name, saved, err)
	}
	return nil
}

// CheckKey finds the mistakes that Decode would, in the value of one top-level key whose type is only known at run
// time.
func CheckKey(name string, saved []byte, key string, want reflect.Type) error {
	root, err := Parse(name, saved)
	mapping, isMapping := root.(ast.MapNode)
	if !isMapping {
		return err
	}
	for entries := mapping.MapRange(); entries.Next(); {
		if entries.Key().GetToken().Value != key {
			continue
		}
		if err := check(entries.Value(), want, fmt.Sprintf("%q", key)); err != nil {
			return fmt.Errorf("%s:%w", name, err)
		}
	}
	return nil
}

func errorAt(node ast.Node, format string, args ...any) error {
	return fmt.Errorf("%d: %s", node.GetToken().Position.Line, fmt.Sprintf(format, args...))
}

// check compares a value with its type, to speak of keys and lists where the library would speak of Go.
func check(node ast.Node, want reflect.Type, owner string) error {
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	switch typed := node.(type) {
	case *ast.AnchorNode:
		return check(typed.Value, want, owner)
	case *ast.TagNode:
		return errorAt(node, "in %s, YAML reads %s as a tag; put it in quotes", owner, typed.Start.Value)
	case nil, *ast.AliasNode, *ast.NullNode:
		return nil
	}
	if parsed, ok := reflect.New(want).Interface().(encoding.TextUnmarshaler); ok {
		if err := parsed.UnmarshalText([]byte(node.GetToken().Value)); err != nil {
			return errorAt(node, "%s: %v", owner, err)
		}
		return nil
	}
	switch want.Kind() {
	case reflect.Struct, reflect.Map:
		return checkMapping(node, want, owner)
	case reflect.Slice:
		list, ok := node.(*ast.SequenceNode)
		if !ok {
			return errorAt(node, "%s must be a list, such as [a, b]", owner)
		}
		for _, item := range list.Values {
			if err := check(item, want.Elem(), "each entry of "+owner); err != nil {
				return err
			}
		}
	case reflect.Bool:
		if node.Type() != ast.BoolType {
			return errorAt(node, "%s must be true or false", owner)
		}
	case reflect.Int:
		if node.Type() != ast.IntegerType {
			return errorAt(node, "%s must be a whole number", owner)
		}
	case reflect.String:
		if _, isScalar := node.(ast.ScalarNode); !isScalar {
			return errorAt(node, "%s must be text", owner)
		}
	}
	return nil
}

func checkMapping(node ast.Node, want reflect.Type, owner string) error {
	mapping, ok := node.(ast.MapNode)
	if !ok {
		return errorAt(node, "%s must hold keys with values", owner)
	}
	for entries := mapping.MapRange(); entries.Next(); {
		key, valueType := entries.Key().GetToken().Value, want
		switch {
		case entries.Key().IsMergeKey():
		case want.Kind() == reflect.Map:
			valueType = want.Elem()
		default:
			fields := fieldsOf(want)
			if valueType = fields[key]; valueType == nil {
				valid := slices.Sorted(maps.Keys(fields))
				return errorAt(entries.Key(), "unknown key %q; did you mean %q? (valid: %s)", key,
					nearest.Among(key, valid), strings.Join(valid, ", "))
			}
		}
		if err := check(entries.Value(), valueType, fmt.Sprintf("%q", key)); err != nil {
			return err
		}
	}
	return nil
}

func fieldsOf(structType reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for _, field := range reflect.VisibleFields(structType) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			fields[key] = field.Type
		}
	}
	return fields
}
