package flow

import (
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Effects is a summary reduced to what matters to a caller, in a form that two versions of a function share.
// It maps each effect, such as "argument 1 is in the result", to the kinds of harm that it can do.
type Effects map[string]model.Kinds

const (
	// provesPrefix starts the effects that protect a caller: there, less is worse.
	provesPrefix = "proves "
	// reachesPrefix starts those of arriving at a sink. The path of the sink's file follows.
	reachesPrefix = "reaches "
	// plainly marks input that has passed no unknown code and no test, either of which would lower a finding.
	plainly = model.Examined
)

// Exceed reports whether a caller can have a finding with these effects that it cannot with the others.
func (e Effects) Exceed(other Effects) bool {
	for effect, kinds := range e {
		if !strings.HasPrefix(effect, provesPrefix) && kinds&^other[effect] != 0 {
			return true
		}
	}
	return false
}

// Weaken is Exceed, or that these effects prove less than the others do.
func (e Effects) Weaken(other Effects) bool {
	for effect, kinds := range other {
		if strings.HasPrefix(effect, provesPrefix) && kinds&^e[effect] != 0 {
			return true
		}
	}
	return e.Exceed(other)
}

// ReachSinkIn reports whether an argument reaches a sink in one of some files.
func (e Effects) ReachSinkIn(accept func(path string) bool) bool {
	for effect := range e {
		if rest, found := strings.CutPrefix(effect, reachesPrefix); found && accept(rest[:strings.IndexByte(rest, 0)]) {
			return true
		}
	}
	return false
}

func (s *Summary) effects() Effects {
	e := Effects{}
	e.addValue("result", s.Result, 0)
	e.addValue("self", s.Self, 0)
	for position, left := range s.Parameters {
		e.addValue("parameter "+strconv.Itoa(position), left, 0)
	}
	for _, left := range s.Captured {
		e.addValue("variable "+left.Variable.Name, left.Value, 0)
	}
	for _, reach := range s.Reaches {
		if reach.Flow.Slot != 0 {
			e.addFlow(sinkName(reach.Sink), reach.Flow, reach.Sink.Row.Kinds)
		}
	}
	for _, found := range s.Findings {
		if found.Source != nil {
			e[sinkName(found.Sink)+" from "+stepText(found.Source)] |= found.Sink.Row.Kinds
		}
	}
	for _, stored := range s.Stores {
		e["stores "+stored.Name] |= model.Flows &^ stored.Flow.Harmless
	}
	for when, checks := range map[string][]value.Check{"": s.OnReturn, "if true ": s.IfTrue, "if false ": s.IfFalse} {
		for _, check := range checks {
			e[provesPrefix+when+check.Key] |= check.Kinds
		}
	}
	return e
}

func sinkName(sink *Sink) string {
	module := sink.Function.Module
	return reachesPrefix + module.Path + "\x00" + sink.Function.Name + " " + withoutSpaces(module.Text(sink.Node.Span))
}

func stepText(step *value.Step) string { return withoutSpaces(step.Function.Module.Text(step.Span)) }

func withoutSpaces(code string) string { return strings.Join(strings.Fields(code), "") }

func (e Effects) addFlow(place string, flow value.Flow, kinds model.Kinds) {
	switch {
	case flow.Slot != 0:
		// A key can grow without end in a cycle, so only its start counts.
		steps := strings.SplitN(flow.Key, ".", 3)
		place += " " + strings.Join(steps[:min(2, len(steps))], ".")
	case flow.Label.IsInput():
		place += " " + stepText(flow.Source)
	default:
		return
	}
	e[place] |= kinds&^flow.Harmless | flow.Restored
	if !flow.Opaque && flow.Harmless&model.Examined == 0 {
		e[place] |= plainly
	}
}

// addValue lists the input and the functions in a value, and what the model may know it by.
func (e Effects) addValue(place string, v *value.Value, depth int) {
	const deepest = 2
	if v == nil {
		return
	}
	origin := v.Origin
	if depth == deepest {
		origin = v.Whole()
	}
	for _, flow := range origin.Flows {
		e.addFlow(place, flow, model.Flows)
	}
	for _, closure := range v.Functions() {
		e[place+" is "+closure.Function.Name] = model.Flows
	}
	for _, class := range v.Classes() {
		e[place+" is "+class.Name] = model.Flows
	}
	if shape := model.Shape(v.Text); depth == 0 && shape != model.Hole && !strings.HasPrefix(shape, "./") {
		e[place+" reads "+shape] = model.Flows
	}
	if isRequest(v) {
		e[place+" is "+v.Name] = model.Flows
	}
	if v.Link != nil && (v.Link.Kind == value.ByName || v.Link.Kind == value.ByCall && mayConstruct(v.Link)) {
		e[place+" is "+v.Name] = model.Flows
	}
	if v.Parts == nil || depth == deepest {
		return
	}
	for position, item := range v.Parts.Items {
		e.addValue(place+"."+strconv.Itoa(position), item, depth+1)
	}
	for _, field := range v.Parts.Fields {
		e.addValue(place+"."+field.Key, field.Value, depth+1)
	}
	e.addValue(place+".*", v.Parts.Rest, depth+1)
}

// mayConstruct reports whether a call that was put off looks like the making of an object.
func mayConstruct(call *value.Link) bool {
	name := call.Node.LastName()
	return call.Node.Is(ir.New) || name == "new" ||
		model.CallsClasses(call.Scope.Module.Language) && ast.IsCapitalised(name)
}
