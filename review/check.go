package review

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/rule"
)

const (
	maxFileTime      = 60 * time.Second
	maxIssuesPerFile = 10_000
)

var (
	errOutOfTime     = fmt.Errorf("the file took longer than the limit of %v", maxFileTime)
	errTooManyIssues = fmt.Errorf("the file has more issues than the limit of %d", maxIssuesPerFile)
)

// checkHead returns all issues of the changed files, old ones included. A file that is not due keeps what it had.
func (r *run) checkHead(isDue func(path string) bool) []*finding {
	forEach(r, r.change.Files, func(i int, file change.File) {
		if file.Path == "" || !isDue(file.Path) {
			return
		}
		check := fileCheck{run: r, side: r.head, path: file.Path, oldPath: file.OldPath, wanted: r.change.Wants(file.Path)}
		r.checked[i] = check.findings()
		for _, each := range r.checked[i] {
			each.origin = i
		}
	})
	return distinct(slices.Concat(r.checked...))
}

// fileCheck is the work on one file of one side.
type fileCheck struct {
	*run
	side          *side
	path, oldPath string
	// only, if set, limits the rules.
	only map[*rule.Rule]bool
	// wanted is true if the file is one that the report speaks of.
	wanted bool
}

func (c fileCheck) findings() (found []*finding) {
	defer c.side.release(c.path)
	c.attempt(c.path, "", func() error {
		var opening []byte
		doc, err := c.side.load(c.path, func(content io.Reader) error {
			return c.readWindows(c.path, content, func(window *document) {
				if opening == nil {
					opening = slices.Clone(window.Text[:min(len(window.Text), rule.MaxSecretReach)])
				}
				if len(found) <= maxIssuesPerFile {
					found = append(found, c.secretFindings(window, c.only)...)
				}
			})
		})
		switch {
		case errors.Is(err, errBinary):
			c.passOver(err.Error())
		case errors.Is(err, errTooLarge):
			return c.passOverLarge(rule.NewFile(c.path, opening))
		case err != nil:
			return err
		default:
			found = append(c.secretFindings(doc, c.only), c.runRules(doc)...)
		}
		return nil
	})
	if len(found) > maxIssuesPerFile {
		c.fail(c.path, "", errTooManyIssues)
		return found[:maxIssuesPerFile]
	}
	return found
}

func (c fileCheck) passOver(reason string) {
	if c.wanted {
		c.skip(c.path, reason)
	}
}

// passOverLarge is content with the secret scan alone, unless the file is code that the team wrote.
func (c fileCheck) passOverLarge(opening *rule.File) error {
	rules := slices.Concat(c.applicable(opening, func(*rule.Rule) bool { return true })...)
	if c.wanted && opening.Language != "" && slices.ContainsFunc(rules, func(r *rule.Rule) bool { return !r.EveryFile }) {
		return fmt.Errorf("%w for source code; list it under \"exclude\" in %s", errTooLarge, config.Names[0])
	}
	if len(rules) > 0 {
		c.passOver("too large for all but the secret scan")
	}
	return nil
}

// applicable returns each pack's rules for the file, and lists the file if it is spared some.
func (c fileCheck) applicable(file *rule.File, fires func(*rule.Rule) bool) [][]*rule.Rule {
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
		Before: func() *rule.File {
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
