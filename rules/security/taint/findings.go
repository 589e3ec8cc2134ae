package taint

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// Certainty says how sure it is that a finding is a flaw.
type Certainty int

// The certainties, in rising order.
const (
	Possible Certainty = iota + 1
	Likely
	Proven
)

// Finding is a sink that a dangerous value reaches, or a dangerous setting.
type Finding struct {
	Kind      catalog.Kinds
	Certainty Certainty
	// File and Node are the sink or, if its file is not part of the change, the call that leads there.
	File *source.File
	Node *ast.Node
	// Unknown says that the value is not known to be input, nor to be harmless.
	Unknown bool
	// Trace runs from source to sink, if the value is input.
	Trace []rule.Step
}

const mostSteps = 12

func (f *frame) reportFlow(sink *ast.Node, kind catalog.Kinds, fl flow, certainty Certainty) {
	trace := []rule.Step{{File: f.file, Span: source.Span(sink.Span), Message: "it is used here"}}
	touchesHome := f.unit == f.home || f.hasInput
	for at := fl.last; at != nil; at = at.before {
		touchesHome = touchesHome || at.unit == f.home
		if at.before == nil || len(trace) < mostSteps-1 && !at.repeatsLine() {
			trace = append(trace, rule.Step{File: at.unit.file, Span: source.Span(at.node.Span), Message: at.describe()})
		}
	}
	if !touchesHome {
		return // that file's own analysis finds it
	}
	slices.Reverse(trace)
	stand, node := f, sink
	for stand.unit != f.home && !f.Changed(stand.file.Path) {
		stand, node = stand.caller, stand.site
	}
	if node != nil {
		f.findings = append(f.findings, Finding{Kind: kind, Certainty: certainty, File: stand.file, Node: node, Trace: trace})
	}
}

// repeatsLine reports whether a step only keeps a value, on the line of the step before.
func (s *step) repeatsLine() bool {
	return s.action != passed && s.unit == s.before.unit && s.unit.file.LineOf(s.node.Start) == s.unit.file.LineOf(s.before.node.Start)
}

func (s *step) describe() string {
	switch s.action {
	case stored:
		return "it is stored here"
	case passed:
		return "it is passed to " + s.node.Name()
	case returned:
		return "it is returned"
	}
	return "request input comes in here"
}

// results keeps the surest finding of each kind at each place.
func (a *analysis) results() []Finding {
	type place struct {
		node   *ast.Node
		kind   catalog.Kinds
		source source.Span
	}
	var kept []Finding
	at := map[place]int{}
	for _, found := range a.findings {
		if found.Unknown && a.harmless[found.Node] {
			continue
		}
		key := place{node: found.Node, kind: found.Kind}
		// One file name is tested, opened and read: the first use speaks for all.
		if found.Kind == catalog.Path {
			key.node, key.source = found.Node.Enclosing(ast.Function, ast.Module), found.Trace[0].Span
		}
		if i, seen := at[key]; !seen {
			at[key], kept = len(kept), append(kept, found)
		} else if old := kept[i]; found.Certainty > old.Certainty || found.Certainty == old.Certainty && old.Unknown {
			kept[i] = found
		}
	}
	return kept
}
