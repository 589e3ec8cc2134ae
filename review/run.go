// Package review is the engine. Every front door builds a Request, calls Run and presents the Report.
//
// A review is a short pipeline. Each stage is a package under internal, with plain inputs and outputs:
//
//	change        lists the files and commits, and reads them
//	settings      reads the settings, and opens the packs as a ruleset
//	tree          shows each side as masked documents
//	check         runs the rules, and returns findings
//	compare       keeps the findings that are new
//	history       adds the secrets that only commits hold
//	secondreview  adds a model's claims
//	triage        applies severities and dismissals, and masks the report
//
// All of them write their failures, skipped files and notices to one ledger.
package review

import (
	"context"
	"errors"
	"slices"

	"github.com/sourcegraph/conc"

	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/internal/check"
	"github.com/vetdiff/vetdiff/review/internal/compare"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/history"
	"github.com/vetdiff/vetdiff/review/internal/secondreview"
	"github.com/vetdiff/vetdiff/review/internal/unused"
	"github.com/vetdiff/vetdiff/review/report"
)

// Run reviews a change. An error means that it could not start; trouble with single files
// is in the report's Failures.
func Run(ctx context.Context, request Request) (*report.Report, error) {
	s, err := open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer s.close()
	if _, isHistory := request.Target.(History); isHistory && !s.settings.Rules.Detects {
		return nil, errors.New("history is scanned only for secrets, and no rule for them is on; " +
			"add --rules secret-scan")
	}

	// Only a scan with all its rules can tell that a dismissal hides nothing.
	var tracker unused.Tracker
	tracks := request.Target == Files{} && len(request.Rules) == 0
	if tracks {
		s.checker.Seen = tracker.See
	}
	var ofChange []*finding.Finding
	var background conc.WaitGroup
	background.Go(func() { ofChange = s.checkChange(ctx) })
	atHead, introduced := s.checkFiles(ctx)
	commits := history.Scanner{Settings: s.settings, Change: s.change, Ledger: s.ledger, Progress: request.Progress}
	introduced = append(introduced, commits.Secrets(ctx, atHead)...)
	background.Wait()
	introduced = append(introduced, ofChange...)

	if len(introduced) > 0 || request.Agent != nil || len(request.Texts) > 0 || tracks {
		// Code is about to be shown, and it may repeat a secret from a file that no rule wanted.
		s.checker.Files(ctx, s.head, s.jobs(false))
	}
	var account *report.SecondReview
	if request.Agent != nil {
		model := secondreview.Stage{
			Checker: s.checker, Agent: request.Agent, Change: s.change, Head: s.head, Base: s.compareWith(0),
			FailOn: s.failOn, Title: request.About.Title, Description: request.About.Description,
		}
		var claims []*finding.Finding
		claims, account = model.Run(ctx, introduced)
		introduced = append(introduced, claims...)
	}
	result, err := s.report(ctx, introduced, account)
	if err == nil && tracks {
		result.Unused = s.listUnused(&tracker, result, introduced, len(request.Paths) == 0)
	}
	if err == nil && len(request.Watched) > 0 {
		result.Unexamined = s.unexamined(request, result)
		result.Exempted, err = s.exempted(ctx, request, result)
	}
	return result, err
}

// listUnused judges the entries of the scanned files. A scan of everything judges those of deleted files too.
func (s *session) listUnused(
	tracker *unused.Tracker, scan *report.Report, found []*finding.Finding, isWhole bool,
) []report.Unused {
	scanned := map[string]bool{}
	for _, file := range scan.Files {
		scanned[file.Path] = true
	}
	entries := slices.DeleteFunc(s.settings.Ignored(), func(entry ignorefile.Entry) bool {
		return !scanned[entry.Path] && (!isWhole || s.head.Tree.File(entry.Path) != nil)
	})
	all := tracker.List(scan, found, entries)
	for i := range all {
		all[i].Path = s.settings.Masker.String(all[i].Path)
	}
	return all
}

// checkFiles runs the rules for one file. It returns all that the head has, and what of it no parent had.
func (s *session) checkFiles(ctx context.Context) (atHead, introduced []*finding.Finding) {
	atHead = finding.Distinct(s.checker.Files(ctx, s.head, s.jobs(true)))
	introduced = slices.Clone(atHead)
	for i, parent := range s.change.Parents {
		earlier := check.Earlier(s.parents[i], parent.Files)
		run := func(jobs []check.Job) []*finding.Finding { return s.checker.Files(ctx, earlier, jobs) }
		introduced = s.compareWith(i).NewInFiles(introduced, s.change.Contested(parent), run)
	}
	return atHead, introduced
}

// jobs lists the files at the head that some rule may read, or else the others.
func (s *session) jobs(areWanted bool) (jobs []check.Job) {
	for _, file := range s.change.Files {
		if file.Path != "" && s.settings.Rules.MayRead(file.Path) == areWanted {
			jobs = append(jobs, check.Job{Path: file.Path})
		}
	}
	return jobs
}

// checkChange runs the rules for the whole change against each parent, and returns what is new against all.
func (s *session) checkChange(ctx context.Context) (introduced []*finding.Finding) {
	if len(s.parents) == 0 {
		return s.checker.Change(ctx, s.head, nil, s.change.Files).Head
	}
	for i, parent := range s.change.Parents {
		found := s.checker.Change(ctx, check.Head(s.head.Tree, s.parents[i], parent.Files), s.parents[i], parent.Files)
		fresh := s.compareWith(i).Unmatched(found.Head, found.Old)
		if i > 0 {
			fresh = compare.Common(introduced, fresh)
		}
		if introduced = fresh; len(introduced) == 0 {
			break
		}
	}
	return introduced
}
