package ci

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/review/git"
)

// ErrNoForge says that nothing names a forge, or a repository on it.
var ErrNoForge = errors.New("no token was checked")

// Diagnose checks that a review could be posted: in a pipeline to its repository, and elsewhere to the clone's origin.
func Diagnose(ctx context.Context, env connect.Env, clone git.Repo) (string, error) {
	job, err := Detect(env)
	if errors.Is(err, ErrNoPipeline) {
		job, err = configuredJob(ctx, env, clone)
	} else if job.Repo != "" {
		// Doctor is often run by hand, when there is no change to review.
		err = nil
	}
	if err != nil {
		return "", err
	}
	token := env.Token(job.Server)
	switch {
	case token == "" && job.IsCheck:
		return "", errors.New(job.whyNoToken())
	case token == "":
		return "", env.NoToken(job.Server)
	case job.Repo == "":
		return "", fmt.Errorf("%w; run this in a clone from %s", ErrNoForge, job.Server.URL)
	}

	dialer, err := forge.NewDialer(job.Server)
	if err != nil {
		return "", err
	}
	dialer.Patience = forge.Patience{FirstRetry: 100 * time.Millisecond, LongestWait: 5 * time.Second}
	connection, err := dialer.Dial("token", forge.FixedToken(token))
	if err != nil {
		return "", err
	}
	access, err := connection.Admin.Access(ctx, job.Repo)
	switch {
	case forge.HasStatus(err, http.StatusUnauthorized):
		return "", fmt.Errorf("%s does not accept the token, which may have expired: %w", job.Server.URL, err)
	case len(access.Missing) > 0:
		return "", fmt.Errorf("on %s, the token lacks %s", job.Repo, strings.Join(access.Missing, "; "))
	case forge.Denied(err):
		return "", fmt.Errorf("the token cannot see %s: %w", job.Repo, err)
	}
	return fmt.Sprintf("%s can comment on %s at %s", access.Account, job.Repo, job.Server.URL), err
}

func configuredJob(ctx context.Context, env connect.Env, clone git.Repo) (job Job, err error) {
	ours := []string{"VETDIFF_FORGE", "VETDIFF_FORGE_URL", "VETDIFF_TOKEN"}
	if job.Server, err = env.Server(); err != nil {
		if !slices.ContainsFunc(ours, func(name string) bool { return env.Get(name) != "" }) {
			err = fmt.Errorf("%w; to comment on requests, set %s", ErrNoForge, strings.Join(ours, ", "))
		}
		return job, err
	}
	origin, _ := clone.Origin(ctx)
	job.Repo = repoOn(job.Server, origin.URL)
	return job, nil
}

// repoOn returns the repository that a remote's address names on the server, or "".
func repoOn(server forge.Server, address string) string {
	remote := connect.RemoteURL(address)
	root, _ := url.Parse(server.URL)
	if !strings.EqualFold(remote.Hostname(), root.Hostname()) {
		return ""
	}
	repo := strings.TrimSuffix(strings.Trim(strings.TrimPrefix(remote.Path, root.Path+"/"), "/"), ".git")
	if server.ValidRepo(repo) {
		return repo
	}
	return ""
}
