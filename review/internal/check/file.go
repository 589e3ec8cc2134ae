package check

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/ruleset"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

const maxFileTime = 60 * time.Second

var errFileOutOfTime = fmt.Errorf("the file took longer than the limit of %v", maxFileTime)

func (c fileCheck) runRules(ctx context.Context, doc *document.Document) []*finding.Finding {
	byPack, fires, anyFires := c.applicable(doc.File), c.Settings.Rules.Firing(doc.Text), false
	for i, rules := range byPack {
		byPack[i] = slices.DeleteFunc(rules, func(each *rule.Rule) bool { return each.Check == nil || !fires(each) })
		anyFires = anyFires || len(byPack[i]) > 0
	}
	if !anyFires {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxFileTime, errFileOutOfTime)
	defer cancel()
	found, err := unlessStuck(ctx, func() []*finding.Finding { return c.runPacks(ctx, doc, byPack) })
	if err != nil {
		c.Ledger.Fail(c.Path, "", err)
	}
	return found
}

// unlessStuck leaves behind work that does not heed its context, so that no rule can hang the review.
func unlessStuck[T any](ctx context.Context, work func() T) (result T, err error) {
	const timeToStop = time.Second
	done := make(chan T, 1)
	go func() { done <- work() }()
	select {
	case result = <-done:
		return result, nil
	case <-ctx.Done():
	}
	select {
	case result = <-done:
		return result, nil
	case <-time.After(timeToStop):
		return result, context.Cause(ctx)
	}
}

func (c fileCheck) runPacks(ctx context.Context, doc *document.Document, byPack [][]*rule.Rule) []*finding.Finding {
	packs := c.Settings.Rules.Packs
	reported := make([][]rule.Reported, len(packs))
	found := make([][]*finding.Finding, len(packs))
	finished := make([]chan struct{}, len(packs))
	for i := range finished {
		finished[i] = make(chan struct{})
	}
	// Packs start in order, so one that waits for another never keeps it from starting.
	workers := iter.Iterator[ruleset.Pack]{MaxGoroutines: 1}
	if len(c.side.oldPaths) <= 2*runtime.GOMAXPROCS(0) {
		workers.MaxGoroutines = len(packs)
	}
	workers.ForEachIdx(packs, func(i int, pack *ruleset.Pack) {
		defer close(finished[i])
		var earlier []rule.Reported
		for j, other := range packs[:i] {
			if slices.Contains(pack.After, other.Name) {
				<-finished[j]
				earlier = slices.Concat(earlier, reported[j], c.secretsReported(doc, other.Name))
			}
		}
		for _, each := range byPack[i] {
			c.Ledger.Attempt(c.Path, each.ID, func() error {
				seen, err := c.runRule(ctx, each, doc.File, earlier)
				for _, one := range seen {
					reported[i] = append(reported[i], rule.Reported{Rule: each, Finding: one})
					one.File = cmp.Or(one.File, doc.File)
					found[i] = append(found[i], finding.New(ctx, each, one))
				}
				return err
			})
		}
	})
	return slices.Concat(found...)
}

func (c fileCheck) secretsReported(doc *document.Document, pack string) (reported []rule.Reported) {
	for _, secret := range doc.Secrets {
		if by := c.Settings.Rules.Rule(secret.Rule); by != nil && report.PackOf(by.ID) == pack {
			reported = append(reported, rule.Reported{Rule: by, Finding: finding.OfSecret(secret)})
		}
	}
	return reported
}

func (c fileCheck) runRule(
	ctx context.Context, each *rule.Rule, file *source.File, earlier []rule.Reported,
) (seen []rule.Finding, err error) {
	err = each.Check(&rule.Pass{
		Context: ctx,
		File:    file,
		Tree:    c.side.Tree,
		Changed: c.side.isChanged,
		Before: func() (before *source.File) {
			if oldPath := c.side.oldPaths[c.Path]; oldPath != "" {
				c.side.base.Borrow(oldPath, func(file *source.File) { before = file })
			}
			return before
		},
		Earlier: earlier,
		Report: func(one rule.Finding) {
			if len(seen) <= finding.MaxPerFile {
				seen = append(seen, one)
			}
		},
	})
	return seen, cmp.Or(context.Cause(ctx), err)
}
