package taint

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// typed gives a value what its declared type tells.
func (f *frame) typed(v *value, written *ast.Node) *value {
	name := syntax.TypeName(written)
	if name.Name() == "Optional" || name.Name() == "Annotated" {
		name = typeArgument(name)
	}
	switch {
	case name == nil, name.Name() == "var", v.constant != notConstant:
		return v
	case holdsNumbers(name) && !strings.Contains(written.Text(), "str"):
		return verdict(v.ifTrue, v.ifFalse)
	case v.entity != nil || strings.HasPrefix(v.name, "@") || strings.EqualFold(name.Name(), "string") || name.Name() == "str":
		return v
	}
	typed := v.named(f.code.Resolve(name).Path + "()")
	if typed = f.classify(typed, written); typed.name == catalog.Builder && v == harmless {
		typed.text = ""
	}
	if strings.HasPrefix(typed.name, "@") || v.parts != nil {
		return typed
	}
	class := f.eval(name)
	typed.foreign |= class.foreign
	switch {
	case class.isEnumeration():
		return harmless
	case class.entity != nil && class.entity.node.Is(ast.Class):
		typed.entity = &entity{unit: class.entity.unit, node: class.entity.node, instance: true}
	}
	return typed
}

func typeArgument(generic *ast.Node) *ast.Node { return syntax.TypeName(cmp.Or(generic.Next, generic)) }

func holdsNumbers(typeName *ast.Node) bool {
	if catalog.IsListType(typeName.Name()) {
		typeName = typeArgument(typeName)
	}
	return catalog.IsNumericType(typeName.Name())
}

// isEnumeration reports whether the value is a class whose instances are all written in the code.
func (v *value) isEnumeration() bool {
	if v.entity == nil || !v.entity.node.Is(ast.Class) {
		return false
	}
	for base := range v.entity.node.All(ast.AsType) {
		if strings.HasSuffix(base.Name(), "Enum") || strings.HasSuffix(base.Name(), "Choices") {
			return true
		}
	}
	return v.entity.node.Type() == "enum_declaration"
}

// asField gives a part of an object that a framework has filled with input the type of its field.
func (f *frame) asField(part *value, class *entity, name string) *value {
	if class == nil || !class.node.Is(ast.Class) || len(part.flows) == 0 {
		return part
	}
	written := class.unit.code.Declared(class.node, name).Type()
	if class.unit.family == syntax.Go {
		written = goFieldOf(class.node, name).Child(ast.AsType)
	}
	if written == nil {
		return part
	}
	if catalog.IsConstrained(written.Parent) {
		part = part.harmlessFor(catalog.Examined)
	}
	return f.beside(class.unit, class.unit.code.Root).typed(part, written)
}

// fieldOfGetter returns "size" for getSize, and any other name as it is.
func fieldOfGetter(method string) string {
	for _, prefix := range []string{"get", "is"} {
		if name, found := strings.CutPrefix(method, prefix); found && isCapitalised(name) {
			return strings.ToLower(name[:1]) + name[1:]
		}
	}
	return method
}
