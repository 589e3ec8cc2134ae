package flow

import (
	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Some constants and queries stand in resource files, beside the code.

// injected returns the value of a field that a framework fills from its settings, or nil.
func (r *resolver) injected(field *ir.Variable) *value.Value {
	if resource, key := model.InjectedSetting(field); key != "" {
		return r.property(field.Owner.Module, []string{resource}, key)
	}
	return nil
}

// property returns the value of a key in the first of some properties files that has it, or nil.
func (r *resolver) property(from *ir.Module, resources []string, key string) *value.Value {
	for _, name := range resources {
		if text, found := r.program.Property(from, name, key); found {
			return value.Text(text).Softened()
		}
	}
	return nil
}

// mapperRows returns the sinks of a method whose body is a statement in an annotation or in a resource.
func (r *resolver) mapperRows(method *ir.Function) []*model.Row {
	return model.MapperRows(method, func(name string) string { return r.program.Resource(method.Module, name) })
}
