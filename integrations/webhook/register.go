package webhook

import (
	"context"
	"fmt"
	"net/http"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/gitlab"
)

// Registration adds the service's webhook to a group, or where that cannot be done, to each of its repositories.
// It then removes the service's webhooks of the other kind, with which the forge would deliver each event twice.
type Registration struct {
	Connection *forge.Connection
	Webhook    forge.Webhook
	Policy     Policy
	DryRun     bool
	// Each gives every repository a webhook of its own, even where the group can have one.
	Each bool
	// Report is told what became of each repository.
	Report func(repo, outcome string)
}

// Run goes on past a repository that fails, and says at the end how many did. Running it again is harmless.
func (r Registration) Run(ctx context.Context, group string) error {
	if !r.Connection.Server.ValidRepo(group + "/x") {
		return fmt.Errorf("%q is not the path of a group or organisation", group)
	}
	if !r.Each {
		if covered, err := r.registerGroup(ctx, group); err != nil {
			return err
		} else if covered {
			return r.unregisterEach(ctx, group)
		}
	}
	allowed, err := r.registerEach(ctx, group)
	switch {
	case err != nil || !r.Each:
		return err
	case allowed == 0:
		return fmt.Errorf("no repository of %s is on the allow-list, so no webhook was added or removed", group)
	case r.DryRun:
		r.Report(group, "would lose its own webhook, if it has one")
		return nil
	}
	// A token that may not see the group's webhooks has not added one.
	if err := r.remove(ctx, group, r.Connection.Admin.RemoveGroupWebhook); !forge.Denied(err) {
		return err
	}
	return nil
}

// registerEach returns how many of the repositories the policy allows.
func (r Registration) registerEach(ctx context.Context, group string) (allowed int, _ error) {
	repos, err := r.Connection.Admin.Repositories(ctx, group)
	if err != nil {
		return 0, fmt.Errorf("listing the repositories of %s: %w", group, err)
	}
	if len(repos) == 0 {
		return 0, fmt.Errorf("the token sees no repository in %s", group)
	}
	failures := 0
	for _, repo := range repos {
		outcome, err := r.register(ctx, repo)
		if err != nil {
			outcome = "failed: " + err.Error()
			failures++
		}
		if r.Report(repo, outcome); r.Policy.Allows(repo) {
			allowed++
		}
	}
	if failures > 0 {
		return 0, fmt.Errorf("%d of %d repositories failed; adding a webhook takes an administrator's token", failures,
			len(repos))
	}
	return allowed, nil
}

// registerGroup reports whether the group's webhook is all that is needed.
func (r Registration) registerGroup(ctx context.Context, group string) (done bool, _ error) {
	if r.DryRun {
		r.Report(group, "would get a webhook that covers all its repositories, if the forge allows one")
		if r.Connection.Server.Kind != gitlab.Kind {
			r.Report(group, "that would replace the webhooks of its repositories; if the forge refuses:")
		}
		return false, nil
	}
	outcome, err := r.set(ctx, group, r.Connection.Admin.SetGroupWebhook)
	if forge.HasStatus(err, http.StatusForbidden, http.StatusNotFound) {
		r.Report(group, "has no webhook of its own, so run this again for each new repository: "+err.Error())
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("adding the webhook to %s: %w", group, err)
	}
	r.Report(group, outcome+", for its present and future repositories")
	// Only GitLab's paid plans call a group's webhook, and its API does not tell the plan.
	return r.Connection.Server.Kind != gitlab.Kind, nil
}

func (r Registration) register(ctx context.Context, repo string) (outcome string, _ error) {
	switch {
	case !r.Policy.Allows(repo):
		return "not on the allow-list", nil
	case r.DryRun:
		return "would be registered", nil
	}
	return r.set(ctx, repo, r.Connection.Admin.SetWebhook)
}

func (r Registration) set(
	ctx context.Context, name string, set func(context.Context, string, forge.Webhook) (bool, error),
) (outcome string, _ error) {
	var added bool
	err := r.Connection.Retry(ctx, func() (err error) {
		added, err = set(ctx, name, r.Webhook)
		return err
	})
	if added {
		return "added", err
	}
	return "updated", err
}

// unregisterEach removes the webhooks that the group's has replaced. The service works even if some are left,
// so a token that may administer only the group is no failure.
func (r Registration) unregisterEach(ctx context.Context, group string) error {
	repos, err := r.Connection.Admin.Repositories(ctx, group)
	denied := forge.Denied(err)
	if err != nil && !denied {
		return fmt.Errorf("listing the repositories of %s: %w", group, err)
	}
	for _, repo := range repos {
		if err := r.remove(ctx, repo, r.Connection.Admin.RemoveWebhook); forge.Denied(err) {
			denied = true
		} else if err != nil {
			return err
		}
	}
	if denied {
		r.Report(group, "the token may not administer all its repositories; if one has this webhook too, remove that")
	}
	return nil
}

func (r Registration) remove(
	ctx context.Context, name string, remove func(ctx context.Context, name, url string) (bool, error),
) error {
	var removed bool
	if err := r.Connection.Retry(ctx, func() (err error) {
		removed, err = remove(ctx, name, r.Webhook.URL)
		return err
	}); err != nil {
		return fmt.Errorf("removing the webhook of %s: %w", name, err)
	}
	if removed {
		r.Report(name, "removed its own webhook, which would deliver each event twice")
	}
	return nil
}
