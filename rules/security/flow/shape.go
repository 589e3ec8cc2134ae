package flow

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// shape is a call's arguments with all that is particular to the call taken out. Calls of one shape share a summary.
type shape struct {
	key string
	// arguments is nil if the caller is not known. Its parameters then hold what a framework would pass.
	arguments *value.Arguments
	self      *value.Value
	captured  []value.Binding
	// reports says that the function runs on its own account, so that its settings and unknown values are findings.
	reports bool
	// detailed counts the calls in a row, up to this one, whose shapes tell the parts of an argument apart.
	detailed int
	// actuals holds the value behind each slot, from 1.
	actuals []*value.Value
}

func entryShape() *shape { return &shape{key: "entry", reports: true} }

// anyShape gives a function input in every argument that can hold some, and in its object.
func anyShape(function *ir.Function) *shape {
	input := func(slot int32) *value.Value {
		flow := value.Flow{Key: slotKey(slot), Slot: slot, Label: model.Any}
		return value.MadeOf(value.Origin{Flows: []value.Flow{flow}})
	}
	given := &shape{key: "any", arguments: &value.Arguments{}}
	for position, parameter := range function.Parameters {
		argument := value.Unknown
		if !model.IsPlumbing(parameter.Type) {
			argument = input(int32(position + 1))
		}
		if parameter.Keywords {
			given.arguments.Keywords = append(given.arguments.Keywords, value.Field{Key: "*", Value: argument})
		}
		given.arguments.Positional = append(given.arguments.Positional, argument)
	}
	if class := function.Class; class != nil && !function.Static && !function.Constructor &&
		!model.IsMachinery(class.Name) {
		given.self = input(-1).Named("~self")
		given.self.Entity = &value.Entity{Classes: []*ir.Class{class}, Instance: true}
	}
	return given
}

// The limits of a shape. They keep the number of shapes finite. What lies beyond them is merged, never dropped.
const (
	deepestPart = 3
	mostItems   = 12
	mostFields  = 16
	longestWord = 16
	// mostDetailed ends a chain of calls that each add to an object, which would else have a shape for each history.
	mostDetailed = 4
)

// shaper takes the particulars out of values.
type shaper struct {
	key      strings.Builder
	actuals  []*value.Value
	hasParts bool
	// isFirst says that no call before this one in the row had a detailed shape.
	isFirst bool
	// isCoarse leaves out the parts of values, and the names that the model has not given.
	isCoarse bool
}

// shapeOf returns the shape of a call of a closure, made where some calls in a row have had detailed shapes.
//
// A call that is given no input, and that is not an entry's own, gets a coarse shape. It can only pass on a caller's
// value or return input of its own, and a large library would else have thousands of shapes for each function.
func shapeOf(closure value.Closure, given *value.Arguments, reports, isEntrysOwn bool, detailed int) *shape {
	s := shaper{isFirst: detailed == 0, isCoarse: !isEntrysOwn && !givesInput(closure, given)}
	depth, made := 0, &shape{reports: reports}
	if detailed >= mostDetailed || s.isCoarse {
		depth = deepestPart - 1
	}
	s.key.WriteString(strconv.FormatBool(reports))
	if given != nil {
		made.arguments = &value.Arguments{}
		s.key.WriteByte('(')
		for _, argument := range withRestJoined(closure.Function, given.Positional) {
			made.arguments.Positional = append(made.arguments.Positional, s.value(argument, depth, false))
		}
		made.arguments.Keywords = s.fields(given.Keywords, depth)
	}
	closure = s.closure(closure, depth)
	if s.hasParts || !s.isCoarse && detailed >= mostDetailed && closure.Self != nil && closure.Self.HoldsInput() {
		made.detailed = min(detailed+1, mostDetailed)
	}
	s.key.WriteString(strconv.Itoa(made.detailed))
	made.self, made.captured, made.key, made.actuals = closure.Self, closure.Captured, s.key.String(), s.actuals
	return made
}

// withRestJoined makes one value of the arguments that follow a format, as a logger's do. Their number and order would
// else give it a shape for each call.
func withRestJoined(function *ir.Function, arguments []*value.Value) []*value.Value {
	at := slices.IndexFunc(function.Parameters, func(p *ir.Parameter) bool { return p.Rest })
	if at < 1 || len(arguments) <= at+1 ||
		!words.Has(function.Parameters[at-1].Name, "format", "fmt", "msg", "message") {
		return arguments
	}
	var all value.Origin
	for _, argument := range arguments[at:] {
		all = all.Plus(argument.Whole())
	}
	return append(slices.Clip(arguments[:at]), value.MadeOf(all))
}

func givesInput(closure value.Closure, given *value.Arguments) bool {
	return given != nil && given.Any((*value.Value).CarriesInput) ||
		closure.Self != nil && closure.Self.CarriesInput() ||
		slices.ContainsFunc(closure.Captured, func(b value.Binding) bool { return b.Value.CarriesInput() })
}

func (s *shaper) fields(fields []value.Field, depth int) (shaped []value.Field) {
	for _, field := range fields {
		s.key.WriteString(field.Key + "=")
		shaped = append(shaped, value.Field{Key: field.Key, Value: s.value(field.Value, depth, field.Key == "0")})
	}
	return shaped
}

func (s *shaper) closure(c value.Closure, depth int) value.Closure {
	shaped := value.Closure{Function: c.Function, Virtual: c.Virtual}
	if depth >= deepestPart {
		return shaped
	}
	if c.Self != nil {
		s.key.WriteString("self=")
		shaped.Self = s.value(c.Self, depth, false)
	}
	for _, binding := range c.Captured {
		s.key.WriteString(binding.Variable.Name + ":")
		shaped.Captured = append(shaped.Captured,
			value.Binding{Variable: binding.Variable, Value: s.value(binding.Value, depth, false)})
	}
	return shaped
}

// value returns what a callee gets to know of a value. A word of a list keeps its text, since it may be a command's.
func (s *shaper) value(v *value.Value, depth int, isWord bool) *value.Value {
	s.actuals = append(s.actuals, v)
	slot := int32(len(s.actuals))
	shaped := &value.Value{Slot: slot, Untouched: true, Text: model.Shape(v.Text)}
	switch {
	case v.Constant == value.ABoolean, v.Constant == value.ANull, v.Constant == value.AText && shaped.Text == v.Text,
		v.Constant == value.AText && (isWord && len(v.Text) <= longestWord || v.Name == model.Pattern):
		shaped.Constant, shaped.Text, shaped.Soft = v.Constant, v.Text, v.Soft || v.Constant == value.AText
	}
	if isGeneral(v) && (!s.isCoarse || v.Name[0] == '@') {
		shaped.Name, shaped.Link = v.Name, withoutArguments(v.Link)
	}
	s.key.WriteString(shaped.Text + "\x01" + shaped.Name + "\x01" + strconv.FormatBool(shaped.Soft))
	if shaped.Link != nil {
		s.key.WriteString(shaped.Link.Scope.Module.Path)
	}
	origin := v.Origin
	if v.Parts != nil {
		var merged value.Origin
		if s.isCoarse || v.Entity != nil && v.HasInput() && !isSharedState(v) {
			merged = v.Whole() // no field is input, or every field is
		} else {
			shaped.Parts, merged = s.parts(v.Parts, depth+1, v.Entity != nil)
			merged = merged.Changed(func(flow *value.Flow) { flow.Guessed = flow.Guessed || v.Entity != nil })
		}
		if origin = origin.Plus(merged); len(merged.Flows) > 0 {
			behind := v.Copy()
			behind.Origin, s.actuals[slot-1] = origin, behind
		}
	}
	if isSharedState(v) {
		origin = withoutInput(origin)
	}
	shaped.Origin, shaped.Entity = s.origin(origin, slot), s.entity(v.Entity, depth+1)
	s.key.WriteByte(';')
	return shaped
}

// isGeneral reports whether a value's name is one that many calls share, such as a type's or a library object's.
func isGeneral(v *value.Value) bool {
	_, afterCall, _ := strings.Cut(v.Name, "(")
	return v.Name != "" && v.Name[0] != '~' && v.Name[0] != '?' && len(afterCall) <= 1 &&
		strings.Count(v.Name, ".") <= 6 &&
		(v.Name[0] != '@' || strings.Count(v.Name, ".") <= 1) && (!v.HasInput() || v.Name[0] == '@' || v.Link != nil)
}

func withoutArguments(link *value.Link) *value.Link {
	if link == nil || link.Kind != value.ByCall {
		return link
	}
	return &value.Link{Kind: link.Kind, Scope: link.Scope, Node: link.Node, Parent: link.Parent}
}

// origin puts one flow with a slot in place of all that are worth following.
func (s *shaper) origin(origin value.Origin, slot int32) value.Origin {
	shaped := value.Origin{Unknown: origin.Unknown}
	flow := value.Flow{Key: slotKey(slot), Slot: slot, Opaque: true}
	for _, each := range origin.Flows {
		switch {
		case each.Label == model.Any || flow.Label == model.Any:
			flow.Label = model.Any
		case each.Label.IsInput():
			flow.Label = model.Request
		default:
			flow.Label = max(flow.Label, model.Caller)
		}
		flow.Opaque = flow.Opaque && each.Opaque
	}
	if flow.Label != 0 {
		shaped.Flows = []value.Flow{flow}
	}
	s.key.WriteString(strconv.FormatUint(uint64(shaped.Unknown)<<8|uint64(flow.Label), 36) +
		strconv.FormatBool(flow.Opaque))
	return shaped
}

// parts keeps the parts that bear on the callee, and returns the origin of the others. An instance's other fields are
// kept only for the first call: they change from call to call, and a callee can read from the class what they may hold.
func (s *shaper) parts(p *value.Parts, depth int, isInstance bool) (shaped *value.Parts, merged value.Origin) {
	s.key.WriteByte('{')
	defer s.key.WriteByte('}')
	var items []*value.Value
	var fields []value.Field
	keepsItems := depth < deepestPart && len(p.Items) <= mostItems && slices.ContainsFunc(p.Items, bearsOnCallee)
	for _, item := range p.Items {
		if keepsItems {
			items = append(items, s.value(item, depth, true))
		} else {
			merged = merged.Plus(item.Whole())
		}
	}
	for _, field := range p.Fields {
		matters := bearsOnCallee(field.Value) && (!isInstance || !field.Value.IsConstant()) || field.Key == "0" ||
			isInstance && s.isFirst && len(p.Fields) <= mostFields
		if depth < deepestPart && len(fields) < mostFields && matters {
			fields = append(fields, field)
		} else if matters || !isInstance {
			merged = merged.Plus(field.Value.Whole())
		}
	}
	if isInstance {
		slices.SortFunc(fields, func(a, b value.Field) int { return strings.Compare(a.Key, b.Key) })
	}
	s.hasParts = s.hasParts || len(items)+len(fields) > 0
	var rest *value.Value
	if p.Rest != nil && depth < deepestPart {
		s.key.WriteByte('*')
		rest = s.value(p.Rest, depth, false)
	} else if p.Rest != nil {
		merged = merged.Plus(p.Rest.Whole())
	}
	return value.NewParts(items, s.fields(fields, depth), rest), merged
}

func bearsOnCallee(v *value.Value) bool {
	return v.CarriesInput() || v.Holds(model.Caller) || v.Entity != nil || v.Constant == value.ABoolean ||
		strings.HasPrefix(v.Name, "@") || v.Link != nil && v.Link.Kind == value.ByInstance
}

func (s *shaper) entity(e *value.Entity, depth int) *value.Entity {
	if e == nil {
		return nil
	}
	shaped := *e
	shaped.Functions = nil
	fmt.Fprint(&s.key, e.Instance, e.Exact, e.Inherited, e.Scope.Location)
	for _, class := range e.Classes {
		fmt.Fprintf(&s.key, "%p", class)
	}
	for _, closure := range e.Functions {
		fmt.Fprintf(&s.key, "%p", closure.Function)
		shaped.Functions = append(shaped.Functions, s.closure(closure, depth))
	}
	return &shaped
}

// isSharedState reports whether a value is an object with a lock, such as a server or a session. Its fields may hold
// input, but it is never input as a whole. That would spread to all that it refers to, which is most of the program.
func isSharedState(v *value.Value) bool { return slices.ContainsFunc(v.Classes(), model.HasLock) }

func withoutInput(origin value.Origin) value.Origin {
	for _, flow := range origin.Flows {
		if flow.Label.IsInput() {
			origin = origin.Forgetting(flow.Label)
		}
	}
	return origin
}
