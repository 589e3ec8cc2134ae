// Package github speaks the API of GitHub and GitHub Enterprise Server.
package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

const (
	publicURL = "https://github.com"
	pageSize  = 100
	// reviewSize is below the size at which reviews have been seen to fail.
	reviewSize = 50
)

// Kind is GitHub.
var Kind = &forge.Kind{
	Name:          "github",
	PublicURL:     publicURL,
	TokenVariable: "GITHUB_TOKEN",
	Permissions:   "contents: read, pull-requests: write and statuses: write",
	RequestPath:   "/pull/",
	CommitPath:    "/commit/",
	FilePath:      "/blob/",
	HeadRef:       "refs/pull/%d/head",
	GitUser:       "x-access-token",
	Suggestions:   forge.SuggestByRange,
	WriteLimits:   writeLimits,
	NewClient: func(server forge.Server, caller *http.Client) (forge.API, error) {
		return newClient(server, caller)
	},
	Verify:     verify,
	ParseEvent: parseEvent,
}

// hosted reports whether GitHub runs the server. Such servers have an API host of their own.
func hosted(server forge.Server) bool {
	return server.URL == publicURL || strings.HasSuffix(server.URL, ".ghe.com")
}

func writeLimits(server forge.Server) []forge.Limit {
	if !hosted(server) {
		return nil
	}
	return []forge.Limit{{Writes: 500, Period: time.Hour}, {Writes: 80, Period: time.Minute}}
}

type client struct {
	api     *gh.Client
	graphQL string
}

func newClient(server forge.Server, caller *http.Client) (*client, error) {
	rest := server.URL + "/api/v3"
	if hosted(server) {
		rest = strings.Replace(server.URL, "://", "://api.", 1)
	}
	rest = cmp.Or(server.API, rest)
	base, err := url.Parse(rest + "/")
	api := gh.NewClient(caller)
	api.BaseURL = base
	return &client{api, cmp.Or(server.GraphQL, strings.TrimSuffix(rest, "/v3")+"/graphql")}, err
}

func allPages[Item any](read func(gh.ListOptions) ([]Item, *gh.Response, error)) ([]Item, error) {
	return forge.AllPages(func(page int) ([]Item, int, error) {
		items, response, err := read(gh.ListOptions{Page: page, PerPage: pageSize})
		if err != nil {
			return nil, 0, err
		}
		return items, response.NextPage, nil
	})
}

func (c *client) PullRequest(ctx context.Context, ref forge.Ref) (forge.PullRequest, error) {
	owner, name := forge.Split(ref.Repo)
	pull, _, err := c.api.PullRequests.Get(ctx, owner, name, ref.Number)
	return pullRequest(pull), err
}

func pullRequest(pull *gh.PullRequest) forge.PullRequest {
	base, head := pull.GetBase(), pull.GetHead()
	return forge.PullRequest{
		Ref:         forge.Ref{Repo: base.GetRepo().GetFullName(), Number: pull.GetNumber()},
		Head:        head.GetSHA(),
		Target:      base.GetRef(),
		Base:        base.GetSHA(),
		Author:      pull.GetUser().GetLogin(),
		Title:       pull.GetTitle(),
		Description: pull.GetBody(),
		Merged:      !pull.GetMergedAt().IsZero(),
		Open:        pull.GetState() == "open",
		Draft:       pull.GetDraft(),
		Fork:        head.GetRepo().GetID() != base.GetRepo().GetID(),
	}
}

func (c *client) Diff(ctx context.Context, request forge.PullRequest) (*forge.Diff, error) {
	owner, name := forge.Split(request.Repo)
	files, err := allPages(func(page gh.ListOptions) ([]*gh.CommitFile, *gh.Response, error) {
		return c.api.PullRequests.ListFiles(ctx, owner, name, request.Number, &page)
	})
	diff := forge.NewDiff()
	for _, file := range files {
		diff.AddPatch(file.GetPreviousFilename(), file.GetFilename(), file.GetPatch())
	}
	return diff, err
}

func (c *client) PostReview(ctx context.Context, request forge.PullRequest, review forge.Review) error {
	owner, name := forge.Split(request.Repo)
	for batch := range slices.Chunk(review.Threads, reviewSize) {
		post := &gh.PullRequestReviewRequest{CommitID: &request.Head, Body: &review.Body, Event: new("COMMENT")}
		for _, thread := range batch {
			comment := &gh.DraftReviewComment{
				Path: &thread.Path, Body: &thread.Body, Line: &thread.Line, Side: new("RIGHT"),
			}
			if thread.StartLine < thread.Line {
				comment.StartLine, comment.StartSide = &thread.StartLine, comment.Side
			}
			post.Comments = append(post.Comments, comment)
		}
		if _, _, err := c.api.PullRequests.CreateReview(ctx, owner, name, request.Number, post); err != nil {
			return err
		}
	}
	return nil
}

func (c *client) PostComment(ctx context.Context, ref forge.Ref, body string) error {
	owner, name := forge.Split(ref.Repo)
	_, _, err := c.api.Issues.CreateComment(ctx, owner, name, ref.Number, &gh.IssueComment{Body: &body})
	return err
}

func (c *client) EditComment(ctx context.Context, ref forge.Ref, comment forge.Comment, body string) (err error) {
	owner, name := forge.Split(ref.Repo)
	if comment.Thread == "" {
		_, _, err = c.api.Issues.EditComment(ctx, owner, name, comment.ID, &gh.IssueComment{Body: &body})
	} else {
		_, _, err = c.api.PullRequests.EditComment(ctx, owner, name, comment.ID, &gh.PullRequestComment{Body: &body})
	}
	return err
}

func (c *client) SetStatus(ctx context.Context, request forge.PullRequest, status forge.Status) error {
	owner, name := forge.Split(request.Repo)
	newestFirst, err := allPages(func(page gh.ListOptions) ([]*gh.RepoStatus, *gh.Response, error) {
		return c.api.Repositories.ListStatuses(ctx, owner, name, request.Head, &page)
	})
	if err != nil {
		return err
	}
	ours := slices.IndexFunc(newestFirst, func(s *gh.RepoStatus) bool { return s.GetContext() == forge.StatusName })
	if ours >= 0 && newestFirst[ours].GetState() == string(status.State) &&
		newestFirst[ours].GetDescription() == status.Description {
		return nil
	}
	_, _, err = c.api.Repositories.CreateStatus(ctx, owner, name, request.Head,
		&gh.RepoStatus{
			Context: new(forge.StatusName), State: new(string(status.State)), Description: &status.Description,
		})
	return err
}

func (c *client) OpenPullRequests(ctx context.Context, repo string) (requests []forge.PullRequest, _ error) {
	owner, name := forge.Split(repo)
	pulls, err := allPages(func(page gh.ListOptions) ([]*gh.PullRequest, *gh.Response, error) {
		return c.api.PullRequests.List(ctx, owner, name, &gh.PullRequestListOptions{State: "open", ListOptions: page})
	})
	for _, pull := range pulls {
		requests = append(requests, pullRequest(pull))
	}
	return requests, err
}

func (c *client) CanWrite(ctx context.Context, repo string, user forge.User) (bool, error) {
	owner, name := forge.Split(repo)
	if user.Name == "" {
		// The account was deleted.
		return false, nil
	} else if strings.ContainsAny(user.Name, "/?#%") {
		return false, fmt.Errorf("%q is not a user's name", user.Name)
	}
	level, _, err := c.api.Repositories.GetPermissionLevel(ctx, owner, name, user.Name)
	return level.GetPermission() == "admin" || level.GetPermission() == "write", err
}

func (c *client) MergedWith(ctx context.Context, repo, commit string) (numbers []int, _ error) {
	owner, name := forge.Split(repo)
	pulls, _, err := c.api.PullRequests.ListPullRequestsWithCommit(ctx, owner, name, commit, nil)
	for _, pull := range pulls {
		if request := pullRequest(pull); request.Merged && strings.EqualFold(request.Repo, repo) {
			numbers = append(numbers, request.Number)
		}
	}
	return numbers, err
}
