package gitlab

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	gl "github.com/xanzy/go-gitlab"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

func (c *client) Access(ctx context.Context, repo string) (forge.Access, error) {
	// Only access tokens can ask about themselves. Others are judged by what they may do.
	var access forge.Access
	token, _, err := c.api.PersonalAccessTokens.GetSinglePersonalAccessToken(gl.WithContext(ctx))
	if err == nil && !slices.Contains(token.Scopes, "api") {
		access.Missing = append(access.Missing, "the api scope")
	}
	self, err := c.self(ctx)
	if forge.HasStatus(err, http.StatusForbidden) && len(access.Missing) > 0 {
		return access, nil
	} else if err != nil {
		return access, err
	}
	access.Account = self.Username
	writes, err := c.CanWrite(ctx, repo, forge.User{ID: int64(self.ID)})
	if !writes && !self.IsAdmin {
		access.Missing = append(access.Missing, "the Developer role")
	}
	return access, err
}

func (c *client) Repositories(ctx context.Context, group string) (names []string, _ error) {
	projects, err := allPages(func(page gl.ListOptions) ([]*gl.Project, *gl.Response, error) {
		options := &gl.ListGroupProjectsOptions{
			ListOptions: page, IncludeSubGroups: new(true), WithShared: new(false), Archived: new(false),
		}
		return c.api.Groups.ListGroupProjects(group, options, gl.WithContext(ctx))
	})
	for _, project := range projects {
		names = append(names, project.PathWithNamespace)
	}
	return names, err
}

func projectHooks(repo string) string { return "projects/" + gl.PathEscape(repo) + "/hooks" }

func groupHooks(group string) string { return "groups/" + gl.PathEscape(group) + "/hooks" }

func (c *client) SetWebhook(ctx context.Context, repo string, webhook forge.Webhook) (bool, error) {
	return c.setHook(ctx, projectHooks(repo), webhook)
}

func (c *client) SetGroupWebhook(ctx context.Context, group string, webhook forge.Webhook) (bool, error) {
	return c.setHook(ctx, groupHooks(group), webhook)
}

func (c *client) RemoveWebhook(ctx context.Context, repo, url string) (bool, error) {
	return c.removeHook(ctx, projectHooks(repo), url)
}

func (c *client) RemoveGroupWebhook(ctx context.Context, group, url string) (bool, error) {
	return c.removeHook(ctx, groupHooks(group), url)
}

// send builds a request about hooks itself, because the library does not know signing tokens.
func (c *client) send(ctx context.Context, method, path string, body, answer any) (*gl.Response, error) {
	request, err := c.api.NewRequest(method, path, body, []gl.RequestOptionFunc{gl.WithContext(ctx)})
	if err != nil {
		return nil, err
	}
	return c.api.Do(request, answer)
}

// findHook returns the path of the listed hook that has an address, or nothing.
func (c *client) findHook(ctx context.Context, list, url string) (path string, _ error) {
	hooks, err := allPages(func(page gl.ListOptions) (hooks []*gl.ProjectHook, response *gl.Response, err error) {
		response, err = c.send(ctx, http.MethodGet, list, &page, &hooks)
		return hooks, response, err
	})
	for _, hook := range hooks {
		if hook.URL == url {
			return fmt.Sprint(list, "/", hook.ID), err
		}
	}
	return "", err
}

func (c *client) removeHook(ctx context.Context, list, url string) (removed bool, _ error) {
	existing, err := c.findHook(ctx, list, url)
	if err != nil || existing == "" {
		return false, err
	}
	_, err = c.send(ctx, http.MethodDelete, existing, nil, nil)
	return true, err
}

func (c *client) setHook(ctx context.Context, list string, webhook forge.Webhook) (added bool, _ error) {
	method := http.MethodPut
	path, err := c.findHook(ctx, list, webhook.URL)
	if err != nil {
		return false, err
	} else if path == "" {
		method, path = http.MethodPost, list
	}
	secretField := "token"
	if strings.HasPrefix(webhook.Secret, signingPrefix) {
		secretField = "signing_token"
	}
	wanted := map[string]any{
		"url": webhook.URL, secretField: webhook.Secret,
		"merge_requests_events": true, "note_events": true, "pipeline_events": true,
		"push_events": true, "tag_push_events": true,
	}
	var saved struct {
		Signed bool `json:"signing_token_present"`
	}
	_, err = c.send(ctx, method, path, wanted, &saved)
	if err == nil && secretField == "signing_token" && !saved.Signed {
		err = &forge.Error{
			Status:  http.StatusBadRequest,
			Message: "this GitLab ignores signing tokens; use a secret without the prefix " + signingPrefix,
		}
	}
	return method == http.MethodPost, err
}
