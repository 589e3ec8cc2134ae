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

func (c *client) RemoveWebhook(ctx context.Context, repo, url string) (bool, error) {
	return c.removeHook(ctx, "repos/"+repo+"/hooks", url)
}

func (c *client) RemoveGroupWebhook(ctx context.Context, organisation, url string) (bool, error) {
	return c.removeHook(ctx, "orgs/"+organisation+"/hooks", url)
}

// send serves repositories and organisations alike, whose hooks differ only in their path.
func (c *client) send(ctx context.Context, method, path string, body, answer any) (*gh.Response, error) {
	request, err := c.api.NewRequest(method, path, body)
	if err != nil {
		return nil, err
	}
	return c.api.Do(ctx, request, answer)
}

// findHook returns the path of the listed hook that has an address, or nothing.
func (c *client) findHook(ctx context.Context, list, url string) (path string, _ error) {
	hooks, err := allPages(func(page gh.ListOptions) (hooks []*gh.Hook, response *gh.Response, err error) {
		response, err = c.send(ctx, http.MethodGet,
			fmt.Sprintf("%s?per_page=%d&page=%d", list, page.PerPage, max(page.Page, 1)), nil, &hooks)
		return hooks, response, err
	})
	for _, hook := range hooks {
		if hook.GetConfig().GetURL() == url {
			return fmt.Sprint(list, "/", hook.GetID()), err
		}
	}
	return "", err
}

func (c *client) setHook(ctx context.Context, list string, webhook forge.Webhook) (added bool, _ error) {
	existing, err := c.findHook(ctx, list, webhook.URL)
	if err != nil {
		return false, err
	}
	wanted := &gh.Hook{
		Active: new(true),
		Events: []string{"pull_request", "issue_comment", "pull_request_review_comment", "push", "merge_group"},
		Config: &gh.HookConfig{URL: &webhook.URL, Secret: &webhook.Secret, ContentType: new("json")},
	}
	if existing != "" {
		_, err = c.send(ctx, http.MethodPatch, existing, wanted, nil)
		return false, err
	}
	wanted.Name = new("web")
	_, err = c.send(ctx, http.MethodPost, list, wanted, nil)
	return true, err
}

func (c *client) removeHook(ctx context.Context, list, url string) (removed bool, _ error) {
	existing, err := c.findHook(ctx, list, url)
	if err != nil || existing == "" {
		return false, err
	}
	_, err = c.send(ctx, http.MethodDelete, existing, nil, nil)
	return true, err
}
