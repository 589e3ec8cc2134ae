package github

import (
	"context"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// Access sends writes that cannot succeed, because GitHub lists no token's permissions:
// it answers 403 if the permission is missing, before it looks for what the write names.
func (c *client) Access(ctx context.Context, repo string) (forge.Access, error) {
	owner, name := forge.Split(repo)
	var who struct{ Viewer account }
	if err := c.query(forge.ReadOnly(ctx), viewerQuery, map[string]any{}, &who); err != nil {
		return forge.Access{}, err
	}
	access := forge.Access{Account: who.Viewer.Login}
	if _, _, err := c.api.Repositories.Get(ctx, owner, name); err != nil {
		return access, err
	}
	_, _, read := c.api.Repositories.ListCommits(ctx, owner, name, &gh.CommitsListOptions{ListOptions: gh.ListOptions{PerPage: 1}})
	_, _, comment := c.api.PullRequests.CreateReview(ctx, owner, name, 0, &gh.PullRequestReviewRequest{})
	_, _, status := c.api.Repositories.CreateStatus(ctx, owner, name, strings.Repeat("0", 40), &gh.RepoStatus{State: new("pending")})
	if forge.Denied(read) {
		access.Missing = append(access.Missing, "contents: read")
	}
	if forge.HasStatus(comment, http.StatusForbidden) {
		access.Missing = append(access.Missing, "pull-requests: write")
	}
	if forge.Denied(status) {
		access.Missing = append(access.Missing, "statuses: write")
	}
	return access, nil
}

func (c *client) Repositories(ctx context.Context, organisation string) (names []string, _ error) {
	repos, err := allPages(func(page gh.ListOptions) ([]*gh.Repository, *gh.Response, error) {
		return c.api.Repositories.ListByOrg(ctx, organisation, &gh.RepositoryListByOrgOptions{ListOptions: page})
	})
	for _, repo := range repos {
		if !repo.GetArchived() {
			names = append(names, repo.GetFullName())
		}
	}
	return names, err
}

func (c *client) SetWebhook(ctx context.Context, repo string, webhook forge.Webhook) (bool, error) {
	owner, name := forge.Split(repo)
	hooks, err := allPages(func(page gh.ListOptions) ([]*gh.Hook, *gh.Response, error) {
		return c.api.Repositories.ListHooks(ctx, owner, name, &page)
	})
	if err != nil {
		return false, err
	}
	wanted := &gh.Hook{
		Active: new(true),
		Events: []string{"pull_request", "issue_comment", "push", "merge_group"},
		Config: &gh.HookConfig{URL: &webhook.URL, Secret: &webhook.Secret, ContentType: new("json")},
	}
	for _, hook := range hooks {
		if hook.GetConfig().GetURL() == webhook.URL {
			_, _, err := c.api.Repositories.EditHook(ctx, owner, name, hook.GetID(), wanted)
			return false, err
		}
	}
	_, _, err = c.api.Repositories.CreateHook(ctx, owner, name, wanted)
	return true, err
}
