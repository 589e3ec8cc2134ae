package webhook

import (
	"context"
	"fmt"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// Registration adds the service's webhook to the repositories of a group.
type Registration struct {
	Connection *forge.Connection
	Webhook    forge.Webhook
	Policy     Policy
	DryRun     bool
	// Report is told what became of each repository.
	Report func(repo, outcome string)
}

// Run goes on past a repository that fails, and says at the end how many did. Running it again is harmless.
func (r Registration) Run(ctx context.Context, group string) error {
	if !r.Connection.Server.ValidRepo(group + "/x") {
		return fmt.Errorf("%q is not the path of a group or organisation", group)
	}
	repos, err := r.Connection.Admin.Repositories(ctx, group)
	if err != nil {
		return fmt.Errorf("listing the repositories of %s: %w", group, err)
	}
	if len(repos) == 0 {
		return fmt.Errorf("the token sees no repository in %s", group)
	}
	failures := 0
	for _, repo := range repos {
		outcome, err := r.register(ctx, repo)
		if err != nil {
			outcome = "failed: " + err.Error()
			failures++
		}
		r.Report(repo, outcome)
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d repositories failed; adding a webhook takes an administrator's token", failures, len(repos))
	}
	return nil
}

func (r Registration) register(ctx context.Context, repo string) (outcome string, _ error) {
	switch {
	case !r.Policy.Allows(repo):
		return "not on the allow-list", nil
	case r.DryRun:
		return "would be registered", nil
	}
	var added bool
	err := r.Connection.Retry(ctx, func() (err error) {
		added, err = r.Connection.Admin.SetWebhook(ctx, repo, r.Webhook)
		return err
	})
	if added {
		return "added", err
	}
	return "updated", err
}
