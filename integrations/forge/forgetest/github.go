package forgetest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/github"
)

const (
	gitHubPage        = 30
	gitHubMaxFiles    = 3000
	gitHubMaxBody     = 65536
	gitHubMaxComments = 50
)

// NewGitHub starts a fake GitHub Enterprise Server.
func NewGitHub(t T) *Fake { return newFake(t, github.Kind, false, gitHubRoutes) }

func unprocessable(message string) refusal { return refusal{http.StatusUnprocessableEntity, message} }

func gitHubRoutes(f *Fake, mux *http.ServeMux) {
	route := func(method, path string, handle func(call) any) {
		f.route(mux, method+" /api/v3/repos/{owner}/{name}"+path, handle)
	}
	route("GET", "", func(c call) any { return object{"full_name": c.repo} })
	route("GET", "/commits", func(call) any { return []object{} })
	route("GET", "/pulls", func(c call) any { return c.page(f.openPulls(c.repo, f.gitHubPull), gitHubPage) })
	route("GET", "/pulls/{number}", func(c call) any { return f.gitHubPull(c.pull) })
	route("GET", "/pulls/{number}/files", f.gitHubFiles)
	route("POST", "/pulls/{number}/reviews", f.gitHubReview)
	route("GET", "/commits/{commit}/pulls", func(c call) any { return f.mergedWith(c, f.gitHubPull) })
	route("POST", "/pulls/{number}/comments", func(c call) any {
		var reply struct {
			Body string
			To   int64 `json:"in_reply_to"`
		}
		if !c.read(&reply) || !validGitHubBody(reply.Body) {
			return unprocessable("not a reply")
		}
		return f.reply(c, f.note(fmt.Sprint(reply.To)), reply.Body)
	})
	route("PATCH", "/pulls/comments/{id}", func(c call) any { return f.gitHubComment(c, true) })
	route("POST", "/issues/{number}/comments", func(c call) any { return f.gitHubComment(c, false) })
	route("PATCH", "/issues/comments/{id}", func(c call) any { return f.gitHubComment(c, false) })
	route("GET", "/commits/{commit}/statuses", func(c call) any {
		statuses := []object{{"context": "build", "state": "success"}}
		if status, set := f.statuses[c.PathValue("commit")]; set {
			statuses = append(statuses, object{
				"context": forge.StatusName, "state": status.State, "description": status.Description,
			})
		}
		return statuses
	})
	route("POST", "/statuses/{commit}", f.gitHubStatus)
	route("GET", "/collaborators/{user}/permission", func(c call) any {
		return object{
			"permission": cmp.Or(map[string]string{Person: "write", Bot: "write",
				Reviewer: "write"}[c.PathValue("user")], "read"),
		}
	})
	route("GET", "/hooks", func(c call) any { return c.page(f.hooks[c.repo], gitHubPage) })
	route("POST", "/hooks", f.saveHook)
	route("PATCH", "/hooks/{id}", f.saveHook)
	route("DELETE", "/hooks/{id}", f.removeHook)
	f.route(mux, "GET /api/v3/orgs/{org}/repos", func(c call) any {
		return c.page(f.repos(c.PathValue("org"), "full_name"), gitHubPage)
	})
	f.route(mux, "POST /api/graphql", f.graphQL)
	f.groupHookRoutes(mux, "/api/v3/orgs/{group}/hooks", "PATCH")
	f.appRoutes(mux)
}

func (f *Fake) gitHubPull(p *pull) object {
	var mergedAt any
	if p.merge != "" {
		mergedAt = "2020-01-02T03:04:05Z"
	}
	return object{
		"title": p.branch, "body": p.description, "merged_at": mergedAt,
		"number": p.Number,
		"state":  map[bool]string{false: "open", true: "closed"}[p.closed],
		"draft":  f.options.Drafts,
		"user":   object{"login": Person},
		"head":   object{"sha": p.head, "ref": p.branch, "repo": object{"id": f.sourceRepoID()}},
		"base":   object{"ref": p.target, "repo": object{"id": 1, "full_name": p.Repo}},
	}
}

func (f *Fake) gitHubFiles(c call) any {
	var files []object
	for _, file := range f.diff(c.pull).files {
		entry := object{"filename": file.newPath}
		if file.patch != "" {
			entry["patch"] = file.patch
		}
		if file.oldPath != file.newPath {
			entry["previous_filename"] = file.oldPath
		}
		files = append(files, entry)
	}
	return c.page(files[:min(len(files), gitHubMaxFiles)], gitHubPage)
}

func validGitHubBody(body string) bool {
	return body != "" && utf8.RuneCountInString(body) <= gitHubMaxBody
}

func (f *Fake) gitHubReview(c call) any {
	var review struct {
		Commit      string `json:"commit_id"`
		Event, Body string
		Comments    []struct {
			Path, Body, Side string
			Line             int
			StartLine        int    `json:"start_line"`
			StartSide        string `json:"start_side"`
		}
	}
	if !c.read(&review) || review.Event != "COMMENT" || !validGitHubBody(review.Body) ||
		len(review.Comments) > gitHubMaxComments {
		return unprocessable("not a review that can be submitted")
	}
	if slices.ContainsFunc(c.pull.notes, func(n *note) bool { return n.draft }) {
		return unprocessable("User can only have one pending review per pull request")
	}
	// A review of an earlier commit is checked against that commit's diff.
	reviewed := c.pull
	if review.Commit != c.pull.head {
		reviewed = &pull{Ref: c.pull.Ref, head: review.Commit, target: c.pull.target}
	}
	diff := f.diff(reviewed)
	for _, comment := range review.Comments {
		_, last, valid := diff.shown(comment.Path, comment.Line, gitHubMaxFiles)
		if comment.StartLine != 0 {
			_, first, shown := diff.shown(comment.Path, comment.StartLine, gitHubMaxFiles)
			valid = valid && shown && first.hunk == last.hunk && comment.StartLine < comment.Line &&
				comment.StartSide == "RIGHT"
		}
		if !valid || comment.Side != "RIGHT" || !validGitHubBody(comment.Body) {
			return unprocessable("Line could not be resolved")
		}
	}
	c.pull.reviews++
	for _, comment := range review.Comments {
		f.add(c.pull, Note{Author: Bot, Body: comment.Body, Path: comment.Path, StartLine: comment.StartLine,
			Line: comment.Line}, false)
	}
	return object{}
}

func (f *Fake) gitHubComment(c call, inline bool) any {
	var comment struct{ Body string }
	if !c.read(&comment) || !validGitHubBody(comment.Body) {
		return unprocessable("Body is blank or too long")
	}
	if c.pull != nil {
		return object{"id": f.add(c.pull, Note{Author: Bot, Body: comment.Body}, false).ID}
	}
	n := f.note(c.PathValue("id"))
	if n == nil || inline != (n.Path != "") {
		return notFound
	}
	// Write access is enough to edit anyone's comment.
	n.Body = comment.Body
	return object{"id": n.ID}
}

func (f *Fake) gitHubStatus(c call) any {
	var status struct{ State, Context, Description string }
	if !c.read(&status) || !slices.Contains([]string{"error", "failure", "pending", "success"}, status.State) ||
		utf8.RuneCountInString(status.Description) > 140 || strings.Trim(c.PathValue("commit"), "0") == "" {
		return unprocessable("not a status of a commit")
	}
	f.statuses[c.PathValue("commit")] = forge.Status{State: forge.State(status.State), Description: status.Description}
	return object{}
}
