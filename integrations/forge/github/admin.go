package github

import (
	"context"
	"fmt"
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
	_, _, read := c.api.Repositories.ListCommits(ctx, owner, name, &gh.CommitsListOptions{
		ListOptions: gh.ListOptions{PerPage: 1},
	})
	_, _, comment := c.api.PullRequests.CreateReview(ctx, owner, name, 0, &gh.PullRequestReviewRequest{})
	_, _, status := c.api.Repositories.CreateStatus(ctx, owner, name, strings.Repeat("0", 40),
		&gh.RepoStatus{State: new("pending")})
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
	return c.setHook(ctx, "repos/"+repo+"/hooks", webhook)
}

func (c *client) SetGroupWebhook(ctx context.Context, organisation string, webhook forge.Webhook) (bool, error) {
	return c.setHook(ctx, "orgs/"+organisation+"/hooks", webhook)
}

// setHook serves repositories and organisations, whose hooks differ only in their path.
func (c *client) setHook(ctx context.Context, path string, webhook forge.Webhook) (added bool, _ error) {
	send := func(method, path string, body, answer any) (*gh.Response, error) {
		request, err := c.api.NewRequest(method, path, body)
		if err != nil {
			return nil, err
		}
		return c.api.Do(ctx, request, answer)
	}
	hooks, err := allPages(func(page gh.ListOptions) (hooks []*gh.Hook, response *gh.Response, err error) {
		response, err = send(http.MethodGet,
			fmt.Sprintf("%s?per_page=%d&page=%d", path, page.PerPage, max(page.Page, 1)), nil, &hooks)
		return hooks, response, err
	})
	if err != nil {
		return false, err
	}
	wanted := &gh.Hook{
		Active: new(true),
		Events: []string{"pull_request", "issue_comment", "pull_request_review_comment", "push", "merge_group"},
		Config: &gh.HookConfig{URL: &webhook.URL, Secret: &webhook.Secret, ContentType: new("json")},
	}
	for _, hook := range hooks {
		if hook.GetConfig().GetURL() == webhook.URL {
			_, err := send(http.MethodPatch, fmt.Sprint(path, "/", hook.GetID()), wanted, nil)
			return false, err
		}
	}
	wanted.Name = new("web")
	_, err = send(http.MethodPost, path, wanted, nil)
	return true, err
}
