package semgrep

import (
	"context"
	"path"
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
		language := syntax.Detect(file.Path+file.OldPath, nil)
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
				matches.Store(row, match)
			}
			return found.rows
		})
	}}
	matchOf := func(row *model.Row) pattern.Match {
		stored, _ := matches.Load(row)
		match, _ := stored.(pattern.Match)
		return match
	}
	security.Follow(pass, known, func(flow security.Flow) (rule.Finding, bool) {
		sink := matchOf(flow.Sink)
		bindings, agree := sink.Bindings.Merged(matchOf(flow.Source).Bindings)
		if !agree {
			bindings = sink.Bindings
		}
		found := r.finding(flow.File, pattern.Match{Span: sink.Span, Bindings: bindings}, flow.AtSink)
		if found.File, found.Trace = flow.File, flow.Trace; !flow.AtSink {
			found.Span, found.Key = flow.Span, flow.Key
		}
		return found, agree || !r.unifies
	})
}

// alone is a tree of one file.
type alone struct {
	file *source.File
	memo source.Memo
}

func (a *alone) File(path string) *source.File {
	if path != a.file.Path {
		return nil
	}
	return a.file
}

func (a *alone) Borrow(path string, use func(*source.File)) {
	if path == a.file.Path {
		use(a.file)
	}
}

func (a *alone) List(dir string) []source.Entry {
	if dir != "." {
		return nil
	}
	return []source.Entry{{Name: a.file.Path}}
}

func (a *alone) Paths() []string                               { return []string{a.file.Path} }
func (a *alone) Mentioning(string, func(string) bool) []string { return a.Paths() }
func (a *alone) Memo() *source.Memo                            { return &a.memo }

// followAlone returns a taint rule's findings in one file, whatever its path.
func (r *Rule) followAlone(ctx context.Context, file *source.File) (findings []rule.Finding, err error) {
	tree := &alone{file: &source.File{Path: "main" + path.Ext(file.Path), Text: file.Text, Language: file.Language}}
	var mu sync.Mutex
	(&Set{Rules: []*Rule{r}}).follow(r, &rule.ChangePass{
		Context: ctx, Head: tree, Files: []rule.Changed{{Path: tree.file.Path}},
		Applies: func(*source.File) bool { return true }, IsSpared: func(*source.File) bool { return false },
		Report: func(found rule.Finding) { findings = append(findings, found) }, Notice: func(string) {},
		Fail: func(_ string, failure error) {
			mu.Lock()
			defer mu.Unlock()
			err = failure
		},
	})
	return findings, err
}
