// Package history finds the secrets that commits and tags brought in, and that the head does not account for.
package history

import (
	"cmp"
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/internal/ledger"
	"github.com/vetdiff/vetdiff/review/internal/parallel"
	"github.com/vetdiff/vetdiff/review/internal/settings"
)

const historyHelp = "History keeps it: rotate it, then rewrite the commit"

// Scanner scans the commits and tags of a change.
type Scanner struct {
	*settings.Settings
	Change   *change.Change
	Ledger   *ledger.Ledger
	Progress parallel.Progress
}

// Secrets reports each value once, at the first commit where it was at its most severe. It leaves out a value
// that is as severe at the head, which has its own issue, and one that was as severe before the first commit.
func (s Scanner) Secrets(ctx context.Context, atHead []*finding.Finding) (leaked []*finding.Finding) {
	if !s.Rules.Detects || len(s.Change.Commits)+len(s.Change.Tags) == 0 {
		return nil
	}
	added, replaced := versions(s.Change)
	worst := s.worstOfEach(s.secretsOf(ctx, added))
	for _, now := range atHead {
		past := worst[now.Code]
		if past == nil {
			continue
		}
		if s.SeverityOf(now) >= s.SeverityOf(past) {
			delete(worst, now.Code)
		} else if reason, dismissed := s.Dismissal(now); dismissed {
			past.Dismissal = cmp.Or(reason, "no reason given")
		}
	}
	if len(worst) > 0 {
		s.scanBlobs(ctx, replaced)
		for _, v := range replaced {
			for _, before := range v.secrets {
				if past := worst[before.Code]; past != nil && before.Severity >= past.Severity {
					delete(worst, before.Code)
				}
			}
		}
	}
	help := historyHelp
	if s.MaySuppress() {
		help += " or dismiss this with `vetdiff ignore`"
	}
	for _, f := range worst {
		f.Help = strings.TrimLeft(strings.TrimSuffix(f.Help, ".")+". "+help, ". ")
		leaked = append(leaked, f)
	}
	return leaked
}

// secretsOf returns the secrets of the versions and of all messages, oldest first.
func (s Scanner) secretsOf(ctx context.Context, added []*version) []*finding.Finding {
	commits := s.Change.Commits
	found := make([][]*finding.Finding, len(commits))
	s.scanBlobs(ctx, added)
	for _, v := range added {
		found[v.commit] = append(found[v.commit], v.secrets...)
	}
	parallel.ForEach(ctx, commits, s.Progress, func(i int, commit change.Commit) {
		found[i] = append(found[i], s.inMessage(commit.Message)...)
		for _, f := range found[i] {
			f.Commit = commit.ID
		}
	})
	all := slices.Concat(found...)
	for _, tag := range s.Change.Tags {
		for _, f := range s.inMessage(tag.Message) {
			f.Commit, f.Message = tag.ID, f.Message+", in the message of the tag "+tag.Name
			all = append(all, f)
		}
	}
	return all
}

func (s Scanner) inMessage(message string) (found []*finding.Finding) {
	s.Ledger.Attempt("", "", func() error {
		found = finding.Distinct(finding.Secrets(document.New(s.Masker, "", []byte(message)), s.Rules.Rule))
		return nil
	})
	return found
}

// worstOfEach picks a finding for each value. A comment that dismisses it in a later version of that file counts.
func (s Scanner) worstOfEach(found []*finding.Finding) map[[sha256.Size]byte]*finding.Finding {
	worst := map[[sha256.Size]byte]*finding.Finding{}
	for _, f := range found {
		switch earlier := worst[f.Code]; {
		case earlier == nil || s.SeverityOf(f) > s.SeverityOf(earlier):
			worst[f.Code] = f
		case earlier.Path == f.Path:
			earlier.Dismissal = cmp.Or(earlier.Dismissal, f.Dismissal)
		}
	}
	return worst
}
