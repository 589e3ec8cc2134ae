package github

import (
	"context"
	"net/http"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// Only GraphQL knows whether a thread is resolved, and whether a token without a user wrote a comment.
const (
	commentFields = `fullDatabaseId body url viewerDidAuthor author { login } editor { login }`
	commentsQuery = `query($owner: String!, $name: String!, $number: Int!, $threads: String, $comments: String) {
  viewer { login }
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $threads) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved resolvedBy { login } comments(first: 100) { nodes { ` + commentFields + ` } } }
    }
    comments(first: 100, after: $comments) {
      pageInfo { hasNextPage endCursor }
      nodes { ` + commentFields + ` }
    }
  } }
}`
	resolveMutation   = `mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }`
	unresolveMutation = `mutation($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { thread { id } } }`
	viewerQuery       = `query { viewer { login } }`
)

type account struct{ Login string }

// name drops the suffix that an app's login has in some fields and not in others.
func (a account) name() string { return strings.TrimSuffix(a.Login, "[bot]") }

type connection[Node any] struct {
	PageInfo struct {
		HasNextPage bool
		EndCursor   *string
	}
	Nodes []Node
}

// after is the cursor past this page. An empty page has none, so the last one stands.
func (c connection[Node]) after(last *string) *string {
	if c.PageInfo.EndCursor == nil {
		return last
	}
	return c.PageInfo.EndCursor
}

type commentNode struct {
	ID              int64 `json:"fullDatabaseId,string"`
	Body, URL       string
	ViewerDidAuthor bool
	Author, Editor  account
}

func (n commentNode) comment() forge.Comment {
	return forge.Comment{
		ID: n.ID, Body: n.Body, URL: n.URL, Author: forge.User{Name: n.Author.Login},
		Ours: n.ViewerDidAuthor, Edited: n.Editor.Login != "" && n.Editor != n.Author,
	}
}

type commentsPage struct {
	Viewer     account
	Repository struct {
		PullRequest struct {
			ReviewThreads connection[struct {
				ID         string
				IsResolved bool
				ResolvedBy *account
				Comments   connection[commentNode]
			}]
			Comments connection[commentNode]
		}
	}
}

func (c *client) AllComments(ctx context.Context, ref forge.Ref) ([]forge.Comment, error) {
	type cursors struct{ threads, comments *string }
	owner, name := forge.Split(ref.Repo)
	return forge.AllPages(func(at cursors) ([]forge.Comment, cursors, error) {
		var page commentsPage
		variables := map[string]any{
			"owner": owner, "name": name, "number": ref.Number, "threads": at.threads, "comments": at.comments,
		}
		if err := c.query(forge.ReadOnly(ctx), commentsQuery, variables, &page); err != nil {
			return nil, at, err
		}
		var next cursors
		if pull := page.Repository.PullRequest; pull.ReviewThreads.PageInfo.HasNextPage ||
			pull.Comments.PageInfo.HasNextPage {
			next = cursors{pull.ReviewThreads.after(at.threads), pull.Comments.after(at.comments)}
		}
		return page.comments(), next, nil
	})
}

func (p commentsPage) comments() (comments []forge.Comment) {
	for _, thread := range p.Repository.PullRequest.ReviewThreads.Nodes {
		// resolvedBy can only name a user, so it may be null when an app resolved the thread.
		byOthers := thread.IsResolved && thread.ResolvedBy != nil && thread.ResolvedBy.name() != p.Viewer.name()
		for i, node := range thread.Comments.Nodes {
			comment := node.comment()
			comment.Thread, comment.Resolved, comment.ResolvedByOthers = thread.ID, thread.IsResolved, byOthers
			if i > 0 {
				comment.RepliesTo = []int64{thread.Comments.Nodes[0].ID}
			}
			comments = append(comments, comment)
		}
	}
	for _, node := range p.Repository.PullRequest.Comments.Nodes {
		comments = append(comments, node.comment())
	}
	return comments
}

func (c *client) Reply(ctx context.Context, ref forge.Ref, to forge.Comment, body string) error {
	if to.Thread == "" {
		return c.PostComment(ctx, ref, body)
	}
	// GitHub takes replies only to a thread's first comment.
	first := append(to.RepliesTo, to.ID)[0]
	owner, name := forge.Split(ref.Repo)
	_, _, err := c.api.PullRequests.CreateCommentInReplyTo(ctx, owner, name, ref.Number, body, first)
	return err
}

func (c *client) SetResolved(ctx context.Context, _ forge.Ref, comment forge.Comment, resolved bool) error {
	mutation := unresolveMutation
	if resolved {
		mutation = resolveMutation
	}
	return c.query(ctx, mutation, map[string]any{"id": comment.Thread}, &struct{}{})
}

// query gives GraphQL's errors, which come with a 200, the statuses that REST would have used.
func (c *client) query(ctx context.Context, query string, variables map[string]any, data any) error {
	request, err := c.api.NewRequest(http.MethodPost, c.graphQL, map[string]any{"query": query, "variables": variables})
	if err != nil {
		return err
	}
	answer := struct {
		Data   any
		Errors []struct{ Type, Message string }
	}{Data: data}
	if _, err := c.api.Do(ctx, request, &answer); err != nil || len(answer.Errors) == 0 {
		return err
	}
	failure := &forge.Error{Status: http.StatusBadGateway, Message: answer.Errors[0].Message}
	switch answer.Errors[0].Type {
	case "FORBIDDEN", "INSUFFICIENT_SCOPES":
		failure.Status = http.StatusForbidden
	case "NOT_FOUND":
		failure.Status = http.StatusNotFound
	case "UNPROCESSABLE":
		failure.Status = http.StatusUnprocessableEntity
	}
	return failure
}
