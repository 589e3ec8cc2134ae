package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/sourcegraph/conc"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/check"
	"github.com/vetdiff/vetdiff/review/internal/compare"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/ruleset"
	"github.com/vetdiff/vetdiff/review/internal/settings"
	"github.com/vetdiff/vetdiff/review/internal/tree"
	"github.com/vetdiff/vetdiff/review/internal/triage"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// session holds what the stages of one review share. It must be closed.
type session struct {
	change   *change.Change
	settings *settings.Settings
	ledger   *ledger.Ledger
	checker  check.Checker
	failOn   report.Severity
	texts    map[string]string
	reader   *tree.Reader
	head     *check.Side
	// parents holds a tree for each of the change's parents.
	parents    []*tree.Tree
	closePacks func()
	// ahead is the reading that was started before anything asked for it.
	ahead conc.WaitGroup
}

func open(ctx context.Context, request Request) (*session, error) {
	changed, err := openChange(ctx, request)
	if err != nil {
		return nil, err
	}
	s := &session{change: changed, ledger: &ledger.Ledger{}, texts: request.Texts}
	if s.settings, err = settings.Load(ctx, request.settingsSource(), changed, s.ledger); err != nil {
		changed.Close()
		return nil, err
	}
	for _, skipped := range changed.Skipped {
		s.ledger.Skip(skipped.Path, skipped.Reason)
	}
	for _, notice := range changed.Notices {
		s.ledger.Notice(notice)
	}
	s.closePacks = sync.OnceFunc(func() { s.settings.Rules.Close(s.ledger) })
	s.failOn = cmp.Or(request.FailOn, s.settings.Config.Threshold())
	s.checker = check.Checker{Settings: s.settings, Ledger: s.ledger, Progress: request.Progress, Wants: changed.Wants}

	s.reader = tree.NewReader(ctx, s.settings.Masker, s.ledger)
	if request.NamesDir != "" {
		changed.ScanOnlyBlobs()
		s.reader.KeepNames(request.NamesDir, request.Repo.Dir)
	}
	for _, parent := range changed.Parents {
		s.parents = append(s.parents, s.reader.Open(parent.Side))
	}
	base, files := s.parent(0)
	s.head = check.Head(s.reader.Open(changed.Head), base, files)
	if base != nil && slices.ContainsFunc(files, s.mayLeadElsewhere) {
		s.ahead.Go(s.head.Tree.ReadAhead)
	}
	return s, nil
}

// mayLeadElsewhere reports whether a rule for the whole change is likely to follow names from a file into others.
func (s *session) mayLeadElsewhere(file change.File) bool {
	language := syntax.Detect(file.Path, nil)
	if language == "" || language.IsDocument() || source.RoleOf(file.Path) == source.Test {
		return false
	}
	return slices.ContainsFunc(s.settings.Rules.Packs, func(pack ruleset.Pack) bool {
		return slices.ContainsFunc(pack.ChangeRules, func(each *rule.Rule) bool {
			return slices.Contains(each.Languages, language)
		})
	})
}

func openChange(ctx context.Context, request Request) (changed *change.Change, err error) {
	switch target := request.Target.(type) {
	case Files:
		return change.Files(ctx, request.Repo, request.Paths)
	case Stream:
		return change.Stream(ctx, request.Repo, target.Name, target.Reader, document.MaxBytes+1)
	case Branch:
		if target.AsStored {
			request.Repo = request.Repo.AsStored()
		}
		changed, err = change.Branch(ctx, request.Repo, target.Base, target.Head, target.FromRoot)
	case Staged:
		changed, err = change.Staged(ctx, request.Repo)
	case Push:
		changed, err = change.Push(ctx, request.Repo, target.Local, target.Remote)
	case Commits:
		changed, err = change.Commits(ctx, request.Repo, target.Heads, target.Known, target.Settings)
	case Tree:
		changed, err = change.Tree(ctx, request.Repo, target.Commit, target.Only)
	case History:
		changed, err = change.History(ctx, request.Repo)
	default:
		err = errors.New("the request has no target")
	}
	if err != nil {
		return nil, err
	}
	if err := changed.Narrow(request.Paths); err != nil {
		changed.Close()
		return nil, err
	}
	return changed, nil
}

func (r Request) settingsSource() settings.Source {
	return settings.Source{
		Packs: r.Packs, Rules: r.Rules, From: r.SettingsFrom, ConfigFile: r.ConfigFile,
		Defaults: r.Policy.Defaults, Enforced: r.Policy.Enforced, DropsExemptions: r.dropsExemptions,
	}
}

// parent returns a parent's tree, and the files that differ from it. A scan has no tree, and all its files are new.
func (s *session) parent(index int) (*tree.Tree, []change.File) {
	if len(s.parents) == 0 {
		return nil, s.change.Files
	}
	return s.parents[index], s.change.Parents[index].Files
}

func (s *session) compareWith(index int) *compare.Comparison {
	earlier, files := s.parent(index)
	return compare.New(compare.Comparison{
		Head: s.head.Tree, Earlier: earlier, Files: files, Ledger: s.ledger,
		Dismissed: func(f *finding.Finding) bool {
			_, dismissed := s.settings.Dismissal(f)
			return dismissed
		},
	})
}

// report closes the packs first, since that can fail too.
func (s *session) report(
	ctx context.Context, introduced []*finding.Finding, second *report.SecondReview,
) (*report.Report, error) {
	if s.closePacks(); ctx.Err() != nil {
		return nil, fmt.Errorf("the review was stopped: %w", context.Cause(ctx))
	}
	return triage.Report(triage.Outcome{
		Change: s.change, Settings: s.settings, Ledger: s.ledger, FailOn: s.failOn, New: introduced,
		SecondReview: second,
		Texts:        s.texts,
	}), nil
}

// masked keeps an error as it is, unless it quotes a secret.
func (s *session) masked(err error) error {
	if err == nil || s.settings.Masker.String(err.Error()) == err.Error() {
		return err
	}
	return errors.New(s.settings.Masker.String(err.Error()))
}

func (s *session) close() {
	s.closePacks()
	s.reader.Close(s.head.Tree)
	s.change.Close()
	s.ahead.Wait()
}
