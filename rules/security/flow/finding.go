package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Certainty says how sure it is that a finding is a flaw.
type Certainty int

// The certainties, in rising order.
const (
	Possible Certainty = iota + 1
	Likely
	Proven
)

func (c Certainty) lessIf(isDoubted bool) Certainty {
	if isDoubted && c > Possible {
		return c - 1
	}
	return c
}

// Finding is a sink that a dangerous value reaches, or a dangerous setting.
type Finding struct {
	Sink      *Sink
	Certainty Certainty
	// Label says who controls the value. Source and Last are the ends of its way, if that is known.
	Label        model.Label
	Source, Last *value.Step
}

// home returns the entry in which the finding starts.
func (f Finding) home() *ir.Function {
	if f.Source != nil {
		return f.Source.Function.Top()
	}
	return f.Sink.Function.Top()
}

func (f Finding) sameAs(other Finding) bool {
	if f.Sink.Function != other.Sink.Function || f.Sink.Node.Span != other.Sink.Node.Span ||
		f.Sink.Row.Kinds != other.Sink.Row.Kinds || f.Label.IsInput() != other.Label.IsInput() {
		return false
	}
	return !f.Label.IsInput() || f.Source.Function == other.Source.Function && f.Source.Span == other.Source.Span
}

// Stops returns the stops on the finding's way, from its source on. The sink is not among them.
func (f Finding) Stops() (stops []*value.Step) {
	seen := map[*value.Step]bool{}
	var walk func(last *value.Step)
	walk = func(last *value.Step) {
		for at := last; at != nil && !seen[at]; at = at.Before {
			seen[at] = true
			// A flow that starts in a callee comes to the call afterwards.
			if at.Before == nil && at.Within != nil && startsWithin(at.Within) {
				returned := *at
				returned.Action = value.IsReturned
				stops = append(stops, &returned)
				walk(at.Within)
				continue
			}
			walk(at.Within)
			stops = append(stops, at)
		}
	}
	walk(f.Last)
	slices.Reverse(stops)
	return stops
}

func startsWithin(last *value.Step) bool {
	for last.Before != nil {
		last = last.Before
	}
	return last.Action == value.Enters || last.Within != nil && startsWithin(last.Within)
}

// kind returns what a value must be harmless for at the sink.
func (s *Sink) kind() model.Kinds { return cmp.Or(s.Row.Tested, s.Row.Kinds) }

// certaintyOf judges input at a sink. Only a flow from a remote caller that is understood all the way is proven.
func certaintyOf(reach Reach) Certainty {
	const needsWholeValue = model.XSS | model.URL | model.Path | model.Trust | model.Structure | model.Argument |
		model.SlowMatch
	flow, sink, kind := reach.Flow, reach.Sink, reach.Sink.Row.Kinds
	// What an unknown call makes of an entry's name is nearly always the path for it.
	mayBeLookedUp := sink.kind()&needsWholeValue != 0 && !strings.Contains(sink.Text, "<") &&
		flow.Label != model.Archive
	certainty := Proven.
		lessIf(flow.Guessed || kind == model.Trust || flow.Harmless&model.Examined != 0 && !flow.Opaque).
		lessIf(kind&(model.Redirect|model.Argument) != 0 || kind == model.Trust && (flow.Guessed || sink.IsCollection)).
		lessIf(flow.Opaque).
		lessIf(flow.Opaque && mayBeLookedUp).
		lessIf(sink.IsDoubted)
	if flow.Label != model.Request && flow.Label != model.Any {
		return min(certainty, Likely)
	}
	return certainty
}

// suspicionOf judges a value that is not known to be input. Where such values are the rule, it is 0.
func suspicionOf(sink *Sink, isPublic bool) (certainty Certainty) {
	row, text := sink.Row, sink.Text
	isBuilt := strings.Trim(text, model.Hole+" ") != ""
	switch {
	case row.Suspicion == model.Forbidden:
		certainty = Likely
	case row.Kinds == model.SQL && !model.LooksLikeSQL(text) && !model.QuotesValue(text):
	case row.Kinds == model.SQL && model.HoldsValue(text, isPublic):
		certainty = Likely
	case row.Kinds == model.SQL:
		certainty = Possible
	case row.Suspicion == model.Trusting:
	case row.Kinds&(model.Command|model.Code|model.Template) != 0 && isBuilt && isPublic:
		certainty = Likely
	case row.Kinds&(model.Command|model.Code|model.Template) != 0 && (isBuilt || row.Suspicion != model.IfBuilt):
		certainty = Possible
	case row.Kinds == model.Argument && isPublic, row.Kinds == model.XSS && isPublic && model.LooksLikeMarkup(text):
		certainty = Likely
	case row.Kinds == model.Deserialisation, row.Suspicion == model.Noted:
		certainty = Possible
	}
	return certainty.lessIf(sink.IsDoubted)
}

// fromCaller judges a parameter at a sink. It is a stranger's only if code outside the file may call the function.
func fromCaller(reach Reach) Finding {
	flow, function := reach.Flow, reach.Flow.Source.Function
	isCalled, onlyWithConstants := callsInFile(function, flow.Source.Parameter)
	// A factory or a module's wrapper hands out the functions in it that nothing here calls.
	runsCommand := reach.Sink.Row.Kinds == model.Command
	isPublic := (function.Public || !isCalled && !function.Private && (function.IsTop() || runsCommand)) &&
		!flow.Opaque && (runsCommand || !model.HoldsOptions(flow.Source.Parameter))
	switch {
	case onlyWithConstants:
		return Finding{}
	case isPublic && flow.Harmless&model.Examined == 0:
		certainty := suspicionOf(reach.Sink, true)
		if runsCommand && model.JoinsWords(reach.Sink.Text, flow.Source.Parameter) {
			certainty = max(certainty, Likely.lessIf(reach.Sink.IsDoubted))
		}
		if reach.Sink.Row.Kinds == model.Path && model.JoinsBelowRoot(function, flow.Source.Parameter) {
			certainty = max(certainty, Likely.lessIf(reach.Sink.IsDoubted || !model.HidesPath(flow.Source.Parameter)))
		}
		return Finding{reach.Sink, certainty, model.Caller, flow.Source, flow.Last}
	case reach.Sink.Function.Top() == function.Top() || function.Constructor:
		return Finding{Sink: reach.Sink, Certainty: suspicionOf(reach.Sink,
			false).lessIf(flow.Harmless&model.Examined != 0)}
	}
	return Finding{}
}

// callsInFile reports whether a function's own file calls it, and whether it always gives a parameter a constant.
func callsInFile(function *ir.Function, parameter *ir.Parameter) (isCalled, onlyWithConstants bool) {
	onlyWithConstants = true
	for _, call := range function.Module.Calls(function.Name) {
		argument := cmp.Or(call.Keyword(parameter.Name), call.Argument(parameter.Position), parameter.Default)
		if argument.Is(ir.Load) {
			argument = argument.Variable.Value()
		}
		isCalled, onlyWithConstants = true, onlyWithConstants && argument.Is(ir.Text, ir.Number, ir.Boolean, ir.Null)
	}
	return isCalled, isCalled && onlyWithConstants
}
