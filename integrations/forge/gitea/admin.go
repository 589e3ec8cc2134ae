package gitea

import (
	"context"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// Access sends writes that cannot succeed, because a token cannot list its scopes:
// Gitea answers 403 if the scope is missing, before it looks for what the write names.
func (c *client) Access(ctx context.Context, repo string) (access forge.Access, _ error) {
	lacks := func(err error, permission string) bool {
		missing := forge.HasStatus(err, http.StatusForbidden)
		if missing {
			access.Missing = append(access.Missing, permission)
		}
		return missing
	}
	self, err := c.self(ctx)
	if err == nil {
		access.Account = self.UserName
	} else if !lacks(err, "the scope read:user") {
		return access, err
	}
	owner, name := forge.Split(repo)
	_, _, err = c.api(ctx).CreateIssueComment(owner, name, 0, sdk.CreateIssueCommentOption{Body: "-"})
	lacks(err, "the scope write:issue")
	_, _, err = c.api(ctx).CreatePullReview(owner, name, 0, sdk.CreatePullReviewOptions{Body: "-"})
	if lacks(err, "the scope write:repository") {
		return access, nil
	}
	found, _, err := c.api(ctx).GetRepo(owner, name)
	if err == nil && found.Permissions != nil && !found.Permissions.Push &&
		!strings.HasPrefix(access.Account, "gitea-actions") {
		access.Missing = append(access.Missing, "write access, for the commit status")
	}
	return access, err
}

func (c *client) Repositories(ctx context.Context, organisation string) (names []string, _ error) {
	repos, err := allPages(func(page sdk.ListOptions) ([]*sdk.Repository, *sdk.Response, error) {
		return c.api(ctx).ListOrgRepos(organisation, sdk.ListOrgReposOptions{ListOptions: page})
	})
	for _, repo := range repos {
		if !repo.Archived {
			names = append(names, repo.FullName)
		}
	}
	return names, err
}

func (c *client) SetWebhook(ctx context.Context, repo string, webhook forge.Webhook) (bool, error) {
	return c.repoHooks(ctx, repo).set(webhook)
}

func (c *client) SetGroupWebhook(ctx context.Context, org string, webhook forge.Webhook) (bool, error) {
	return c.orgHooks(ctx, org).set(webhook)
}

func (c *client) RemoveWebhook(ctx context.Context, repo, url string) (bool, error) {
	return c.repoHooks(ctx, repo).removeAt(url)
}

func (c *client) RemoveGroupWebhook(ctx context.Context, org, url string) (bool, error) {
	return c.orgHooks(ctx, org).removeAt(url)
}

func (c *client) repoHooks(ctx context.Context, repo string) hooks {
	owner, name := forge.Split(repo)
	api := c.api(ctx)
	return hooks{
		list: func(page sdk.ListHooksOptions) ([]*sdk.Hook, *sdk.Response, error) {
			return api.ListRepoHooks(owner, name, page)
		},
		create: func(hook sdk.CreateHookOption) (*sdk.Hook, *sdk.Response, error) {
			return api.CreateRepoHook(owner, name, hook)
		},
		remove: func(id int64) (*sdk.Response, error) { return api.DeleteRepoHook(owner, name, id) },
	}
}

func (c *client) orgHooks(ctx context.Context, org string) hooks {
	api := c.api(ctx)
	return hooks{
		list: func(page sdk.ListHooksOptions) ([]*sdk.Hook, *sdk.Response, error) {
			return api.ListOrgHooks(org, page)
		},
		create: func(hook sdk.CreateHookOption) (*sdk.Hook, *sdk.Response, error) {
			return api.CreateOrgHook(org, hook)
		},
		remove: func(id int64) (*sdk.Response, error) { return api.DeleteOrgHook(org, id) },
	}
}

// hooks are those of a repository or an organisation.
type hooks struct {
	list   func(sdk.ListHooksOptions) ([]*sdk.Hook, *sdk.Response, error)
	create func(sdk.CreateHookOption) (*sdk.Hook, *sdk.Response, error)
	remove func(id int64) (*sdk.Response, error)
}

// at returns the hooks that have an address.
func (h hooks) at(url string) ([]*sdk.Hook, error) {
	all, err := allPages(func(page sdk.ListOptions) ([]*sdk.Hook, *sdk.Response, error) {
		return h.list(sdk.ListHooksOptions{ListOptions: page})
	})
	return slices.DeleteFunc(all, func(hook *sdk.Hook) bool { return hook.Config["url"] != url }), err
}

// set replaces an existing hook, because editing one does not change its secret.
func (h hooks) set(webhook forge.Webhook) (added bool, _ error) {
	existing, err := h.at(webhook.URL)
	if err != nil {
		return false, err
	}
	_, _, err = h.create(sdk.CreateHookOption{
		Type:   sdk.HookTypeGitea,
		Active: true,
		Events: []string{
			"push", "pull_request_only", "pull_request_sync", "pull_request_comment", "pull_request_review",
		},
		Config: map[string]string{"url": webhook.URL, "secret": webhook.Secret, "content_type": "json"},
	})
	if err != nil {
		return false, err
	}
	return len(existing) == 0, h.removeAll(existing)
}

func (h hooks) removeAt(url string) (removed bool, _ error) {
	existing, err := h.at(url)
	if err != nil {
		return false, err
	}
	return len(existing) > 0, h.removeAll(existing)
}

func (h hooks) removeAll(unwanted []*sdk.Hook) error {
	for _, hook := range unwanted {
		if _, err := h.remove(hook.ID); err != nil {
			return err
		}
	}
	return nil
}
