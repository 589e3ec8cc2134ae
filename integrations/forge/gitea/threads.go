package gitea

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

func (c *client) Comments(ctx context.Context, ref forge.Ref) ([]forge.Comment, error) {
	var comments []forge.Comment
	err := c.eachReview(ctx, ref, func(review *sdk.PullReview, inline []*sdk.PullReviewComment) error {
		for _, comment := range inline {
			if resolver := comment.Resolver; review.State != sdk.ReviewStatePending {
				comments = append(comments, forge.Comment{
					ID: comment.ID, Thread: strconv.FormatInt(comment.ID, 10), Body: comment.Body, URL: comment.HTMLURL,
					Resolved: resolver != nil, ResolvedByOthers: resolver != nil && resolver.ID != review.Reviewer.ID,
				})
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	owner, name := forge.Split(ref.Repo)
	general, err := allPages(func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return c.api(ctx).ListIssueComments(owner, name, int64(ref.Number), sdk.ListIssueCommentOptions{ListOptions: page})
	})
	for _, comment := range general {
		if comment.Poster != nil && comment.Poster.ID == c.user.Load().ID {
			comments = append(comments, forge.Comment{ID: comment.ID, Body: comment.Body, URL: comment.HTMLURL})
		}
	}
	slices.SortFunc(comments, func(a, b forge.Comment) int { return cmp.Compare(a.ID, b.ID) })
	return comments, err
}

// eachReview visits our account's reviews that have inline comments.
func (c *client) eachReview(ctx context.Context, ref forge.Ref, visit func(*sdk.PullReview, []*sdk.PullReviewComment) error) error {
	self, err := c.self(ctx)
	if err != nil {
		return err
	}
	owner, name := forge.Split(ref.Repo)
	reviews, err := allPages(func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
		return c.api(ctx).ListPullReviews(owner, name, int64(ref.Number), sdk.ListPullReviewsOptions{ListOptions: page})
	})
	for _, review := range reviews {
		if review.Reviewer == nil || review.Reviewer.ID != self.ID || review.CodeCommentsCount == 0 {
			continue
		}
		inline, _, err := c.api(ctx).ListPullReviewComments(owner, name, int64(ref.Number), review.ID)
		if err != nil {
			return err
		}
		if err := visit(review, inline); err != nil {
			return err
		}
	}
	return err
}

// PostReview first deletes what a failed call left pending, because Gitea would publish it with the new review.
func (c *client) PostReview(ctx context.Context, request forge.PullRequest, review forge.Review) error {
	owner, name := forge.Split(request.Repo)
	err := c.eachReview(ctx, request.Ref, func(earlier *sdk.PullReview, inline []*sdk.PullReviewComment) error {
		if earlier.State != sdk.ReviewStatePending {
			return nil
		}
		if slices.ContainsFunc(inline, func(comment *sdk.PullReviewComment) bool { return !forge.Marked(comment.Body) }) {
			return &forge.Error{Status: http.StatusUnprocessableEntity, Message: "the token's owner has a review pending"}
		}
		_, err := c.api(ctx).DeletePullReview(owner, name, int64(request.Number), earlier.ID)
		return err
	})
	if err != nil {
		return err
	}
	post := sdk.CreatePullReviewOptions{State: sdk.ReviewStateComment, Body: review.Body, CommitID: request.Head}
	for _, thread := range review.Threads {
		post.Comments = append(post.Comments, sdk.CreatePullReviewComment{Path: thread.Path, Body: thread.Body, NewLineNum: int64(thread.Line)})
	}
	_, _, err = c.api(ctx).CreatePullReview(owner, name, int64(request.Number), post)
	return err
}

func (c *client) PostComment(ctx context.Context, ref forge.Ref, body string) error {
	owner, name := forge.Split(ref.Repo)
	_, _, err := c.api(ctx).CreateIssueComment(owner, name, int64(ref.Number), sdk.CreateIssueCommentOption{Body: body})
	return err
}

func (c *client) EditComment(ctx context.Context, ref forge.Ref, comment forge.Comment, body string) error {
	owner, name := forge.Split(ref.Repo)
	_, _, err := c.api(ctx).EditIssueComment(owner, name, comment.ID, sdk.EditIssueCommentOption{Body: body})
	return err
}

// SetResolved fails with a 404 or 405 on servers that are older than the call.
func (c *client) SetResolved(ctx context.Context, ref forge.Ref, comment forge.Comment, resolved bool) error {
	owner, name := forge.Split(ref.Repo)
	set := c.api(ctx).UnresolvePullReviewComment
	if resolved {
		set = c.api(ctx).ResolvePullReviewComment
	}
	_, err := set(owner, name, comment.ID)
	return err
}
