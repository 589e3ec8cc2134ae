package lower

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// isWrapper reports whether a generic type stands for its argument, as far as its methods and its content go.
func isWrapper(name string) bool {
	switch name {
	case "Optional", "Annotated", "Promise", "Readonly", "Partial", "Option", "Result", "Box", "Arc", "Rc",
		"State", "Data", "Extension", "Json", "Query", "Form":
		return true
	}
	return false
}

func isList(name string) bool {
	switch name {
	case "List", "list", "IList", "Set", "Collection", "ICollection", "IEnumerable", "Array", "Vec":
		return true
	}
	return false
}

// elementOf reads the one plain name that follows a list's, as in List<Parcel>. It goes by the text, because some
// grammars leave a type's arguments out.
func (b *builder) elementOf(list *ast.Node) *ir.Type {
	rest, end := b.module.Source[list.End:], 1
	for end < len(rest) && source.IsNamePart(rest[end]) {
		end++
	}
	if end == 1 || end >= len(rest) || !slices.Contains([]string{"<>", "[]"}, rest[:1]+rest[end:end+1]) {
		return nil
	}
	return &ir.Type{Name: b.name(list, rest[1:end]), Words: []string{rest[1:end]}}
}

// typeOf reads a written type. It returns nil if there is none, or if it is left to the compiler.
func (b *builder) typeOf(written *ast.Node) *ir.Type {
	if written == nil {
		return nil
	}
	t, names := &ir.Type{}, []*ast.Node(nil)
	var read func(node *ast.Node)
	read = func(node *ast.Node) {
		switch {
		case node.Is(ast.Identifier, ast.Member):
			names, t.Words = append(names, node), append(t.Words, lastName(node.Name()))
		case node.Is(ast.Call):
			t.Options = append(t.Options, b.lower(node))
		case node.Is(ast.Parameter):
			read(node.Child(ast.AsType))
		case node.Is(ast.String):
			// Literal types are constants, and Python may quote a class's name.
			t.Words = append(t.Words, "Literal")
		default:
			if kind := node.Type(); kind == "object_type" || kind == "map_type" || kind == "function_type" {
				names, t.Words = append(names, nil), append(t.Words, strings.TrimSuffix(kind, "_type"))
			}
			for child := range node.Children() {
				read(child)
			}
		}
	}
	if read(written); len(t.Words) == 0 || t.Words[0] == "var" {
		return nil
	}
	for len(names) > 1 && isWrapper(names[0].Name()) {
		names = names[1:]
	}
	if len(names) > 0 && names[0] != nil {
		t.Name = b.lower(names[0])
	}
	if len(names) > 0 && names[0] != nil && isList(names[0].Name()) {
		t.Element = b.elementOf(names[0])
	}
	t.Words = slices.Clip(t.Words)
	return t
}

func lastName(name string) string { return name[strings.LastIndexAny(name, `.\`)+1:] }
