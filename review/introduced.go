package review

import (
	"cmp"
	"maps"
	"slices"
	"sort"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// introduced keeps the issues that the head has more of than the merge base, counted across the changed files.
func (r *run) introduced(atHead []*finding) []*finding {
	if r.base == nil || len(atHead) == 0 {
		return atHead
	}
	fresh := r.beyond(atHead, r.base, r.change.Files)
	if merged := r.change.Merged; merged != nil && len(fresh) > 0 {
		theirs := r.newSide(merged.Side, merged.Files, func(f change.File) string { return f.OldPath })
		fresh = r.beyond(fresh, theirs, merged.Files)
	}
	return fresh
}

func (r *run) beyond(atHead []*finding, earlier *side, files []change.File) (fresh []*finding) {
	groups := map[identity][]*finding{}
	lines := addedLines{run: r, hunks: map[string][]change.Hunk{}}
	for _, f := range atHead {
		if !f.rule.HeadOnly {
			groups[f.identity] = append(groups[f.identity], f)
		} else if lines.touches(f) {
			fresh = append(fresh, f)
		}
	}
	if earlier == r.base && r.head.isSmall() {
		maps.DeleteFunc(groups, func(_ identity, group []*finding) bool {
			return !slices.ContainsFunc(group, func(f *finding) bool { return !r.isOldNote(f, lines) })
		})
	}
	old := r.checkEarlier(groups, earlier, files)
	for id, group := range groups {
		excess := len(group) - len(old[id])
		if 0 < excess && excess < len(group) {
			r.sortNewestFirst(group, old[id], lines)
		}
		fresh = append(fresh, group[:max(excess, 0)]...)
	}
	return fresh
}

// isOldNote spares the base a parse for what most files have: a note of no flow, in a function that the change left alone.
func (r *run) isOldNote(f *finding, lines addedLines) bool {
	if r.severityOf(f) != report.Note || r.threshold() == report.Note || f.Trace != nil || f.function[0] == 0 || r.fileOf(f.Path).OldPath != f.Path {
		return false
	}
	return !slices.ContainsFunc(lines.of(f.Path), func(h change.Hunk) bool {
		return h.NewLine <= f.function[1]+1 && h.NewLine+h.NewCount >= f.function[0]
	})
}

// checkEarlier looks in the files' own earlier versions first. Only an issue
// that is not found there can have moved in from another file.
func (r *run) checkEarlier(groups map[identity][]*finding, earlier *side, files []change.File) map[identity][]*finding {
	old := map[identity][]*finding{}
	var all []*finding
	check := func(rulesFor func(file change.File) map[*rule.Rule]bool) {
		found := make([][]*finding, len(files))
		forEach(r, files, func(i int, file change.File) {
			if only := rulesFor(file); file.OldPath != "" && len(only) > 0 {
				found[i] = fileCheck{run: r, side: earlier, path: file.OldPath, only: only}.findings()
			}
		})
		all = distinct(append(all, slices.Concat(found...)...))
		clear(old)
		for _, f := range all {
			old[f.identity] = append(old[f.identity], f)
		}
	}

	ownRules := map[string]map[*rule.Rule]bool{}
	for id, group := range groups {
		for _, f := range group {
			origin := r.change.Files[f.origin].Path
			if ownRules[origin] == nil {
				ownRules[origin] = map[*rule.Rule]bool{}
			}
			ownRules[origin][id.rule] = true
		}
	}
	check(func(file change.File) map[*rule.Rule]bool { return ownRules[file.Path] })

	unmatched := map[*rule.Rule]bool{}
	for id, group := range groups {
		if len(group) > len(old[id]) {
			unmatched[id.rule] = true
		}
	}
	check(func(file change.File) map[*rule.Rule]bool {
		left := map[*rule.Rule]bool{}
		for each := range unmatched {
			if !ownRules[file.Path][each] {
				left[each] = true
			}
		}
		return left
	})
	return old
}

// sortNewestFirst decides which of several equal issues are the new ones.
func (r *run) sortNewestFirst(group, old []*finding, lines addedLines) {
	oldPlaces := map[[2]string]bool{}
	for _, f := range old {
		oldPlaces[[2]string{f.Path, f.symbol}] = true
	}
	rank := map[*finding]int{}
	for _, f := range group {
		hadOne := oldPlaces[[2]string{r.fileOf(f.Path).OldPath, f.symbol}]
		for _, evidence := range []bool{lines.touches(f), !hadOne, f.dismissal == ""} {
			if rank[f] *= 2; evidence {
				rank[f]++
			}
		}
	}
	slices.SortStableFunc(group, func(a, b *finding) int { return cmp.Or(rank[b]-rank[a], inReportOrder(b, a)) })
}

// fileOf returns the changed file with that path at the head, or the zero File.
func (r *run) fileOf(path string) change.File {
	files := r.change.Files
	for i := sort.Search(len(files), func(i int) bool { return files[i].Name() >= path }); i < len(files) && files[i].Name() == path; i++ {
		if files[i].Path == path {
			return files[i]
		}
	}
	return change.File{}
}

// addedLines compares a file's lines when first asked about it. Most reviews never ask.
type addedLines struct {
	*run
	hunks map[string][]change.Hunk
}

func (a addedLines) of(path string) []change.Hunk {
	if _, known := a.hunks[path]; !known {
		a.hunks[path] = a.hunksOf(a.fileOf(path))
	}
	return a.hunks[path]
}

func (a addedLines) touches(f *finding) bool {
	hunks := a.of(f.Path)
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].NewLine+hunks[i].NewCount > f.Line })
	for ; i < len(hunks) && hunks[i].NewLine <= f.EndLine; i++ {
		if hunks[i].NewCount > 0 {
			return true
		}
	}
	return false
}

func (r *run) hunksOf(file change.File) []change.Hunk {
	var before, after []byte
	if head := r.head.File(file.Path); head != nil {
		after = head.Text
	}
	if file.OldPath != "" {
		if base := r.base.File(file.OldPath); base != nil {
			before = base.Text
		}
	}
	hunks, exact := change.Lines(before, after)
	if !exact {
		r.notice("%s changed too much to compare line by line, so more of its lines count as added", file.Path)
	}
	return hunks
}
