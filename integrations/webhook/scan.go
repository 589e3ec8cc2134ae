package webhook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/clones"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// maxBacklogAlerts keeps a roll-out from flooding the operator. The inventory has the rest.
const maxBacklogAlerts = 10

// scan brings the inventory up to date with a repository's commits and its default branch.
type scan struct {
	*service
	repo       string
	connection *forge.Connection

	clone clones.Fetched
	// last is where the last scan ended, and next where this one does.
	last, next store.Progress
	// merged holds what the requests saw that were merged since the last scan.
	merged []store.Seen
	// backlogAlerts counts the alerts of a first scan.
	backlogAlerts int
}

// errIncomplete is a scan that could not start on the files, as under broken settings.
var errIncomplete = errors.New("the scan is incomplete")

func distinctTips(refs map[string]string) []string {
	return slices.Compact(slices.Sorted(maps.Values(refs)))
}

// rulesDigest changes with all that the operator and the binary bring to a scan.
func (s *service) rulesDigest() string {
	return digest(s.Version, s.Policy.settings.Defaults, s.Policy.settings.Enforced, s.Policy.RuleFolders)
}

func (s *scan) run(ctx context.Context) error {
	limit, began := s.Timing.scanLimit(), time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w of %s", errTooSlow, limit))
	defer cancel()
	pushes, err := s.store.Pushes(ctx, s.repo)
	if err != nil {
		return err
	}
	if s.last, err = s.store.Progress(ctx, s.repo); err != nil {
		return err
	}
	if s.merged, err = s.store.MergedBefore(ctx, s.repo, began); err != nil {
		return err
	}
	remote, err := s.connection.Remote(ctx, s.repo)
	if err != nil {
		return err
	}
	refs, err := git.Repo{Dir: s.Data}.RemoteRefs(ctx, remote, "HEAD", "refs/heads/*", "refs/tags/*")
	if err != nil {
		return fmt.Errorf("listing the branches: %w", err)
	}
	s.next = store.Progress{Tips: distinctTips(refs), Head: refs["HEAD"], Basis: s.rulesDigest()}
	if len(refs) > 0 {
		wanted := slices.Concat(pushes, s.unscannedTips())
		if s.clone, err = s.clones.FetchAll(ctx, remote, s.repo, s.next.Tips[0], wanted); err != nil {
			return err
		}
		defer s.clone.Done()
		if err := s.survey(ctx, pushes); err != nil {
			return cmp.Or(context.Cause(ctx), s.clone.CheckAll(ctx), err)
		}
	}
	if err := s.store.SetProgress(ctx, s.repo, s.next, pushes); err != nil {
		return err
	}
	s.Log.Info("scanned", "repository", s.repo, "seconds", time.Since(began).Seconds())
	return nil
}

// unscannedTips are few after the first scan, whose fetch brings them all.
func (s *scan) unscannedTips() []string {
	if s.last.Basis == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.next.Tips), func(tip string) bool {
		_, scanned := slices.BinarySearch(s.last.Tips, tip)
		return scanned
	})
}

func (s *scan) survey(ctx context.Context, pushes []string) error {
	if s.next.Head != "" {
		settings, err := settingsAt(ctx, s.clone.Repo, s.next.Head)
		if err != nil {
			return err
		}
		s.next.Basis += " " + digest(settings)
	}
	if s.next.Basis == s.last.Basis {
		s.next.Gap = s.last.Gap
	}
	if err := s.surveyCommits(ctx, pushes); err != nil || s.next.Head == "" {
		return err
	}
	return s.surveyDefaultBranch(ctx)
}

// inBackground runs the engine on the clone, under the operator's policy.
func (s *scan) inBackground(ctx context.Context, order Order) (*report.Report, error) {
	order.Dir, order.Background = s.clone.Dir, true
	order.Policy, order.RuleFolders = s.Policy.settings, s.Policy.RuleFolders
	return reviewInChild(ctx, s.ReviewCommand, order)
}

// check is inBackground for a run whose failures are the scan's own.
func (s *scan) check(ctx context.Context, order Order) (*report.Report, error) {
	found, err := s.inBackground(ctx, order)
	if err != nil || len(found.Failures) == 0 {
		return found, err
	}
	if err := s.clone.CheckAll(ctx); err != nil {
		return nil, err
	}
	for _, failure := range found.Failures[:min(len(found.Failures), 10)] {
		if failure.Path+failure.Rule == "" {
			return nil, fmt.Errorf("%w: %s", errIncomplete, failure.Message)
		}
		s.next.Gap = storable(render.Failure(failure))
		s.Log.Warn("a scan could not check a file", "repository", s.repo, "failure", s.next.Gap)
	}
	return found, nil
}

// surveyCommits finds the secrets in the commits that are new since the last scan. It reads all of them again
// if the settings have changed, or if a commit with a secret is gone, since another may hold the same one.
func (s *scan) surveyCommits(ctx context.Context, pushes []string) error {
	earlier, err := s.store.Sightings(ctx, s.repo, store.Commits)
	if err != nil {
		return err
	}
	lost, err := s.lostSecrets(ctx, earlier)
	if err != nil {
		return err
	}
	whole := lost || s.next.Basis != s.last.Basis
	commits := review.Commits{Heads: slices.Concat(s.next.Tips, pushes), Settings: s.next.Head}
	if !whole {
		commits.Heads, commits.Known = slices.Concat(s.unscannedTips(), pushes), s.last.Tips
		if len(commits.Heads) == 0 {
			return nil
		}
	}
	order := Order{Commits: &commits, Rules: review.SecretPacks()}
	for _, each := range earlier {
		order.Watched = append(order.Watched, each.Subject)
	}
	found, err := s.check(ctx, order)
	if errors.Is(err, errIncomplete) {
		// Broken settings must not hide a push. The scan of the default branch will show their fault.
		whole, commits.Known, commits.Settings = false, s.last.Tips, ""
		found, err = s.check(ctx, order)
	}
	if err != nil {
		return err
	}
	survey := store.Survey{Repo: s.repo, Source: store.Commits, Sightings: sightingsOf(found),
		Unexamined: found.Unexamined}
	if whole {
		survey.Covers, survey.Reason = coveredBy(found), "no commit holds it any more; rotate it all the same"
	}
	if err := s.creditCommits(ctx, survey.Sightings); err != nil {
		return err
	}
	for i := range survey.Sightings {
		s.alert(&survey.Sightings[i])
	}
	return s.store.Record(ctx, survey)
}

// lostSecrets reports whether a commit in which a secret was seen is on no branch or tag any more.
func (s *scan) lostSecrets(ctx context.Context, seen []store.Seen) (bool, error) {
	if len(seen) == 0 {
		return false, nil
	}
	var commits strings.Builder
	for _, each := range seen {
		commits.WriteString(each.Commit + "\n")
	}
	walk := s.clone.Command(ctx, "rev-list", "--max-count=1", "--stdin", "--not", "--glob="+clones.Scanned+"*")
	walk.Stdin = strings.NewReader(commits.String())
	unreachable, walkErr := walk.Output()
	// The walk fails on a commit that the clone has dropped.
	return len(unreachable) > 0 || walkErr != nil, ctx.Err()
}

func (s *scan) alert(sighting *store.Sighting) {
	sighting.Alert = s.alerting(sighting.Issue, store.AlertAsNew)
	if sighting.Alert == store.AlertAsNew && s.last.Basis == "" && sighting.Ignored == "" {
		if s.backlogAlerts++; s.backlogAlerts <= maxBacklogAlerts {
			sighting.Alert = store.AlertAsBacklog
		} else {
			sighting.Alert = store.AlertWaived
		}
	}
}
