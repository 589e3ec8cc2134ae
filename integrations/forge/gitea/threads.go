package gitea

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	sdk "code.gitea.io/sdk/gitea"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

func (c *client) AllComments(ctx context.Context, ref forge.Ref) ([]forge.Comment, error) {
	self, err := c.self(ctx)
	if err != nil {
		return nil, err
	}
	var inline []*sdk.PullReviewComment
	published := func(review *sdk.PullReview) bool { return review.State != sdk.ReviewStatePending }
	if err := c.eachReview(ctx, ref, published, func(_ *sdk.PullReview, comments []*sdk.PullReviewComment) error {
		inline = append(inline, comments...)
		return nil
	}); err != nil {
		return nil, err
	}
	comments := inThreads(inline, self)
	owner, name := forge.Split(ref.Repo)
	general, err := allPages(func(page sdk.ListOptions) ([]*sdk.Comment, *sdk.Response, error) {
		return c.api(ctx).ListIssueComments(owner, name, int64(ref.Number),
			sdk.ListIssueCommentOptions{ListOptions: page})
	})
	for _, comment := range general {
		author := userOf(comment.Poster)
		comments = append(comments, forge.Comment{
			ID: comment.ID, Body: comment.Body, URL: comment.HTMLURL,
			Author: author, Ours: author.ID == self.ID, Edited: edited(comment.Created, comment.Updated),
		})
	}
	slices.SortFunc(comments, func(a, b forge.Comment) int { return cmp.Compare(a.ID, b.ID) })
	return comments, err
}

func userOf(user *sdk.User) forge.User {
	if user == nil {
		return forge.User{}
	}
	return forge.User{ID: user.ID, Name: user.UserName}
}

// edited goes by the times, since Gitea does not say who edited a comment. They are whole seconds, and set apart.
func edited(created, updated time.Time) bool { return updated.Sub(created) > time.Second }

// inThreads takes a comment for a reply to those that vetdiff wrote on its line before, as Gitea's page does.
func inThreads(inline []*sdk.PullReviewComment, self *sdk.User) (comments []forge.Comment) {
	type line struct {
		path   string
		number uint64
	}
	slices.SortFunc(inline, func(a, b *sdk.PullReviewComment) int { return cmp.Compare(a.ID, b.ID) })
	opened := map[line][]int64{}
	for _, each := range inline {
		author, at := userOf(each.Reviewer), line{each.Path, each.LineNum}
		comment := forge.Comment{
			ID: each.ID, Thread: strconv.FormatInt(each.ID, 10), Body: each.Body, URL: each.HTMLURL,
			Author: author, Ours: author.ID == self.ID, Edited: edited(each.Created, each.Updated),
			Resolved: each.Resolver != nil, ResolvedByOthers: each.Resolver != nil && each.Resolver.ID != self.ID,
		}
		if comment.Ours && forge.Marked(comment.Body) {
			opened[at] = append(opened[at], each.ID)
		} else {
			comment.RepliesTo = slices.Clone(opened[at])
		}
		comments = append(comments, comment)
	}
	return comments
}

// eachReview visits the wanted reviews that have inline comments.
func (c *client) eachReview(
	ctx context.Context, ref forge.Ref, wanted func(*sdk.PullReview) bool,
	visit func(*sdk.PullReview, []*sdk.PullReviewComment) error,
) error {
	owner, name := forge.Split(ref.Repo)
	reviews, err := allPages(func(page sdk.ListOptions) ([]*sdk.PullReview, *sdk.Response, error) {
		return c.api(ctx).ListPullReviews(owner, name, int64(ref.Number), sdk.ListPullReviewsOptions{ListOptions: page})
	})
	for _, review := range reviews {
		if review.CodeCommentsCount == 0 || !wanted(review) {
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

// Reply answers on the request, because Gitea's API cannot add to a thread.
func (c *client) Reply(ctx context.Context, ref forge.Ref, _ forge.Comment, body string) error {
	return c.PostComment(ctx, ref, body)
}

// PostReview first deletes what a failed call left pending, because Gitea would publish it with the new review.
func (c *client) PostReview(ctx context.Context, request forge.PullRequest, review forge.Review) error {
	owner, name := forge.Split(request.Repo)
	self, err := c.self(ctx)
	if err != nil {
		return err
	}
	leftOver := func(r *sdk.PullReview) bool {
		return r.State == sdk.ReviewStatePending && userOf(r.Reviewer).ID == self.ID
	}
	err = c.eachReview(ctx, request.Ref, leftOver,
		func(earlier *sdk.PullReview, inline []*sdk.PullReviewComment) error {
			if slices.ContainsFunc(inline, func(comment *sdk.PullReviewComment) bool {
				return !forge.Marked(comment.Body)
			}) {
				return &forge.Error{
					Status: http.StatusUnprocessableEntity, Message: "the token's owner has a review pending",
				}
			}
			_, err := c.api(ctx).DeletePullReview(owner, name, int64(request.Number), earlier.ID)
			return err
		})
	if err != nil {
		return err
	}
	post := sdk.CreatePullReviewOptions{State: sdk.ReviewStateComment, Body: review.Body, CommitID: request.Head}
	for _, thread := range review.Threads {
		post.Comments = append(post.Comments, sdk.CreatePullReviewComment{
			Path: thread.Path, Body: thread.Body, NewLineNum: int64(thread.Line),
		})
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
