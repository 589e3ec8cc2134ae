package security

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/affected"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Flow is input that reaches a sink of a model other than the pack's.
type Flow struct {
	// Finding has the place, the trace and the key that the pack would give it.
	rule.Finding
	Source, Sink *model.Row
	// AtSink is false if it stands at changed code on the way to the sink.
	AtSink bool
}

// Follow reports the flows of another pack's model. That pack words each one, or turns it down.
func Follow(pass *rule.ChangePass, known *model.Model, word func(Flow) (rule.Finding, bool)) {
	type key struct {
		file *source.File
		span source.Span
	}
	report := func(p placer, all []affected.Finding, to func(rule.Finding)) {
		// Several sources, and several parts of one sink, make one finding.
		seen := map[key]bool{}
		for _, found := range all {
			for _, described := range p.describe(weakness{}, []affected.Finding{found}) {
				atSink := described.File.Path == pathOf(found) && described.Span == found.Sink.Node.Span
				worded, isReal := word(Flow{described, found.Source.Row, found.Sink.Row, atSink})
				if at := (key{worded.File, worded.Span}); isReal && !seen[at] {
					seen[at] = true
					to(worded)
				}
			}
		}
	}
	result := affected.Analyse(pass.Context, pass, known)
	isNoFlow := func(found affected.Finding) bool { return found.Source == nil || !found.Label.IsInput() }
	head, old := withoutUnchanged(pass, slices.DeleteFunc(result.Head, isNoFlow),
		slices.DeleteFunc(result.Old, isNoFlow))
	report(newPlacer(pass, pass.Head, false), head, func(found rule.Finding) {
		if pass.Applies(found.File) {
			pass.Report(found)
		}
	})
	report(newPlacer(pass, pass.Base, true), old, pass.ReportOld)
}
