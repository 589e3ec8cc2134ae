package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge/gitlab"
)

const (
	gitLabPage     = 20
	gitLabMaxFiles = 1000
	gitLabMaxBody  = 1_000_000
)

// NewGitLab starts a fake self-managed GitLab, with a certificate from a private CA.
func NewGitLab(t T) *Fake { return newFake(t, gitlab.Kind, true, gitLabRoutes) }

func badRequest(message string) refusal { return refusal{http.StatusBadRequest, message} }

func gitLabUser(name string) object {
	return object{"id": map[string]int{Bot: 1, Person: 2, Reviewer: 3}[name], "username": name}
}

func gitLabRoutes(f *Fake, mux *http.ServeMux) {
	route := func(method, path string, handle func(call) any) {
		f.route(mux, method+" /api/v4/projects/{project}"+path, handle)
	}
	const merge = "/merge_requests/{number}"
	route("GET", "/merge_requests", func(c call) any { return c.page(f.openPulls(c.repo, f.gitLabMerge), gitLabPage) })
	route("GET", merge, func(c call) any { return f.gitLabMerge(c.pull) })
	route("GET", merge+"/versions", func(c call) any {
		diff := f.commits(c.pull)
		return []object{{"head_commit_sha": c.pull.head, "base_commit_sha": diff.base, "start_commit_sha": diff.start}}
	})
	route("GET", merge+"/diffs", f.gitLabDiffs)
	route("GET", merge+"/discussions", gitLabDiscussions)
	route("PUT", merge+"/discussions/{id}", f.gitLabResolve)
	route("POST", merge+"/discussions/{id}/notes", func(c call) any {
		var reply struct{ Body string }
		if !c.read(&reply) || !validGitLabBody(reply.Body) {
			return badRequest("body is blank, too long or a quick action")
		}
		return f.reply(c, f.note(strings.TrimPrefix(c.PathValue("id"), "d")), reply.Body)
	})
	route("GET", "/repository/commits/{commit}/merge_requests", func(c call) any {
		return f.mergedWith(c, f.gitLabMerge)
	})
	route("POST", merge+"/notes", f.gitLabNote)
	route("PUT", merge+"/notes/{id}", f.gitLabNote)
	route("GET", merge+"/draft_notes", gitLabDrafts)
	route("POST", merge+"/draft_notes", f.gitLabDraft)
	route("POST", merge+"/draft_notes/bulk_publish", f.gitLabPublish)
	route("PUT", merge+"/draft_notes/{id}/publish", f.gitLabPublish)
	route("DELETE", merge+"/draft_notes/{id}", func(c call) any {
		draft := f.note(c.PathValue("id"))
		if draft == nil || !draft.draft {
			return notFound
		}
		c.pull.notes = slices.DeleteFunc(c.pull.notes, func(n *note) bool { return n == draft })
		return object{}
	})
	route("GET", "/repository/commits/{commit}", f.gitLabCommit)
	route("GET", "/repository/commits/{commit}/statuses", f.gitLabStatuses)
	route("POST", "/statuses/{commit}", f.gitLabStatus)
	route("GET", "/members/all/{user}", func(c call) any {
		if user := c.PathValue("user"); user != "1" && user != "2" && user != "3" {
			return notFound
		}
		return object{"access_level": 30}
	})
	route("GET", "/hooks", func(c call) any { return c.page(f.hooks[c.repo], gitLabPage) })
	route("POST", "/hooks", f.saveHook)
	route("PUT", "/hooks/{id}", f.saveHook)
	route("DELETE", "/hooks/{id}", f.removeHook)
	f.groupHookRoutes(mux, "/api/v4/groups/{group}/hooks", "PUT")
	f.route(mux, "GET /api/v4/user", func(call) any { return gitLabUser(Bot) })
	f.route(mux, "GET /api/v4/personal_access_tokens/self", func(call) any {
		return object{"scopes": []string{map[bool]string{false: "api", true: "read_api"}[f.options.ReadOnly]}}
	})
	f.route(mux, "GET /api/v4/groups/{group}/projects", func(c call) any {
		return c.page(f.repos(c.PathValue("group"), "path_with_namespace"), gitLabPage)
	})
}

func (f *Fake) gitLabMerge(p *pull) object {
	state := map[bool]string{false: "opened", true: "closed"}[p.closed]
	if p.merge != "" {
		state = "merged"
	}
	return object{
		"iid": p.Number, "sha": p.head, "source_branch": p.branch, "target_branch": p.target,
		"head_pipeline": p.headPipeline.describe(),
		"state":         state, "title": p.branch, "description": p.description, "draft": f.options.Drafts,
		"project_id": 1, "target_project_id": 1, "source_project_id": f.sourceRepoID(),
		"author": gitLabUser(Person), "references": object{"full": fmt.Sprintf("%s!%d", p.Repo, p.Number)},
		"diff_refs": nil,
	}
}

var gitLabCrash = refusal{http.StatusInternalServerError, "500 Internal Server Error"}

func (f *Fake) gitLabDiffs(c call) any {
	if size, _ := strconv.Atoi(c.URL.Query().Get("per_page")); size > 30 {
		return gitLabCrash
	}
	var files []object
	for _, file := range f.diff(c.pull).files {
		if file.patch != "" {
			file.patch += "\n"
		}
		files = append(files, object{"old_path": file.oldPath, "new_path": file.newPath, "diff": file.patch})
	}
	return c.page(files[:min(len(files), gitLabMaxFiles)], gitLabPage)
}
