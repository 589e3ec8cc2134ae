package webhook

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/git"
)

const (
	retention = 90 * 24 * time.Hour
	// failureRest is how many catch-ups pass over a head whose review was given up.
	failureRest = 4
	// A command is tried again at growing intervals, for this long.
	commandLife        = 24 * time.Hour
	longestCommandWait = time.Minute
)

// obey handles `/vetdiff review`. It waits out a forge in trouble, or a token that has expired, so that no command is
// lost.
func (s *service) obey(ctx context.Context, job *river.Job[commandJob]) error {
	ref, user := job.Args.Ref, job.Args.User
	var allowed bool
	connection, err := s.connect(ctx, ref.Repo)
	if err == nil {
		allowed, err = connection.CanWrite(ctx, ref.Repo, user)
	}
	if waited := time.Since(job.CreatedAt); err != nil && waited < commandLife {
		s.Log.Warn("a command is put off", "request", ref, "error", err)
		return river.JobSnooze(min(max(waited, s.Timing.FirstRetry), longestCommandWait))
	}
	s.Log.Info("rerun asked for", "request", ref, "user", user.Name, "allowed", allowed)
	if !allowed {
		return err
	}
	return s.askNow(ctx, wish{Ref: ref, urgency: store.Forced})
}

// retryTroubled does not wait out the failures from before a start, which may have come with a new token.
func (s *service) retryTroubled(ctx context.Context) error {
	return s.store.InTx(ctx, func(tx *sql.Tx, q store.Queries) error {
		troubled, err := q.Troubled(ctx)
		return errors.Join(err, q.HurryAlerts(ctx),
			s.askEach(ctx, tx, q, troubled, wish{urgency: store.AtOnce, priority: unhurried}))
	})
}

// catchUp finds the open requests whose delivery never came or whose target has moved, and prunes old records.
func (s *service) catchUp(ctx context.Context, _ *river.Job[catchUpJob]) error {
	if err := s.store.Prune(ctx, time.Now().Add(-retention)); err != nil {
		return err
	}
	for _, named := range s.Policy.Repositories {
		if err := s.discover(ctx, strings.ToLower(strings.Trim(named, "/"))); err != nil {
			s.Log.Warn("listing a group's repositories failed", "group", named, "error", err)
		}
	}
	repos, err := s.store.Repositories(ctx)
	if err != nil {
		return err
	}
	news := advisoryNews{s, map[string]time.Time{}}
	for _, repo := range repos {
		if s.stopping.Load() || !s.Policy.Allows(repo) {
			continue
		}
		err := s.catchUpOn(ctx, repo, news)
		if forge.HasStatus(err, http.StatusNotFound) {
			err = s.store.ForgetRepository(ctx, repo)
		}
		if err != nil {
			s.Log.Warn("catching up failed", "repository", repo, "error", err)
		}
	}
	s.Log.Info("caught up", "repositories", len(repos))
	return nil
}

func (s *service) catchUpOn(ctx context.Context, repo string, news advisoryNews) error {
	connection, err := s.connect(ctx, repo)
	if err != nil {
		return err
	}
	open, err := connection.OpenPullRequests(ctx, repo)
	if err != nil {
		return fmt.Errorf("listing the open requests: %w", err)
	}
	rows, err := s.store.RequestsOf(ctx, repo)
	if err != nil {
		return err
	}
	remote, err := connection.Remote(ctx, repo)
	if err != nil {
		return err
	}
	// If the branches cannot be listed, every target counts as moved, and the reviews show why.
	tips, _ := git.Repo{Dir: s.Data}.RemoteRefs(ctx, remote, "refs/heads/*", "refs/tags/*")
	known := map[int]store.Request{}
	for _, row := range rows {
		known[row.Number] = row
	}
	err = s.catchUpOnScan(ctx, repo, known[0], tips, news)
	for _, request := range open {
		row, version := known[request.Number], s.Policy.version(repo, request.Head, request.Target)
		delete(known, request.Number)
		resting := row.Failure != "" && time.Since(row.AskedAt) < failureRest*s.Timing.CatchUp
		switch inHand := row.WantedHead == request.Head && (row.Owed || resting); {
		case inHand || !s.Policy.reviews(request) && !s.Policy.withdraws(repo, row.Reviewed.Status):
		case row.Reviewed.Version != version:
			err = errors.Join(err, s.askNow(ctx, wish{Ref: key(request.Ref), Version: version, priority: unhurried}))
		case row.Reviewed.Tip != tips["refs/heads/"+request.Target]:
			err = errors.Join(err, s.askNow(ctx, wish{Ref: key(request.Ref), priority: unhurried}))
		}
	}
	// What is left was closed unseen, and may still hold up a request with the same head.
	for _, row := range known {
		if row.Number > 0 && row.Reviewed.Target+row.Failure != "" && !row.Owed {
			err = errors.Join(err, s.askNow(ctx, wish{Ref: row.Ref, priority: unhurried}))
		}
	}
	return err
}

// discover makes known what an entry of the allow-list names: a repository, or those of a group.
func (s *service) discover(ctx context.Context, named string) error {
	var repos []string
	if s.server.ValidRepo(named) {
		// On GitLab a subgroup passes for a repository, and costs a 404.
		repos = append(repos, named)
	}
	var listErr error
	// A pattern is no valid name. A GitHub App has no connection for a group, but its installation sends every event.
	if s.server.ValidRepo(named+"/x") && s.Env.Get("VETDIFF_GITHUB_APP_ID") == "" {
		connection, err := s.connect(ctx, named)
		if err != nil {
			return err
		}
		inGroup, err := connection.Admin.Repositories(ctx, named)
		if repos = append(repos, inGroup...); !forge.HasStatus(err, http.StatusNotFound) {
			listErr = err
		}
	}
	for _, repo := range repos {
		if _, err := s.store.AddRepository(ctx, strings.ToLower(repo)); err != nil {
			return err
		}
	}
	return listErr
}

// catchUpOnScan asks for a scan if the branches, the rules or the advisories are not those of the last.
func (s *service) catchUpOnScan(
	ctx context.Context, repo string, row store.Request, tips map[string]string, news advisoryNews,
) error {
	progress, err := s.store.Progress(ctx, repo)
	resting := row.Failure != "" && time.Since(row.AskedAt) < failureRest*s.Timing.CatchUp
	current := slices.Equal(progress.Tips, distinctTips(tips)) && strings.HasPrefix(progress.Basis, s.rulesDigest())
	if err != nil || row.Owed || resting || current && row.Failure == "" && !news.since(ctx, progress) {
		return err
	}
	return s.askNow(ctx, wish{Ref: store.ScanOf(repo), priority: unhurried})
}
