package github

import (
	"context"
	"net/http"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// Only GraphQL knows whether a thread is resolved, and whether a token without a user wrote a comment.
const (
	commentsQuery = `query($owner: String!, $name: String!, $number: Int!, $threads: String, $comments: String) {
  viewer { login }
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $threads) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved resolvedBy { login } comments(first: 1) { nodes { fullDatabaseId body url viewerDidAuthor } } }
    }
    comments(first: 100, after: $comments) {
      pageInfo { hasNextPage endCursor }
      nodes { fullDatabaseId body url viewerDidAuthor }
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

func (c *client) Comments(ctx context.Context, ref forge.Ref) ([]forge.Comment, error) {
	type cursors struct{ threads, comments *string }
	owner, name := forge.Split(ref.Repo)
	return forge.AllPages(func(at cursors) ([]forge.Comment, cursors, error) {
		var page commentsPage
		variables := map[string]any{"owner": owner, "name": name, "number": ref.Number, "threads": at.threads, "comments": at.comments}
		if err := c.query(forge.ReadOnly(ctx), commentsQuery, variables, &page); err != nil {
			return nil, at, err
		}
		var next cursors
		if pull := page.Repository.PullRequest; pull.ReviewThreads.PageInfo.HasNextPage || pull.Comments.PageInfo.HasNextPage {
			next = cursors{pull.ReviewThreads.after(at.threads), pull.Comments.after(at.comments)}
		}
		return page.ours(), next, nil
	})
}

func (p commentsPage) ours() (comments []forge.Comment) {
	for _, thread := range p.Repository.PullRequest.ReviewThreads.Nodes {
		// resolvedBy can only name a user, so it may be null when an app resolved the thread.
		byOthers := thread.IsResolved && thread.ResolvedBy != nil && thread.ResolvedBy.name() != p.Viewer.name()
		for _, first := range thread.Comments.Nodes {
			if first.ViewerDidAuthor {
				comments = append(comments, forge.Comment{
					ID: first.ID, Thread: thread.ID, Body: first.Body, URL: first.URL, Resolved: thread.IsResolved, ResolvedByOthers: byOthers,
				})
			}
		}
	}
	for _, comment := range p.Repository.PullRequest.Comments.Nodes {
		if comment.ViewerDidAuthor {
			comments = append(comments, forge.Comment{ID: comment.ID, Body: comment.Body, URL: comment.URL})
		}
	}
	return comments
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
