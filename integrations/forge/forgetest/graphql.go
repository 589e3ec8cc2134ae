package forgetest

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

const graphQLPage = 100

func graphQLError(kind, message string) object {
	return object{"errors": []object{{"type": kind, "message": message}}}
}

func (f *Fake) graphQL(c call) any {
	var request struct {
		Query     string
		Variables struct {
			Owner, Name, Threads, Comments, ID string
			Number                             int
		}
	}
	if !c.read(&request) {
		return refusal{http.StatusBadRequest, "Problems parsing JSON"}
	}
	variables := request.Variables
	if strings.HasPrefix(request.Query, "mutation") {
		return f.gitHubResolve(f.note(strings.TrimPrefix(variables.ID, "PRRT_")),
			!strings.Contains(request.Query, "unresolve"))
	}
	data := object{"viewer": object{"login": Bot}}
	if !strings.Contains(request.Query, "pullRequest") {
		return object{"data": data}
	}
	p := f.pulls[forge.Ref{Repo: variables.Owner + "/" + variables.Name, Number: variables.Number}]
	if p == nil {
		return graphQLError("NOT_FOUND", "Could not resolve to a PullRequest")
	}
	view := p.view()
	data["repository"] = object{"pullRequest": object{
		"comments":      graphQLConnection(view.Comments, variables.Comments, commentNode),
		"reviewThreads": graphQLConnection(view.Threads, variables.Threads, view.threadNode),
	}}
	return object{"data": data}
}

func (f *Fake) gitHubResolve(n *note, resolved bool) any {
	switch {
	case n == nil:
		return graphQLError("NOT_FOUND", "Could not resolve to a node")
	case f.options.CannotResolve || f.write() != nil:
		return graphQLError("FORBIDDEN", "Resource not accessible by integration")
	}
	n.setResolved(resolved)
	return object{"data": object{}}
}

func (n *note) setResolved(resolved bool) {
	if n.ResolvedBy = ""; resolved {
		n.ResolvedBy = Bot
	}
}

func commentNode(n Note) object {
	id := fmt.Sprint(n.ID)
	node := object{
		"fullDatabaseId": id, "body": n.Body, "url": "https://example.invalid/comment/" + id,
		"viewerDidAuthor": n.Author == Bot, "author": object{"login": n.Author}, "editor": nil,
	}
	if n.EditedBy != "" {
		node["editor"] = object{"login": n.EditedBy}
	}
	return node
}

func (v View) threadNode(n Note) object {
	comments := []object{commentNode(n)}
	for _, reply := range v.Replies {
		if reply.ReplyTo == n.ID {
			comments = append(comments, commentNode(reply))
		}
	}
	thread := object{
		"id": fmt.Sprint("PRRT_", n.ID), "isResolved": n.ResolvedBy != "", "comments": object{"nodes": comments},
	}
	if n.ResolvedBy != "" {
		thread["resolvedBy"] = object{"login": n.ResolvedBy}
	}
	return thread
}

func graphQLConnection(notes []Note, after string, node func(Note) object) object {
	first, _ := strconv.Atoi(after)
	end := min(first+graphQLPage, len(notes))
	nodes, pageInfo := []object{}, object{"hasNextPage": end < len(notes), "endCursor": nil}
	for _, n := range notes[first:end] {
		nodes, pageInfo["endCursor"] = append(nodes, node(n)), strconv.Itoa(end)
	}
	return object{"nodes": nodes, "pageInfo": pageInfo}
}
