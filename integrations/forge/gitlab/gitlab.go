// Package gitlab speaks the API of GitLab.com and self-managed GitLab.
package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	gl "github.com/xanzy/go-gitlab"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

const (
	publicURL = "https://gitlab.com"
	pageSize  = 100
	// diffPageSize is below 30, past which some versions answer 500.
	diffPageSize = 25
)

// Kind is GitLab.
var Kind = &forge.Kind{
	Name:             "gitlab",
	PublicURL:        publicURL,
	TokenVariable:    "GITLAB_TOKEN",
	Permissions:      "the api scope and the Developer role",
	RequestPath:      "/-/merge_requests/",
	CommitPath:       "/-/commit/",
	FilePath:         "/-/blob/",
	NestedGroups:     true,
	HeadRef:          "refs/merge-requests/%d/head",
	GitUser:          "oauth2",
	Suggestions:      forge.SuggestByOffset,
	StatusInPipeline: true,
	WriteLimits:      writeLimits,
	NewClient:        newClient,
	Verify:           verify,
	ParseEvent:       parseEvent,
}

func writeLimits(server forge.Server) []forge.Limit {
	if server.URL == publicURL {
		return []forge.Limit{{Writes: 60, Period: time.Minute}}
	}
	return []forge.Limit{{Writes: 300, Period: time.Minute}}
}

type client struct {
	api    *gl.Client //nolint:staticcheck // The library has moved, and is still the project's choice.
	server forge.Server
	user   atomic.Pointer[gl.User]
}

// unlimited leaves pacing to forge.Transport.
type unlimited struct{}

func (unlimited) Wait(context.Context) error { return nil }

func newClient(server forge.Server, caller *http.Client) (forge.API, error) {
	// The library's own retries would send a POST again after a 502.
	//nolint:staticcheck // As above, the library is the project's choice.
	api, err := gl.NewClient("", gl.WithBaseURL(cmp.Or(server.API, server.URL)), gl.WithHTTPClient(caller),
		gl.WithoutRetries(), gl.WithCustomLimiter(unlimited{}))
	return &client{api: api, server: server}, err
}

func allPages[Item any](read func(gl.ListOptions) ([]Item, *gl.Response, error)) ([]Item, error) {
	return forge.AllPages(func(page int) ([]Item, int, error) {
		items, response, err := read(gl.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, 0, err
		}
		return items, response.NextPage, nil
	})
}

func (c *client) self(ctx context.Context) (*gl.User, error) {
	if user := c.user.Load(); user != nil {
		return user, nil
	}
	user, _, err := c.api.Users.CurrentUser(gl.WithContext(ctx))
	if err == nil {
		c.user.Store(user)
	}
	return user, err
}

func (c *client) PullRequest(ctx context.Context, ref forge.Ref) (forge.PullRequest, error) {
	merge, _, err := c.api.MergeRequests.GetMergeRequest(ref.Repo, ref.Number, nil, gl.WithContext(ctx))
	if err != nil {
		return forge.PullRequest{}, err
	}
	return pullRequest(ref.Repo, merge), nil
}

func pullRequest(repo string, merge *gl.MergeRequest) forge.PullRequest {
	request := forge.PullRequest{
		Ref:         forge.Ref{Repo: repo, Number: merge.IID},
		Head:        merge.SHA,
		Target:      merge.TargetBranch,
		Base:        merge.DiffRefs.StartSha,
		Title:       merge.Title,
		Description: merge.Description,
		Merged:      merge.State == "merged",
		Open:        merge.State == "opened",
		Draft:       merge.Draft,
		Fork:        merge.SourceProjectID != merge.TargetProjectID,
	}
	if merge.Author != nil {
		request.Author = merge.Author.Username
	}
	if merge.References != nil {
		present, _, _ := strings.Cut(merge.References.Full, "!")
		request.Repo = cmp.Or(present, repo)
	}
	return request
}

func (c *client) Diff(ctx context.Context, request forge.PullRequest) (*forge.Diff, error) {
	versions, _, err := c.api.MergeRequests.GetMergeRequestDiffVersions(request.Repo, request.Number, nil,
		gl.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if len(versions) == 0 || versions[0].HeadCommitSHA != request.Head {
		return nil, fmt.Errorf("GitLab has not yet made the diff of %.10s", request.Head)
	}
	files, err := allPages(func(page gl.ListOptions) ([]*gl.MergeRequestDiff, *gl.Response, error) {
		page.PerPage = diffPageSize
		options := &gl.ListMergeRequestDiffsOptions{ListOptions: page}
		return c.api.MergeRequests.ListMergeRequestDiffs(request.Repo, request.Number, options, gl.WithContext(ctx))
	})
	diff := forge.NewDiff()
	diff.Base, diff.Start = versions[0].BaseCommitSHA, versions[0].StartCommitSHA
	for _, file := range files {
		diff.AddPatch(file.OldPath, file.NewPath, file.Diff)
	}
	return diff, err
}

func (c *client) OpenPullRequests(ctx context.Context, repo string) (requests []forge.PullRequest, _ error) {
	merges, err := allPages(func(page gl.ListOptions) ([]*gl.MergeRequest, *gl.Response, error) {
		options := &gl.ListProjectMergeRequestsOptions{ListOptions: page, State: new("opened")}
		return c.api.MergeRequests.ListProjectMergeRequests(repo, options, gl.WithContext(ctx))
	})
	for _, merge := range merges {
		requests = append(requests, pullRequest(repo, merge))
	}
	return requests, err
}

func (c *client) CanWrite(ctx context.Context, repo string, user forge.User) (bool, error) {
	member, _, err := c.api.ProjectMembers.GetInheritedProjectMember(repo, int(user.ID), gl.WithContext(ctx))
	if forge.HasStatus(err, http.StatusNotFound) {
		return false, nil
	}
	return err == nil && member.AccessLevel >= gl.DeveloperPermissions, err
}

func (c *client) MergedWith(ctx context.Context, repo, commit string) (numbers []int, _ error) {
	merges, _, err := c.api.Commits.ListMergeRequestsByCommit(repo, commit, gl.WithContext(ctx))
	for _, merge := range merges {
		if request := pullRequest(repo, merge); request.Merged && strings.EqualFold(request.Repo, repo) {
			numbers = append(numbers, request.Number)
		}
	}
	return numbers, err
}
