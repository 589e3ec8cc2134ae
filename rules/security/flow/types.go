package flow

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// typer gives values what their declared types tell.
type typer struct{ *frame }

func (t typer) typed(v *value.Value, declared *ir.Type) *value.Value {
	switch {
	case declared == nil, v.IsConstant():
		return v
	case model.IsHarmlessType(declared):
		return value.Verdict(v.IfTrue, v.IfFalse)
	case declared.Name == nil, v.Entity != nil, strings.HasPrefix(v.Name, "@"), model.IsTextType(declared),
		model.IsFunctionType(declared):
		return v
	}
	if declared.Element != nil && v.HasInput() && v.Parts == nil {
		if element := t.typed(v.Element(), declared.Element); element.Entity != nil || !element.HasInput() {
			return value.Harmless.WithRest(element)
		}
	}
	class := t.eval(declared.Name)
	typed := t.selector().classify(v.Named(strings.TrimPrefix(class.Name, "~")+"()"), declared.Name)
	if strings.HasPrefix(typed.Name, "@") || v.Link != nil && v.Link.Kind == value.ByCall && !v.HasInput() &&
		class.Link == nil {
		return typed
	}
	// The class says which parts of input are numbers, so it is worth reading at once.
	if v.HasInput() {
		class = t.names.force(class)
	}
	switch {
	case class.IsEnumeration():
		return value.Harmless
	case len(class.Classes()) > 0:
		typed = typed.Copy()
		typed.Link, typed.Entity = nil, &value.Entity{Classes: class.Classes(), Instance: true}
	case class.Link != nil:
		typed = typed.Copy()
		typed.Link = &value.Link{Kind: value.ByInstance, Scope: t.function, Parent: class}
	}
	return typed
}

// asField gives a part of an object that holds input the type of its field.
func (t typer) asField(part, object *value.Value, name string) *value.Value {
	if !part.HasInput() {
		return part
	}
	for _, class := range object.Classes() {
		for owner := range t.program.Lineage(class) {
			field := cmp.Or(owner.Fields[name], owner.Fields[fieldOfGetter(name)])
			if field == nil {
				continue
			}
			if model.IsConstrained(field.Decorators, field.Type, field.Value()) ||
				model.HasValidator(owner, field.Name) {
				part = part.Marked(model.Examined)
			}
			return newFrame(t.Solver, field.Owner).typer().typed(part, field.Type)
		}
	}
	return part
}

// fieldOfGetter returns "size" for getSize, and any other name as it is.
func fieldOfGetter(method string) string {
	for _, prefix := range []string{"get", "is"} {
		if name, found := strings.CutPrefix(method, prefix); found && name != "" && name[0] <= 'Z' {
			return strings.ToLower(name[:1]) + name[1:]
		}
	}
	return method
}

// declaredResult gives what a function returns the type that the function declares, if nothing else is known of it.
func (t typer) declaredResult(result *value.Value, function *ir.Function) *value.Value {
	if function.Result == nil || result.Parts != nil ||
		function.Fails && !function.Result.Has("error") && result.Link == nil {
		return result
	}
	if model.IsHarmlessType(function.Result) && result.Link == nil {
		return value.Verdict(result.IfTrue, result.IfFalse)
	}
	return newFrame(t.Solver, function.Parent).typer().typed(result, function.Result)
}
