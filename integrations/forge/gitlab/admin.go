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

func (c *client) SetWebhook(ctx context.Context, repo string, webhook forge.Webhook) (bool, error) {
	return c.setHook(ctx, fmt.Sprintf("projects/%s/hooks", gl.PathEscape(repo)), webhook)
}

func (c *client) SetGroupWebhook(ctx context.Context, group string, webhook forge.Webhook) (bool, error) {
	return c.setHook(ctx, fmt.Sprintf("groups/%s/hooks", gl.PathEscape(group)), webhook)
}

// setHook builds its own requests, because the library does not know signing tokens.
func (c *client) setHook(ctx context.Context, path string, webhook forge.Webhook) (bool, error) {
	hooks, err := allPages(func(page gl.ListOptions) (hooks []*gl.ProjectHook, response *gl.Response, _ error) {
		request, err := c.api.NewRequest(http.MethodGet, path, &page, []gl.RequestOptionFunc{gl.WithContext(ctx)})
		if err == nil {
			response, err = c.api.Do(request, &hooks)
		}
		return hooks, response, err
	})
	if err != nil {
		return false, err
	}
	method := http.MethodPost
	if i := slices.IndexFunc(hooks, func(hook *gl.ProjectHook) bool { return hook.URL == webhook.URL }); i >= 0 {
		method, path = http.MethodPut, fmt.Sprintf("%s/%d", path, hooks[i].ID)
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
	request, err := c.api.NewRequest(method, path, wanted, []gl.RequestOptionFunc{gl.WithContext(ctx)})
	if err != nil {
		return false, err
	}
	var saved struct {
		Signed bool `json:"signing_token_present"`
	}
	if _, err = c.api.Do(request, &saved); err == nil && secretField == "signing_token" && !saved.Signed {
		err = &forge.Error{
			Status:  http.StatusBadRequest,
			Message: "this GitLab ignores signing tokens; use a secret without the prefix " + signingPrefix,
		}
	}
	return method == http.MethodPost, err
}
