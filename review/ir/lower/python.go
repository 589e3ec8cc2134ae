package lower

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func python() *dialect {
	return &dialect{
		renamed: strings.NewReplacer(
			"six.moves.http_client", "http.client", "six.moves.", "", "urlparse.", "urllib.parse."),
		constructor: "__init__", invoked: "__call__", importsMembers: true,
		special: pythonSpecial, signature: pythonSignature,
		operators: map[string]string{"%": ir.Format, "/": ir.Descend, "//": ir.Quotient},
	}
}

func pythonSpecial(b *builder, node *ast.Node) *ir.Node {
	switch {
	case node.Kind == ast.Index && node.Child(ast.AsKey).Type() == "slice":
		return b.node(ir.Slice, node, b.value(node.Child(ast.AsObject)))
	case node.Kind != ast.Call:
		return nil
	case node.Child(ast.AsCallee).Text() == "super":
		return b.node(ir.Super, node)
	case node.Child(ast.AsCallee).Text() == "isinstance" && node.Argument(1).Text() == "str":
		return b.node(ir.IsText, node, b.value(node.Argument(0)))
	case node.Name() == "__init__" && node.Receiver().Is(ast.Call):
		call := b.call(node)
		call.At(0).Text = ir.Constructor
		return call
	}
	return b.loaded(node)
}

func pythonSignature(b *builder, f *ir.Function, _ *ast.Node) {
	isDecorated := func(names ...string) bool {
		return slices.ContainsFunc(f.Decorators, func(d *ir.Node) bool { return slices.Contains(names, d.LastName()) })
	}
	f.Static, f.Getter = isDecorated("staticmethod"), isDecorated("property", "cached_property")
	if f.Class != nil && !f.Static {
		b.takeSelf()
	}
	for _, parameter := range f.Parameters {
		parameter.Hinted = true
	}
	isHidden := strings.HasPrefix(f.Name, "_") && !strings.HasSuffix(f.Name, "__")
	f.Public = f.IsTop() && f.Name != "" && !isHidden && (f.Class == nil || !strings.HasPrefix(f.Class.Name, "_"))
	f.Abstract = isDecorated("abstractmethod")
}
