package flow

import (
	"cmp"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// resolver knows what definitions hold, and follows links into other files.
type resolver struct {
	*Solver
	definitions map[*ir.Variable]*value.Value
	// stored holds the request input that is stored under each name of a field. The solver writing finds it.
	stored    map[string]*value.Value
	writing   *Solver
	isWriting bool
}

func newResolver(s *Solver) *resolver {
	return &resolver{Solver: s, definitions: map[*ir.Variable]*value.Value{}, stored: map[string]*value.Value{}}
}

// definition returns what a variable holds for code that does not see it being set. A cycle finds it unknown.
func (r *resolver) definition(v *ir.Variable) *value.Value {
	if held, found := r.definitions[v]; found {
		return held
	}
	r.definitions[v] = value.Unknown
	there := newFrame(r.Solver, v.Owner)
	var held *value.Value
	if v.Parameter != nil {
		held = there.binder().supplied(v.Parameter)
	} else {
		held = there.typer().typed(r.written(v, there), v.Type)
	}
	if len(v.Members) > 0 {
		entity := *cmp.Or(held.Entity, &value.Entity{})
		held, entity.Members = held.Copy(), v.Members
		held.Entity = &entity
	}
	if r.definitions[v] = held; r.err != nil {
		delete(r.definitions, v)
	}
	return held
}

// written joins what is assigned to a variable, and allows for what other code may do to it.
func (r *resolver) written(v *ir.Variable, there *frame) *value.Value {
	unknown := value.Unknown.Named("~" + v.Name)
	if setting := r.injected(v); setting != nil {
		return setting
	}
	var held *value.Value
	for _, node := range v.Values {
		if node.Is(ir.Sequence) && node.Function != nil {
			// A method stores it. Any checks on its way there are not seen from here.
			stored := newFrame(r.Solver, node.Function).eval(node)
			if !node.Function.Constructor {
				stored = stored.Changed(func(f *value.Flow) { f.Guessed = true })
			}
			held = value.Join(held, stored.Softened())
		} else {
			held = value.Join(held, there.combiner().owned(node, "~."+v.Name))
		}
	}
	isField := v.Slot < 0 && !v.Global
	switch {
	case held == nil, held.Constant == value.ANull, isField && held.IsConstant() && !v.Fixed:
		return there.selector().classify(unknown, &ir.Node{Op: ir.Load, Span: v.Span, Variable: v})
	case v.Writes > 1 && !isField:
		// Which value it holds depends on when it is read. Only what kind of thing it is counts.
		unknown.Entity, unknown.Link, unknown.Name = held.Entity, held.Link, cmp.Or(held.Name, unknown.Name)
		return unknown
	case held.Parts != nil && held.Entity == nil && held.Parts.IsEmpty():
		return held.WithRest(value.Unknown)
	case v.Fixed:
		return held
	}
	return held.Softened()
}

// member looks a name up in a module, a class or an instance. Unless it may read other files,
// it only says whether one of them may have the name.
func (r *resolver) member(object *value.Value, name string, mayRead bool) (found *value.Value, mayBeElsewhere bool) {
	e := object.Entity
	switch {
	case e == nil:
		return nil, false
	case e.Members[name] != nil:
		return boundTo(r.definition(e.Members[name]), object), false
	case e.Scope != program.Scope{} && mayRead:
		return r.moduleMember(e.Scope, name), false
	case e.Scope != program.Scope{}:
		return nil, true
	}
	for _, class := range e.Classes {
		own := r.classMember(object, class, name, mayRead)
		found, mayBeElsewhere = value.Join(found, own), mayBeElsewhere || own == nil && !mayRead
	}
	return found, mayBeElsewhere
}

// moduleMember also looks in the value that a module stands for, to which it may have added other members.
func (r *resolver) moduleMember(scope program.Scope, name string) *value.Value {
	if found := r.symbol(r.program.Member(scope, name)); found != nil {
		return found
	}
	if whole := r.program.ValueOf(scope); whole != nil {
		if held := r.force(r.definition(whole)); held.Entity == nil || held.Entity.Scope == (program.Scope{}) {
			return r.partOf(held, name)
		}
	}
	return nil
}

func (r *resolver) classMember(object *value.Value, class *ir.Class, name string, mayRead bool) *value.Value {
	for owner := range r.program.Lineage(class) {
		field, methods := program.DeclaredHere(owner, name)
		if field == nil && methods == nil && mayRead {
			field, methods = r.program.Declared(owner, name)
		}
		switch {
		case object.Entity.Inherited && owner == class:
		case methods != nil:
			return methodsOf(object, class, methods)
		case field != nil:
			return r.definition(field)
		case owner != class && owner.Name == name && object.Entity.Instance:
			// A structure that is embedded in another is selected by the name of its type.
			return &value.Value{Text: model.Hole, Entity: &value.Entity{Classes: []*ir.Class{owner}, Instance: true}}
		}
		if !mayRead {
			return nil
		}
	}
	if !object.Entity.Instance && name == "new" {
		return object // calling a class makes an instance
	} else if !object.Entity.Instance {
		return r.symbol(r.program.Nested(class, name))
	}
	// An interface need not list its methods.
	if class.Interface {
		return methodsOf(object, nil, r.program.Overrides(class, name))
	}
	return nil
}

func methodsOf(object *value.Value, class *ir.Class, methods []*ir.Function) *value.Value {
	if len(methods) == 0 {
		return nil
	}
	if object.Entity.Exact || !object.Entity.Instance {
		class = nil
	}
	self := object
	if object.Entity.Inherited {
		self = object.Copy()
		self.Entity = &value.Entity{Classes: object.Classes(), Instance: true}
	}
	entity := &value.Entity{}
	for _, method := range methods {
		entity.Functions = append(entity.Functions, value.Closure{Function: method, Self: self, Virtual: class})
	}
	return &value.Value{Text: model.Hole, Entity: entity}
}

// symbol returns the value of a definition or a scope, or nil.
func (r *resolver) symbol(found program.Symbol) *value.Value {
	switch {
	case found.Variable != nil:
		return r.definition(found.Variable.Root())
	case found.Exists():
		return &value.Value{Origin: value.Unknown.Origin, Text: model.Hole, Entity: &value.Entity{Scope: found.Scope}}
	}
	return nil
}
