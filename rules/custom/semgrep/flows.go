package semgrep

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/security"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Set is the rules of one review. Its taint rules read each scanned file together, and not once each.
type Set struct {
	Rules []*Rule
	// Skips, if set, is true for the paths that the rules leave alone.
	Skips func(path string) bool
}

type (
	marksKey struct {
		rule *Rule
		path string
	}
	surveyKey struct{ set *Set }
)

// marksOf matches a taint rule's patterns in a file, once.
func (r *Rule) marksOf(ctx context.Context, tree source.Tree, path string) *marks {
	return source.Remember(tree.Memo(), marksKey{r, path}, func() (found *marks) {
		found = &marks{}
		if r.taintFor(syntax.Detect(path, nil)) != nil || syntax.Detect(path, nil) == "" {
			tree.Borrow(path, func(file *source.File) {
				if t := r.taintFor(file.Language); t != nil {
					found = t.mark(newSearch(ctx, file))
				}
			})
		}
		return found
	})
}

// survey returns the taint rules that have a sink in the scanned files, which are the only ones that can find
// anything, and marks those files for them.
func (set *Set) survey(pass *rule.ChangePass) map[*Rule]bool {
	return source.Remember(pass.Head.Memo(), surveyKey{set}, func() map[*Rule]bool {
		var mu sync.Mutex
		hasSink := map[*Rule]bool{}
		eachFile := func(use func(*Rule, *source.File)) {
			iter.ForEach(pass.Files, func(each *rule.Changed) {
				pass.Head.Borrow(each.Path, func(file *source.File) {
					for _, r := range set.Rules {
						if r.taintFor(file.Language) != nil && !pass.IsSpared(file) && pass.Context.Err() == nil {
							use(r, file)
						}
					}
				})
			})
		}
		eachFile(func(r *Rule, file *source.File) {
			mu.Lock()
			isFound := hasSink[r]
			mu.Unlock()
			if s := newSearch(pass.Context, file); !isFound {
				s.findRoles(r.taintFor(file.Language).sinks, func(role, pattern.Match) { isFound = true })
				isFound = isFound || s.Err != nil
			}
			mu.Lock()
			defer mu.Unlock()
			hasSink[r] = hasSink[r] || isFound
		})
		eachFile(func(r *Rule, file *source.File) {
			if hasSink[r] {
				r.marksOf(pass.Context, pass.Head, file.Path)
			}
		})
		return hasSink
	})
}

// follow reports a taint rule's flows.
func (set *Set) follow(r *Rule, pass *rule.ChangePass) {
	isCovered := func(file rule.Changed) bool {
		language := syntax.Detect(cmp.Or(file.Path, file.OldPath), nil)
		return language == "" || r.taintFor(language) != nil
	}
	if !slices.ContainsFunc(pass.Files, isCovered) || pass.Base == nil && !set.survey(pass)[r] {
		return
	}
	var matches sync.Map
	var seen source.Memo
	known := &model.Model{Bare: true, Matches: func(tree source.Tree, path string) map[source.Span][]*model.Row {
		found := r.marksOf(pass.Context, tree, path)
		return source.Remember(&seen, found, func() map[source.Span][]*model.Row {
			if found.err != nil && tree == pass.Head {
				pass.Fail(path, found.err)
			}
			for row, match := range found.matches {
				// The solver reports only one of the rows that have the same effect at the same place,
				// so each of them gets the matches of all.
				var ways []pattern.Match
				for _, other := range found.rows[source.Span(match.Span)] {
					if other.Effect == row.Effect && found.matches[other].Span == match.Span {
						ways = append(ways, found.matches[other])
					}
				}
				matches.Store(row, ways)
			}
			return found.rows
		})
	}}
	matchesOf := func(row *model.Row) []pattern.Match {
		stored, _ := matches.Load(row)
		ways, _ := stored.([]pattern.Match)
		return ways
	}
	security.Follow(pass, known, func(flow security.Flow) (rule.Finding, bool) {
		sink, agree := unified(matchesOf(flow.Sink), matchesOf(flow.Source))
		found := r.finding(flow.File, sink, flow.AtSink)
		if found.File, found.Trace = flow.File, flow.Trace; !flow.AtSink {
			found.Span, found.Key = flow.Span, flow.Key
		}
		return found, agree || !r.unifies
	})
}

// unified returns a sink's match with the bindings of a source that agrees with it, or else the first as it is.
func unified(sinks, sources []pattern.Match) (_ pattern.Match, agree bool) {
	for _, sink := range sinks {
		for _, from := range sources {
			if both, agree := sink.Bindings.Merged(from.Bindings); agree {
				return pattern.Match{Span: sink.Span, Bindings: both}, true
			}
		}
	}
	return sinks[0], false
}
