package security

import (
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/affected"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// ofKind returns the findings of one rule, each once and at its surest.
func ofKind(all []affected.Finding, kind model.Kinds) (kept []affected.Finding) {
	type way struct {
		sink, source     string
		sinkAt, sourceAt source.Span
	}
	at := map[way]int{}
	for _, found := range all {
		if found.Sink.Row.Kinds&kind == 0 {
			continue
		}
		key := way{sink: pathOf(found), sinkAt: found.Sink.Node.Span}
		if found.Label.IsInput() {
			key.source, key.sourceAt = found.Source.Function.Module.Path, found.Source.Span
		}
		if i, seen := at[key]; !seen {
			at[key], kept = len(kept), append(kept, found)
		} else if found.Certainty > kept[i].Certainty {
			kept[i] = found
		}
	}
	if kind != model.Path {
		return kept
	}
	// A name is often tested before it is opened. The test is then not worth an issue of its own.
	isUsed := map[way]bool{}
	useOf := func(found affected.Finding) way {
		if found.Source == nil {
			return way{sinkAt: found.Sink.Node.Span}
		}
		return way{pathOf(found), found.Source.Function.Module.Path, found.Sink.Function.Span, found.Source.Span}
	}
	for _, found := range kept {
		isUsed[useOf(found)] = isUsed[useOf(found)] || !found.Sink.IsDoubted
	}
	return slices.DeleteFunc(kept, func(found affected.Finding) bool {
		return found.Sink.IsDoubted && isUsed[useOf(found)]
	})
}

// withoutUnchanged takes out what is plainly old, which spares the engine a parse of each file that has some.
//
// In a changed file it is all or nothing, because an issue's fingerprint counts the equal ones before it.
func withoutUnchanged(pass *rule.ChangePass, head, old []affected.Finding) (_, _ []affected.Finding) {
	if pass.Base == nil || len(head) == 0 {
		return head, old
	}
	surplus, differs := map[string]int{}, map[string]bool{}
	for _, found := range head {
		surplus[found.Identity()]++
	}
	for _, found := range old {
		surplus[found.Identity()]--
	}
	for _, found := range slices.Concat(head, old) {
		differs[pathOf(found)] = differs[pathOf(found)] || surplus[found.Identity()] != 0
	}
	changed := map[string]bool{}
	for _, file := range pass.Files {
		changed[file.Path], changed[file.OldPath] = true, true
	}
	maps.DeleteFunc(differs, func(path string, _ bool) bool { return !changed[path] })
	isOld := func(found affected.Finding) bool { return surplus[found.Identity()] == 0 && !differs[pathOf(found)] }
	return slices.DeleteFunc(head, isOld), slices.DeleteFunc(old, isOld)
}

func pathOf(found affected.Finding) string { return found.Sink.Function.Module.Path }
