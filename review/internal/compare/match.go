package compare

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/report"
)

// Unmatched returns the findings of the head that no old one accounts for, in their order.
func (c *Comparison) Unmatched(atHead, old []*finding.Finding) []*finding.Finding {
	groups := map[finding.Identity]*group{}
	for _, f := range atHead {
		if groups[f.Identity] == nil {
			groups[f.Identity] = &group{}
		}
		groups[f.Identity].head = append(groups[f.Identity].head, f)
	}
	for _, f := range old {
		if same := groups[f.Identity]; same != nil {
			same.old = append(same.old, f)
		}
	}
	isNew := map[*finding.Finding]bool{}
	for _, same := range groups {
		c.match(same)
		for _, f := range same.head {
			isNew[f] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(atHead), func(f *finding.Finding) bool { return !isNew[f] })
}

// group holds the findings of one identity that have no partner yet.
type group struct{ head, old []*finding.Finding }

// place is where a finding stands, in the head's paths. An empty field stands for any.
type place struct{ path, symbol string }

// match pairs findings off, the closest first. Among equals, that leaves those on added lines.
func (c *Comparison) match(g *group) {
	inSymbol := func(path string, f *finding.Finding) place { return place{path, "in " + f.Symbol} }
	inFile := func(path string, _ *finding.Finding) place { return place{path: path} }
	anywhere := func(string, *finding.Finding) place { return place{} }
	always := func(_, _ *finding.Finding) bool { return true }

	if len(g.old) > 0 && c.isAmbiguous(g) {
		c.sortOldestFirst(g.head)
		added := slices.IndexFunc(g.head, c.touches)
		if added > 0 {
			// Lines that the change left alone choose first, even if their function was renamed.
			untouched := &group{slices.Clone(g.head[:added]), g.old}
			c.pair(untouched, inSymbol, always)
			c.pair(untouched, inFile, always)
			g.head, g.old = append(untouched.head, g.head[added:]...), untouched.old
		}
	}
	c.pair(g, inSymbol, always)
	c.pair(g, inFile, func(now, before *finding.Finding) bool {
		// Someone judged the old one where it stood, which says nothing of other code.
		return !c.Dismissed(before) || c.Dismissed(now) || c.moved(now, before)
	})
	c.pair(g, anywhere, c.moved)
}

// isAmbiguous reports whether it matters which findings choose first. Only then are lines compared.
func (c *Comparison) isAmbiguous(g *group) bool {
	return len(g.head) > 1 && !slices.EqualFunc(g.head, g.old, func(now, before *finding.Finding) bool {
		return now.Path == c.pathAtHead(before.Path) && now.Symbol == before.Symbol && now.Severity == before.Severity
	})
}

func (c *Comparison) sortOldestFirst(found []*finding.Finding) {
	rank := make(map[*finding.Finding]int, len(found))
	for _, f := range found {
		if c.touches(f) {
			rank[f] += 2
		}
		if f.Dismissal == "" {
			rank[f]++
		}
	}
	slices.SortStableFunc(found, func(a, b *finding.Finding) int { return rank[a] - rank[b] })
}

// pair takes out of the group each finding with an old one at the same place that fits.
// Equal severities are paired before a finding may take a more severe one.
func (c *Comparison) pair(
	g *group, at func(string, *finding.Finding) place, fits func(now, before *finding.Finding) bool,
) {
	if len(g.head) == 0 || len(g.old) == 0 {
		return
	}
	type key struct {
		place
		severity report.Severity
	}
	waiting, taken := map[key][]*finding.Finding{}, map[*finding.Finding]bool{}
	for _, before := range g.old {
		k := key{at(c.pathAtHead(before.Path), before), before.Severity}
		waiting[k] = append(waiting[k], before)
	}
	for worseBy := range report.Error {
		g.head = slices.DeleteFunc(g.head, func(now *finding.Finding) bool {
			k := key{at(now.Path, now), now.Severity + worseBy}
			i := slices.IndexFunc(waiting[k], func(before *finding.Finding) bool { return fits(now, before) })
			if i >= 0 {
				taken[waiting[k][i]] = true
				waiting[k][i] = waiting[k][0]
				waiting[k] = waiting[k][1:]
			}
			return i >= 0
		})
	}
	g.old = slices.DeleteFunc(g.old, func(before *finding.Finding) bool { return taken[before] })
}

// moved reports whether an issue is an old one in another place.
func (c *Comparison) moved(now, before *finding.Finding) bool {
	// History holds a secret already, wherever it stands.
	if now.Secret || now.Surroundings.Resemble(before.Surroundings) {
		return true
	}
	// A flow stands on whichever of its steps changed, but keeps its two ends.
	sameFile := func(a, b report.Step) bool { return a.Path == c.pathAtHead(b.Path) }
	return len(now.Trace) > 0 && len(before.Trace) > 0 && now.Path != c.pathAtHead(before.Path) &&
		sameFile(now.Trace[0], before.Trace[0]) &&
		sameFile(now.Trace[len(now.Trace)-1], before.Trace[len(before.Trace)-1])
}
