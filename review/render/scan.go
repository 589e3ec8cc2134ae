package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// unused names what no longer hides anything.
func (t terminal) unused(all []report.Unused) {
	const mostShown = 20
	label := t.paint(cyan, "unused:")
	for _, each := range all[:min(len(all), mostShown)] {
		if each.Fingerprint == "" {
			t.line("%s the comment at %s:%d hides nothing", label, Printable(each.Path), each.Line)
		} else {
			t.line("%s the entry %s hides nothing in %s", label, each.Fingerprint, Printable(each.Path))
		}
	}
	if len(all) > mostShown {
		t.line("%s %d more, which --format json lists", label, len(all)-mostShown)
	}
	if slices.ContainsFunc(all, func(each report.Unused) bool { return each.Fingerprint != "" }) {
		t.line("`vetdiff ignore --prune` drops such entries, unless history or the branch needs them")
	}
}

// countsByRule lists the rules of several issues, the most frequent first.
func (t terminal) countsByRule(shown []report.Issue) {
	if len(shown) < 2 {
		return
	}
	counts := map[string]int{}
	for _, issue := range shown {
		counts[issue.Rule]++
	}
	for _, id := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	}) {
		t.line("%6d  %s", counts[id], Printable(id))
	}
}
