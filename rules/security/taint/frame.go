package taint

import (
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// frame is one run of a function, or of a file's top level.
type frame struct {
	*analysis
	*unit
	function *ast.Node
	// lexical is the frame whose variables the function sees; caller is the one that called it at site.
	lexical, caller *frame
	site            *ast.Node
	calls, files    int
	// hasInput says that a call on the way here passed input.
	hasInput bool

	slots map[*variable]int
	state state
	self  *variable

	// exit is the state at the returns, and truthy and falsy what has been proved at those with such a result.
	exit, truthy, falsy state
	result              *value
	// breaks and continues gather the states that jump; thrown those that raise.
	breaks, continues, thrown state
	loops                     int

	// inner holds the functions that were made here, and ran those that have been run as callbacks.
	inner []*entity
	ran   map[*ast.Node]bool
}

// variable is a binding, or else a name that the file does not define. A unit has one of each.
type variable struct {
	binding *syntax.Binding
	name    string
}

var this = &variable{name: "this"}

func (a *analysis) newFrame(function *entity, caller *frame, site *ast.Node) *frame {
	f := &frame{
		analysis: a, unit: function.unit, function: function.node, lexical: function.outer, caller: caller, site: site,
		slots: map[*variable]int{}, state: state{reached: true}, self: this,
	}
	if caller != nil {
		f.calls, f.files, f.hasInput, f.state.checked = caller.calls+1, caller.files, caller.hasInput, caller.state.checked
		if caller.unit != f.unit {
			f.files++
		}
	}
	return f
}

// isEntry reports whether the function runs on its own account: as an entry, or as a callback written in a call.
func (f *frame) isEntry() bool { return f.caller == nil || f.function.Role == ast.AsArgument }

func (u *unit) variableOf(identifier *ast.Node) *variable {
	found := u.variableAt[identifier]
	if found != nil {
		return found
	}
	name := identifier.Text()
	if name == "this" || name == "$this" || (name == "super" || name == "self" && u.family != syntax.JavaScript) && u.family != syntax.Python {
		found = this
	} else if binding := u.code.Lookup(identifier); binding != nil {
		found = u.intern(variable{binding: binding})
	} else {
		found = u.intern(variable{name: name})
	}
	u.variableAt[identifier] = found
	return found
}

func (u *unit) intern(v variable) *variable {
	if u.variables[v] == nil {
		u.variables[v] = &v
	}
	return u.variables[v]
}

func (f *frame) get(v *variable) *value {
	if slot, found := f.slots[v]; found && slot < len(f.state.slots) {
		return f.state.slots[slot]
	}
	return nil
}

func (f *frame) set(v *variable, stored *value) {
	slot, found := f.slots[v]
	if !found {
		slot = len(f.slots)
		f.slots[v] = slot
	}
	for len(f.state.slots) <= slot {
		f.state.slots = append(f.state.slots, nil)
	}
	f.state.slots[slot] = stored
}

// seen returns a variable's value in this frame or in one that the function was made in, or nil.
func (f *frame) seen(v *variable) *value {
	if own := f.get(v); own != nil {
		return own
	}
	for outer := f.lexical; outer != nil; outer = outer.lexical {
		found := outer.get(v)
		switch {
		case found == nil:
			continue
		case f.isStale(found) && v.binding != nil && v.binding.Writes == 1 && outer.function.Kind == ast.Module:
			return nil
		case f.isStale(found) && len(found.whole().flows) == 0 && v.binding.Value().Is(ast.New, ast.Call):
			// The outer function had no need to read what it made.
			found = f.once(v.binding.Definition, v.binding.Name, func() *value {
				there := f.beside(outer.unit, outer.function)
				there.lexical = outer
				return there.eval(v.binding.Value())
			})
		case v.binding != nil && v.binding.Writes > 1 && outer.function.Kind == ast.Module:
			found = join(found, unknown)
		}
		return f.fromOutside(v.binding, found)
	}
	return nil
}

// fromOutside allows for what other functions may have done to a variable.
func (f *frame) fromOutside(binding *syntax.Binding, v *value) *value {
	if v.parts != nil && v.entity == nil && len(v.parts.all()) == 0 {
		return v.withRest(unknown)
	}
	if binding != nil && (binding.Definition.Parent.HasModifier("const") || binding.Definition.Parent.HasModifier("final")) {
		return v
	}
	return v.softened()
}

func (f *frame) read(identifier *ast.Node) *value {
	v := f.variableOf(identifier)
	if v == this {
		return f.receiver()
	}
	if found := f.seen(v); found != nil {
		return found.checked(f.state.checked)
	}
	if f.isField(v.binding) {
		if self := f.receiver(); self.field(v.binding.Name) != nil || len(self.flows) > 0 {
			return f.member(self, v.binding.Name, identifier)
		}
	}
	if v.binding == nil {
		return f.classify(f.undefined(identifier), identifier)
	}
	found := f.valueOf(f.unit, v.binding)
	if v.binding.Scope.Is(ast.Class) && found.entity != nil && found.entity.node.Is(ast.Function) {
		return found.boundTo(f.receiver())
	}
	if v.binding.Import != "" {
		return f.classify(found, identifier)
	}
	return found
}

// isField reports whether a bare name means a field of the object that the method runs on.
func (f *frame) isField(binding *syntax.Binding) bool {
	return binding != nil && binding.Target != nil && binding.Scope.Is(ast.Class) && f.function.Is(ast.Function) && !binding.Definition.Parent.HasModifier("static")
}

// receiver returns the object that the method runs on.
func (f *frame) receiver() *value {
	if self := f.seen(f.self); self != nil {
		return self
	}
	self := unknown.named("~self")
	if class := f.function.Enclosing(ast.Class); class != nil {
		self.entity = &entity{unit: f.unit, node: class, instance: true}
	}
	return self
}

func (v *value) boundTo(self *value) *value {
	method := *v.entity
	method.self = self
	bound := v.copy()
	bound.entity = &method
	return bound
}
