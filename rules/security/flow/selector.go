package flow

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// selector reads names and takes parts of values. It reads no other file: where one may know more, it leaves a link.
type selector struct{ *frame }

func (s selector) name(node *ir.Node) *value.Value {
	switch node.Op {
	case ir.Self:
		return s.self()
	case ir.Super:
		self := s.self().Copy()
		self.Entity = &value.Entity{Instance: true, Exact: true, Inherited: true}
		if class := s.function.Receiver(); class != nil {
			self.Entity.Classes = []*ir.Class{class}
		}
		return self
	case ir.Import:
		if s.program.Locate(s.function.Module, node) == "" {
			return s.classify(value.Unknown.Named(node.Text), node)
		}
		return s.classify(linked(node.Text, &value.Link{Scope: s.function, Node: node}), node)
	case ir.Name:
		return s.free(node)
	}
	v := s.load(node.Variable)
	if s.get(node.Variable) == nil && node.Variable.Value().Is(ir.Import) {
		return s.classify(v, node)
	}
	return v.Checked(s.state.Checked)
}

// linked returns a value that only its link can tell more of.
func linked(name string, link *value.Link) *value.Value {
	flow := value.Flow{Key: name, Label: model.Deferred, Link: link}
	v := value.MadeOf(value.Origin{Flows: []value.Flow{flow}}).Named(name)
	v.Link = link
	return v
}

// free evaluates a name that is no variable: a member of the class around it, a built-in, or a name from another file.
func (s selector) free(node *ir.Node) *value.Value {
	name, link := node.Text, &value.Link{Scope: s.function, Node: node}
	if s.function.Module.ImplicitSelf {
		for class := s.function.Receiver(); class != nil; class = class.Outer {
			self := s.self()
			if class != s.function.Receiver() {
				self = value.Unknown.Named("~self")
				self.Entity = &value.Entity{Classes: []*ir.Class{class}, Instance: true}
			}
			if field, methods := program.DeclaredHere(class, name); field != nil || methods != nil ||
				self.Field(name) != nil {
				return s.member(self, name, node)
			}
			link.Parent = s.self()
		}
	}
	if member := extender(s).implicitMember(node); member != nil {
		return s.part(member)
	}
	for _, module := range s.function.Module.Wildcards {
		if qualified := module + "." + name; s.describes(qualified) && !s.describes(name) {
			return s.classify(value.Unknown.Named(qualified), node)
		}
	}
	return s.classify(linked(name, link), node)
}

// describes reports whether the model has a row for exactly this path, or for a call of it.
func (s selector) describes(path string) bool {
	last := "?" + path[max(0, strings.LastIndexByte(path, '.')):]
	return len(s.rowsFor(path))+len(s.rowsFor(path+"()")) > len(s.rowsFor(last))+len(s.rowsFor(last+"()"))
}

func (s selector) part(node *ir.Node) *value.Value {
	whole := s.eval(node.At(0))
	switch node.Op {
	case ir.Member:
		return s.member(whole, node.Text, node)
	case ir.Index:
		return s.index(whole, s.eval(node.At(1)), node)
	case ir.Slice:
		if whole.Parts != nil {
			return whole.WithRest(value.Harmless)
		}
		return value.MadeOf(whole.Origin)
	case ir.Key:
		return value.MadeOf(whole.Selected("<key>"))
	case ir.Result:
		return oneOfResults(whole, s.literal(node.At(1)).Number, s.literal(node.At(2)).Number,
			node.Text == ir.Outcome)
	}
	return s.element(whole)
}

// element returns any one of a collection's values. Those of a query's result are records too.
func (s selector) element(whole *value.Value) *value.Value {
	if whole.Name == model.Record {
		return whole
	}
	return whole.Element()
}

// oneOfResults takes one of a call's several results. The last is mostly an error, or says whether the others are good.
func oneOfResults(results *value.Value, position, count int64, isOutcome bool) *value.Value {
	var taken *value.Value
	switch items := results.Contents().Items; {
	case int64(len(items)) == count:
		taken = items[position].Copy()
	case position == 0, results.HoldsInput() && !isOutcome:
		return results
	default:
		taken = value.Harmless.Copy()
	}
	if position == count-1 {
		taken.IfTrue, taken.IfFalse = results.IfTrue, results.IfFalse
	}
	return taken
}

// member selects by a name that is written in the code.
func (s selector) member(object *value.Value, name string, node *ir.Node) *value.Value {
	if found := object.Field(name); found != nil {
		return boundTo(found, object)
	}
	if name == "length" {
		return value.Length(object)
	}
	if object.HasInput() && object.Link != nil {
		object = s.names.force(object)
	}
	path := cmp.Or(object.Name, "?") + "." + name
	selected := value.MadeOf(object.Without(model.Deferred).Selected(name)).Named(path)
	if rest := object.Contents().Rest; rest != nil {
		selected.Origin, selected.Entity = selected.Plus(rest.Whole()), rest.Entity
	}
	if described := s.classify(selected, node); described.Name != selected.Name ||
		described.HasInput() && !selected.HasInput() {
		return described
	}
	found, mayBeElsewhere := s.names.member(object, name, object.HasInput())
	switch {
	case found != nil && found.IsGetter():
		return s.invoker().read(found, node)
	case found != nil && (len(found.Functions()) > 0 || !selected.HasInput() || isService(found)):
		// Whoever made the object is a stranger only to the class's own methods.
		if object.Name != "~self" && found.Has(model.Caller) {
			found = found.Copy()
			found.Origin = found.Forgetting(model.Caller)
		}
		if !found.IsConstant() && (found.Name == "" || found.Name[0] == '~') {
			found = found.Named(path)
		}
		return found.Checked(s.state.Checked)
	case selected.HasInput():
		return s.classify(s.typer().asField(selected, object, name), node)
	case object.Name == model.Record:
		return storedField(s.function, name)
	case mayBeElsewhere || object.Link != nil:
		link := linked(path, &value.Link{Kind: value.ByMember, Scope: s.function, Node: node, Parent: object,
			Member: name})
		link.Origin = link.Plus(value.Origin{Flows: selected.Flows})
		selected = link
	case object.Has(model.Deferred):
		selected.Origin = selected.Plus(object.Selected(name))
	case object.Entity != nil:
		selected.Unknown = model.Flows
	}
	return s.classify(selected, node)
}

// isService reports whether a field holds something that no request makes, even in an object that one has made.
func isService(field *value.Value) bool {
	class, isTyped := strings.CutSuffix(field.Name, "()")
	return isTyped && model.IsMachinery(class)
}

// method is member for a name that is called. The rows for plain members then have no say.
func (s selector) method(object *value.Value, name string, node *ir.Node) *value.Value {
	if object.Entity == nil && object.Link == nil && object.Field(name) == nil {
		return value.Unknown.Named(cmp.Or(object.Name, "?") + "." + name)
	}
	callee := s.member(object, name, node)
	if callee.Entity == nil && callee.Link == nil && object.Field(name) == nil {
		return value.Unknown.Named(cmp.Or(object.Name, "?") + "." + name)
	}
	return callee
}

// boundTo gives the functions in an object's member that object as their own, unless they have one.
func boundTo(member, object *value.Value) *value.Value {
	if len(member.Functions()) == 0 {
		return member
	}
	entity := *member.Entity
	entity.Functions = nil
	for _, closure := range member.Functions() {
		if !closure.Function.Lexical {
			closure.Self = object
		}
		entity.Functions = append(entity.Functions, closure)
	}
	bound := member.Copy()
	bound.Entity = &entity
	return bound
}

// index selects by a value.
func (s selector) index(object, key *value.Value, node *ir.Node) *value.Value {
	if character := value.CharAt(object, key); character != nil {
		return character
	}
	if key.IsConstant() && (key.Constant != value.ANumber || object.Name != model.Record) {
		return s.member(object, key.Text, node)
	}
	found := s.element(object).Copy()
	// Finding input among a collection's keys proves that it is one of them.
	if !object.HoldsInput() {
		found.IfTrue = value.ChecksOn(key, model.Flows)
	}
	return found
}

// classify applies the rows for a value that is not the result of a call.
func (s selector) classify(v *value.Value, node *ir.Node) *value.Value {
	rows := s.rowsFor(v.Name)
	for _, row := range rows {
		if row.Effect == model.Part && s.inspector().applies(row, node, nil) && row.Kinds == model.Flows {
			return value.Harmless
		}
	}
	for _, row := range rows {
		if !s.inspector().applies(row, node, nil) {
			continue
		}
		switch row.Effect {
		case model.Rename:
			v = v.Named(row.Name)
			v.Link, v.Entity, v.Origin = nil, nil, v.Forgetting(model.Deferred)
		case model.Source:
			return s.input(row, v.Name, value.Step{Span: node.Span}, false).Named(v.Name)
		case model.Host:
			v = v.Changed(asHost).Copy()
			v.IfFalse = value.ChecksOn(v, model.URL)
		case model.Part:
			v = v.Marked(row.Kinds)
		case model.Folder:
			v = v.Changed(func(flow *value.Flow) { flow.Key = withoutLastPart(flow.Key) })
		}
	}
	if node.Is(ir.Member) && node.At(0).LastName() == "env" {
		s.inspector().event(model.Environment, node, nil)
	}
	return v.Checked(s.state.Checked)
}

func asHost(flow *value.Flow) { flow.Key = withoutLastPart(flow.Key) + "." + value.HostPart }

func withoutLastPart(key string) string {
	if at := strings.LastIndexByte(key, '.'); at > 0 {
		return key[:at]
	}
	return key
}
