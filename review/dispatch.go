package review

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

const (
	maxFileTime = 60 * time.Second
	timeToStop  = time.Second
)

var errOutOfTime = fmt.Errorf("the file took longer than the limit of %v", maxFileTime)

// applicable returns each pack's rules for the file, and lists the file if it is spared some.
func (c fileCheck) applicable(file *source.File, fires func(*rule.Rule) bool) [][]*rule.Rule {
	byPack := make([][]*rule.Rule, len(c.rules.packs))
	origin, originKnown, spared := "", false, ""
	for i, pack := range c.rules.packs {
		for _, each := range pack.Rules {
			if c.only != nil && !c.only[each] ||
				each.Languages != nil && !slices.Contains(each.Languages, file.Language) ||
				each.Paths != nil && !each.Paths(file.Path) {
				continue
			}
			if !originKnown && !each.EveryFile {
				origin, originKnown = c.origins.Of(file.Path, file.Text), true
			}
			switch {
			case c.config.SeverityOf(config.Subject{Rule: each.ID, Path: file.Path}, each.Severity) == 0:
				if c.config.Excludes(file.Path) {
					spared = "excluded"
				}
			case origin != "" && !each.EveryFile:
				spared = origin
			case fires(each):
				byPack[i] = append(byPack[i], each)
			}
		}
	}
	if spared != "" {
		c.passOver(spared)
	}
	return byPack
}

func (c fileCheck) runRules(doc *document) []*finding {
	byPack := c.applicable(doc.File, c.rules.firing(doc.Text))
	if !slices.ContainsFunc(byPack, func(rules []*rule.Rule) bool { return len(rules) > 0 }) {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(c.ctx, maxFileTime, errOutOfTime)
	defer cancel()
	done := make(chan []*finding, 1)
	go func() { done <- c.runPacks(ctx, doc, byPack) }()
	// A rule that does not heed its context is left behind, so that it cannot hang the review.
	abandoned, abandon := context.WithCancel(context.Background())
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(timeToStop, abandon) })()
	select {
	case found := <-done:
		return found
	case <-abandoned.Done():
		c.fail(c.path, "", context.Cause(ctx))
		return nil
	}
}

func (c fileCheck) runPacks(ctx context.Context, doc *document, byPack [][]*rule.Rule) []*finding {
	reported := make([][]rule.Reported, len(byPack))
	found := make([][]*finding, len(byPack))
	finished := make([]chan struct{}, len(byPack))
	for i := range finished {
		finished[i] = make(chan struct{})
	}
	// Packs start in order, so one that waits for another never keeps it from starting.
	packs := iter.Iterator[openPack]{MaxGoroutines: 1}
	if len(c.side.changed) <= 2*runtime.GOMAXPROCS(0) {
		packs.MaxGoroutines = len(byPack)
	}
	packs.ForEachIdx(c.rules.packs, func(i int, pack *openPack) {
		defer close(finished[i])
		var earlier []rule.Reported
		for j, other := range c.rules.packs[:i] {
			if slices.Contains(pack.After, other.Name) {
				<-finished[j]
				earlier = slices.Concat(earlier, reported[j], secretsReported(c.rules, doc, other.Name))
			}
		}
		for _, each := range byPack[i] {
			c.attempt(c.path, each.ID, func() error {
				seen, err := c.runRule(ctx, each, doc, earlier)
				for _, one := range seen {
					reported[i] = append(reported[i], rule.Reported{Rule: each, Finding: one})
					found[i] = append(found[i], c.newFinding(ctx, c.side, doc, each, one))
				}
				return err
			})
		}
	})
	return slices.Concat(found...)
}

func (c fileCheck) runRule(ctx context.Context, each *rule.Rule, doc *document, earlier []rule.Reported) (seen []rule.Finding, err error) {
	err = each.Check(&rule.Pass{
		Context: ctx,
		File:    doc.File,
		Tree:    c.side,
		Changed: func(path string) bool { return c.side.changed[path] },
		Before: func() *source.File {
			if c.oldPath == "" {
				return nil
			}
			return c.base.File(c.oldPath)
		},
		Earlier: earlier,
		Report: func(one rule.Finding) {
			if len(seen) <= maxIssuesPerFile {
				seen = append(seen, one)
			}
		},
	})
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return seen, err
}
