package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

const (
	retention = 90 * 24 * time.Hour
	// failureRest is how many catch-ups pass over a head whose review was given up.
	failureRest = 4
)

// obey handles `/vetdiff review`.
func (s *service) obey(ctx context.Context, job *river.Job[commandJob]) error {
	ref, user := job.Args.Ref, job.Args.User
	connection, err := s.connect(ctx, ref.Repo)
	if err != nil {
		return err
	}
	allowed, err := connection.CanWrite(ctx, ref.Repo, user)
	if limited, mustRest := errors.AsType[*forge.RateLimitError](err); mustRest {
		return river.JobSnooze(max(time.Until(limited.Until), s.Timing.FirstRetry))
	} else if err != nil && !forge.Denied(err) {
		return err
	}
	s.Log.Info("rerun asked for", "request", ref, "user", user.Name, "allowed", allowed)
	if !allowed {
		return nil
	}
	return s.askNow(ctx, wish{Ref: ref, force: true})
}

// catchUp finds the open requests whose delivery never came, and prunes old records.
func (s *service) catchUp(ctx context.Context, _ *river.Job[catchUpJob]) error {
	if err := s.store.Prune(ctx, time.Now().Add(-retention)); err != nil {
		return err
	}
	repos, err := s.store.Repositories(ctx)
	if err != nil {
		return err
	}
	for _, named := range s.Policy.Repositories {
		// A pattern is no valid name. On GitLab a subgroup passes for one, and costs a 404.
		if named = strings.ToLower(named); s.server.ValidRepo(named) && !slices.Contains(repos, named) {
			repos = append(repos, named)
		}
	}
	for _, repo := range repos {
		if s.stopping.Load() || !s.Policy.Allows(repo) {
			continue
		}
		err := s.catchUpOn(ctx, repo)
		if forge.HasStatus(err, http.StatusNotFound) {
			err = s.store.ForgetRepository(ctx, repo)
		}
		if err != nil {
			s.Log.Warn("catching up failed", "repository", repo, "error", err)
		}
	}
	return nil
}

func (s *service) catchUpOn(ctx context.Context, repo string) error {
	connection, err := s.connect(ctx, repo)
	if err != nil {
		return err
	}
	open, err := connection.OpenPullRequests(ctx, repo)
	if err != nil {
		return fmt.Errorf("listing the open requests: %w", err)
	}
	rows, err := s.store.RequestsOf(ctx, repo)
	known := map[int]store.Request{}
	for _, row := range rows {
		known[row.Number] = row
	}
	for _, request := range open {
		row, version := known[request.Number], s.Policy.version(request.Head, request.Target)
		resting := row.Failure != "" && time.Since(row.AskedAt) < failureRest*s.Timing.CatchUp
		inHand := row.WantedHead == request.Head && (row.Owed || resting)
		if err == nil && s.Policy.reviews(request) && !inHand && row.Reviewed != version {
			err = s.askNow(ctx, wish{Ref: key(request.Ref), Version: version, priority: unhurried})
		}
	}
	return err
}
