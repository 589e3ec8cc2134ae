// Package gitea speaks Gitea's API.
package gitea

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

const pageSize = 50

// Kind is Gitea.
var Kind = &forge.Kind{
	Name:          "gitea",
	PublicURL:     "https://gitea.com",
	TokenVariable: "GITEA_TOKEN",
	Permissions:   "the scopes read:user, write:issue and write:repository, and write access",
	RequestPath:   "/pulls/",
	CommitPath:    "/commit/",
	FilePath:      "/src/commit/",
	HeadRef:       "refs/pull/%d/head",
	GitUser:       "vetdiff",
	Suggestions:   forge.SuggestInWords,
	NewClient: func(server forge.Server, caller *http.Client) (forge.API, error) {
		return &client{server: server, caller: caller}, nil
	},
	Verify: func(header http.Header, body []byte, secret string, _ time.Time) bool {
		return forge.SignedInHex(header.Get("X-Gitea-Signature"), body, secret)
	},
	ParseEvent: func(header http.Header, body []byte) (forge.Event, error) {
		return forge.ParseHubEvent(header.Get("X-Gitea-Event"), header, body)
	},
}

type client struct {
	server forge.Server
	caller *http.Client
	user   atomic.Pointer[sdk.User]
}

// api makes a client for one call, because the library keeps the context in the client.
func (c *client) api(ctx context.Context) *sdk.Client {
	// With the version check off, none of these options can fail.
	api, _ := sdk.NewClient(c.server.URL, sdk.SetGiteaVersion(""), sdk.SetHTTPClient(c.caller), sdk.SetContext(ctx))
	return api
}

// allPages goes by the total, because some lists have no Link header and a server may cut pages shorter.
func allPages[Item any](read func(sdk.ListOptions) ([]Item, *sdk.Response, error)) ([]Item, error) {
	seen := 0
	return forge.AllPages(func(done int) ([]Item, int, error) {
		items, response, err := read(sdk.ListOptions{Page: done + 1, PageSize: pageSize})
		if err != nil {
			return nil, 0, err
		}
		seen += len(items)
		if total, _ := strconv.Atoi(response.Header.Get("X-Total-Count")); len(items) > 0 && seen < total {
			return items, done + 1, nil
		}
		return items, 0, nil
	})
}

func (c *client) self(ctx context.Context) (*sdk.User, error) {
	if user := c.user.Load(); user != nil {
		return user, nil
	}
	user, _, err := c.api(ctx).GetMyUserInfo()
	if err == nil {
		c.user.Store(user)
	}
	return user, err
}

func (c *client) PullRequest(ctx context.Context, ref forge.Ref) (forge.PullRequest, error) {
	owner, name := forge.Split(ref.Repo)
	pull, _, err := c.api(ctx).GetPullRequest(owner, name, int64(ref.Number))
	if err != nil {
		return forge.PullRequest{}, err
	}
	return pullRequest(pull), nil
}

func pullRequest(pull *sdk.PullRequest) forge.PullRequest {
	if pull == nil {
		return forge.PullRequest{}
	}
	request := forge.PullRequest{Base: pull.MergeBase, Open: pull.State == sdk.StateOpen, Draft: pull.Draft}
	request.Number, request.Title, request.Description, request.Merged = int(pull.Index), pull.Title, pull.Body,
		pull.HasMerged
	if pull.Base != nil && pull.Head != nil && pull.Base.Repository != nil {
		request.Repo, request.Target = pull.Base.Repository.FullName, pull.Base.Ref
		request.Head, request.Fork = pull.Head.Sha, pull.Head.RepoID != pull.Base.RepoID
	}
	if pull.Poster != nil {
		request.Author = pull.Poster.UserName
	}
	return request
}

func (c *client) Diff(ctx context.Context, request forge.PullRequest) (*forge.Diff, error) {
	owner, name := forge.Split(request.Repo)
	text, _, err := c.api(ctx).GetPullRequestDiff(owner, name, int64(request.Number), sdk.PullRequestDiffOptions{})
	if err != nil {
		return nil, err
	}
	return forge.ParseDiff(bytes.NewReader(text))
}

func (c *client) SetStatus(ctx context.Context, request forge.PullRequest, status forge.Status) error {
	owner, name := forge.Split(request.Repo)
	combined, _, err := c.api(ctx).GetCombinedStatus(owner, name, request.Head)
	if err != nil {
		return err
	}
	wanted := sdk.CreateStatusOption{
		Context: forge.StatusName, State: sdk.StatusState(status.State), Description: status.Description,
		TargetURL: c.server.RequestURL(request.Ref),
	}
	for _, latest := range combined.Statuses {
		if latest.Context == wanted.Context && latest.State == wanted.State &&
			latest.Description == wanted.Description {
			return nil
		}
	}
	_, _, err = c.api(ctx).CreateStatus(owner, name, request.Head, wanted)
	return err
}

func (c *client) OpenPullRequests(ctx context.Context, repo string) (requests []forge.PullRequest, _ error) {
	owner, name := forge.Split(repo)
	pulls, err := allPages(func(page sdk.ListOptions) ([]*sdk.PullRequest, *sdk.Response, error) {
		return c.api(ctx).ListRepoPullRequests(owner, name,
			sdk.ListPullRequestsOptions{ListOptions: page, State: sdk.StateOpen})
	})
	for _, pull := range pulls {
		requests = append(requests, pullRequest(pull))
	}
	return requests, err
}

// CanWrite falls back on who can be assigned, because only a repository's
// administrators may ask for another user's permission.
func (c *client) CanWrite(ctx context.Context, repo string, user forge.User) (bool, error) {
	owner, name := forge.Split(repo)
	level, _, err := c.api(ctx).CollaboratorPermission(owner, name, user.Name)
	if err == nil && level != nil && level.Permission != "" {
		return level.Permission != sdk.AccessModeRead && level.Permission != sdk.AccessModeNone, nil
	}
	if err != nil && !forge.Denied(err) {
		return false, err
	}
	writers, _, err := c.api(ctx).GetAssignees(owner, name)
	for _, writer := range writers {
		if writer.ID == user.ID {
			return true, nil
		}
	}
	return false, err
}

func (c *client) MergedWith(ctx context.Context, repo, commit string) ([]int, error) {
	owner, name := forge.Split(repo)
	pull, _, err := c.api(ctx).GetCommitPullRequest(owner, name, commit)
	if forge.HasStatus(err, http.StatusNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return []int{int(pull.Index)}, nil
}
