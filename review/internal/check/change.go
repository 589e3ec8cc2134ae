package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/ruleset"
	"github.com/vetdiff/vetdiff/review/internal/tree"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// A rule for the whole change may read the whole program, so its time is not that of the changed files.
const maxChangeTime = 20 * time.Minute

var errChangeOutOfTime = fmt.Errorf("the rule took longer than the limit of %v", maxChangeTime)

// Sides holds what rules found at the head, and what the base had in the same places.
type Sides struct{ Head, Old []*finding.Finding }

// Change runs the rules that look at the whole change. Packs run side by side, and each pack's
// rules one after another, since they share their work. Base is nil in a scan.
func (c Checker) Change(ctx context.Context, head *Side, base *tree.Tree, files []change.File) (all Sides) {
	packs := slices.DeleteFunc(slices.Clone(c.Settings.Rules.Packs), func(pack ruleset.Pack) bool {
		return len(pack.ChangeRules) == 0
	})
	if len(packs) == 0 || len(files) == 0 {
		return all
	}
	pass := rule.ChangePass{Head: head.Tree, Notice: c.Ledger.Notice, Gap: c.Ledger.Gap}
	pass.IsSpared = func(file *source.File) bool {
		isExcluded := c.Settings.Config.Excludes(file.Path) && len(c.Settings.Config.Required()) == 0
		return isExcluded || c.OriginOf(head, file) != ""
	}
	if base != nil {
		pass.Base = base
	}
	for _, file := range files {
		pass.Files = append(pass.Files, rule.Changed{Path: file.Path, OldPath: file.OldPath})
	}
	mapper := iter.Mapper[ruleset.Pack, []Sides]{MaxGoroutines: len(packs)}
	for _, found := range slices.Concat(mapper.Map(packs, func(pack *ruleset.Pack) (byRule []Sides) {
		pass := pass
		pass.Required, pass.FailPack = pack.Named, func(path string, err error) { c.Ledger.Fail(path, pack.Name, err) }
		for _, each := range pack.ChangeRules {
			if ctx.Err() == nil {
				byRule = append(byRule, c.runChangeRule(ctx, each, head, pass))
			}
		}
		return byRule
	})...) {
		all.Head, all.Old = append(all.Head, found.Head...), append(all.Old, found.Old...)
	}
	return Sides{finding.Distinct(all.Head), finding.Distinct(all.Old)}
}

func (c Checker) runChangeRule(ctx context.Context, each *rule.Rule, head *Side, pass rule.ChangePass) Sides {
	ctx, cancel := context.WithTimeoutCause(ctx, maxChangeTime, errChangeOutOfTime)
	defer cancel()
	atHead, atBase := c.newCollector(ctx, each), c.newCollector(ctx, each)
	pass.Context, pass.Report, pass.ReportOld = ctx, atHead.add, atBase.add
	pass.Fail = func(path string, err error) { c.Ledger.Fail(path, each.ID, err) }
	pass.Applies = func(file *source.File) bool {
		applies, _ := c.applies(each, file, func() string { return c.OriginOf(head, file) })
		return applies
	}
	found, err := unlessStuck(ctx, func() Sides {
		c.Ledger.Attempt("", each.ID, func() error {
			err := each.CheckChange(&pass)
			return cmp.Or(context.Cause(ctx), err)
		})
		return Sides{atHead.found, atBase.found}
	})
	if err != nil {
		c.Ledger.Fail("", each.ID, err)
	}
	return found
}

// collector describes findings as they come, so that the rule need not keep their files.
type collector struct {
	ctx    context.Context
	by     *rule.Rule
	ledger *ledger.Ledger

	mu      sync.Mutex
	found   []*finding.Finding
	perFile map[string]int
}

func (c Checker) newCollector(ctx context.Context, by *rule.Rule) *collector {
	return &collector{ctx: ctx, by: by, ledger: c.Ledger, perFile: map[string]int{}}
}

func (c *collector) add(seen rule.Finding) {
	if seen.File == nil {
		c.ledger.Fail("", c.by.ID, errors.New("the rule reported a finding without its file"))
		return
	}
	// The rule may call from a goroutine of its own, where a panic would end the process.
	c.ledger.Attempt(seen.File.Path, c.by.ID, func() error {
		f := finding.New(c.ctx, c.by, seen)
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.perFile[f.Path] == finding.MaxPerFile {
			return finding.ErrTooMany
		}
		c.perFile[f.Path]++
		c.found = append(c.found, f)
		return nil
	})
}
