package fixer

import (
	"context"
	"crypto/sha256"
	"errors"
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/edit"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/triage"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// maxRounds bounds the checks that overlapping fixes can call for.
const maxRounds = 20

// plan is the edits that fix one version of a file. It holds no text but theirs, so that many plans take little memory.
type plan struct {
	path string
	// reviewed is a digest of the decoded text that the first round applies to.
	reviewed [sha256.Size]byte
	rounds   [][]report.Edit
	fixed    int
	// left holds the findings that were due and have no fix to apply.
	left []*finding.Finding
}

// apply edits a file as it is saved, where its encoding and line ends may differ from what was reviewed.
func (p *plan) apply(saved []byte) (_ []byte, err error) {
	if sha256.Sum256(textfile.Decode(saved)) != p.reviewed {
		return nil, errors.New("the file on disk is not what was reviewed; run `vetdiff fix` on that path")
	}
	for _, edits := range p.rounds {
		if saved, err = edit.Apply(saved, edits); err != nil {
			return nil, err
		}
	}
	return saved, nil
}

// spared is a finding to leave alone, with the lines that it may start on once those above it are edited.
type spared struct {
	finding.Identity
	first, last int
}

// settle applies the due findings' fixes to a text, and checks it again, until none is left to apply.
// What a fix brings to light is due as well.
func (f Fixer) settle(ctx context.Context, path string, text []byte, due, others []*finding.Finding) (*plan, error) {
	p := &plan{path: path, reviewed: sha256.Sum256(text)}
	leave := make([]spared, len(others))
	for i, other := range others {
		leave[i] = spared{other.Identity, other.Line, other.Line}
	}
	for fixes := f.fixesOf(due); len(fixes) > 0 && len(p.rounds) < maxRounds; fixes = f.fixesOf(due) {
		// The last fix waits for the next round, when its rule can see what the others left unused.
		edits, count := edit.Compatible(fixes[:max(len(fixes)-1, 1)])
		var err error
		if text, err = edit.Apply(text, edits); err != nil {
			return nil, err
		}
		p.rounds, p.fixed = append(p.rounds, edits), p.fixed+count
		for i, each := range leave {
			leave[i].first, _ = edit.LinesAfter(edits, each.first)
			_, leave[i].last = edit.LinesAfter(edits, each.last)
		}
		due = without(f.check(ctx, path, text), leave)
	}
	p.left = due
	return p, nil
}

func (f Fixer) check(ctx context.Context, path string, text []byte) []*finding.Finding {
	return finding.Distinct(f.Edited(ctx, f.Head, document.New(f.Settings.Masker, path, text)))
}

func without(found []*finding.Finding, leave []spared) []*finding.Finding {
	byIdentity := map[finding.Identity][]spared{}
	for _, each := range leave {
		byIdentity[each.Identity] = append(byIdentity[each.Identity], each)
	}
	return slices.DeleteFunc(found, func(f *finding.Finding) bool {
		return slices.ContainsFunc(byIdentity[f.Identity], func(s spared) bool {
			return s.first <= f.Line && f.Line <= s.last
		})
	})
}

func (f Fixer) fixesOf(found []*finding.Finding) (fixes []*report.Fix) {
	issues, _ := triage.Issues(found, f.Settings, f.Wants)
	for _, issue := range issues {
		if fix := issue.Fix; fix != nil && (fix.Safe || f.Unsafe) && !triage.HoldsSecret(f.Settings.Masker, fix) {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// carryOver plans the same fixes for the work tree's version of a staged file. That version is checked itself,
// so that a fix suits the unstaged code around it. Issues on unstaged lines are left alone.
func (f Fixer) carryOver(
	ctx context.Context, path string, staged, onDisk []byte, due []*finding.Finding,
) (*plan, error) {
	type place struct {
		by   *rule.Rule
		line int
	}
	hunks, _ := change.Lines(staged, onDisk)
	isDue := map[place]bool{}
	for _, each := range due {
		if line, kept := change.LineAfter(hunks, each.Line); kept {
			isDue[place{each.By, line}] = true
		}
	}
	var carried, others []*finding.Finding
	for _, each := range f.check(ctx, path, onDisk) {
		if isDue[place{each.By, each.Line}] {
			carried = append(carried, each)
		} else {
			others = append(others, each)
		}
	}
	return f.settle(ctx, path, onDisk, carried, others)
}
