package ci

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

const targetRef = "refs/vetdiff/target"

// history is a bare repository with all that a review needs.
type history struct {
	git.Repo
	// base is empty if all of the head is to be reviewed.
	base string
}

// fetch builds the history in dir. It borrows from the checkout but never writes to it,
// which also makes it work on a checkout that belongs to another user.
func (r *run) fetch(ctx context.Context, dir string) (history, error) {
	repo, err := git.InitBare(ctx, dir, r.Head)
	if err != nil {
		return history{}, err
	}
	remote, err := r.connection.Remote(ctx, r.Repo)
	if err != nil {
		return history{}, err
	}
	if remote.Token == "" && r.JobToken != "" {
		remote.User, remote.Token = "gitlab-ci-token", r.JobToken
	}
	remotes, lastKnown := []git.Remote{remote}, r.Base
	var fork git.Remote
	if checkout := (git.Repo{Dir: r.Checkout}); r.Checkout != "" && repo.Borrow(ctx, checkout) == nil {
		if origin, err := checkout.Origin(ctx); err == nil && r.isOurs(origin.URL) {
			origin.CAFile = remote.CAFile
			remotes = []git.Remote{origin, remote}
			if ids, err := checkout.CommitIDs(ctx, "refs/remotes/origin/"+r.Target); err == nil {
				lastKnown = cmp.Or(lastKnown, ids[0])
			}
		} else if err == nil {
			fork, fork.CAFile = origin, remote.CAFile
		}
	}

	h := history{Repo: repo}
	var failures []error
	for _, remote := range remotes {
		if h.base, err = r.fetchFrom(ctx, repo, remote); err == nil {
			return h, nil
		}
		failures = append(failures, err)
	}
	if r.Target != "" && lastKnown != "" && fork.URL != "" {
		// A fork's job may be barred from a private parent. The fork can still supply commits that we name by their
		// ids.
		failures = append(failures, repo.Deepen(ctx, fork, lastKnown, r.Head))
	}
	if r.Target != "" && lastKnown != "" && repo.IsWhole(ctx, lastKnown, r.Head) {
		r.Log(fmt.Sprintf("could not fetch %s, so comparing with its commit %.10s: %v", r.Target, lastKnown,
			failures[0]))
		return history{repo, lastKnown}, nil
	}
	return h, fmt.Errorf("fetching the commits to review: %w", r.explained(errors.Join(failures...)))
}

// explained adds the cause to git's words for a refused login, which speak only of a prompt.
func (r *run) explained(err error) error {
	switch text := err.Error(); {
	case !strings.Contains(text, "could not read Username") && !strings.Contains(text, "Authentication failed"):
		return err
	case r.hasToken:
		return fmt.Errorf("%w; %s does not accept the token, which may have expired", err, r.Server.URL)
	}
	return fmt.Errorf("%w; the repository is private, so set VETDIFF_TOKEN to a token with %s", err,
		r.Server.Permissions)
}

// isOurs keeps a checkout of a fork from supplying the target branch, and with it the settings.
func (r *run) isOurs(origin string) bool {
	path := strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(origin, "/"), ".git"), ":", "/"))
	return filepath.IsAbs(origin) || strings.HasPrefix(origin, "file://") ||
		strings.HasSuffix(path, "/"+strings.ToLower(r.Repo))
}

func (r *run) fetchFrom(ctx context.Context, repo git.Repo, remote git.Remote) (base string, err error) {
	switch {
	case r.Target != "":
		if err := repo.FetchRecent(ctx, remote, r.Head, "+refs/heads/"+r.Target+":"+targetRef); err != nil {
			return "", err
		}
		ids, err := repo.CommitIDs(ctx, targetRef)
		if err != nil {
			return "", err
		}
		base = ids[0]
	case repo.IsWhole(ctx, r.Base, r.Head):
		return r.Base, nil
	case r.Base == "":
		err = repo.FetchRecent(ctx, remote, r.Head)
	default:
		base, err = r.Base, repo.FetchRecent(ctx, remote, r.Head, r.Base)
		if err != nil && r.Pushed {
			base, err = "", repo.FetchRecent(ctx, remote, r.Head)
		}
	}
	if err == nil {
		err = repo.Deepen(ctx, remote, base, r.Head)
	}
	if err == nil && r.Pushed && base != "" {
		if _, err := repo.MergeBase(ctx, base, r.Head); errors.Is(err, git.ErrNoMergeBase) {
			base = ""
		}
	}
	return base, err
}
