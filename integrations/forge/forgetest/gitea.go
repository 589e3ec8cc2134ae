package forgetest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/gitea"
)

// Gitea is a real Gitea behind a gate, with a private repository.
type Gitea struct {
	giteaServer
	server forge.Server
	gate   Gate
	tokens map[string]string
	pulls  map[string]int
}

// StartGitea runs the program. The bot's token has only the scopes that the guide names.
func StartGitea(t T, program string) *Gitea {
	g := &Gitea{giteaServer: startGiteaServer(t, program), pulls: map[string]int{}}
	g.tokens = map[string]string{
		Person: g.addUser(Person, "all"), Bot: g.addUser(Bot, "read:user,write:issue,write:repository"),
	}
	direct, err := url.Parse(g.url)
	check(t, err)
	proxy := httptest.NewServer(g.gate.before(http.StripPrefix(pathPrefix, httputil.NewSingleHostReverseProxy(direct))))
	t.Cleanup(proxy.Close)
	g.server = forge.Server{Kind: gitea.Kind, URL: proxy.URL + pathPrefix}

	owner, name := forge.Split(Repo)
	g.Call("POST", "/orgs", object{"username": owner}, nil)
	g.Call("POST", "/orgs/"+owner+"/repos", object{"name": name, "private": true, "default_branch": "main"}, nil)
	g.Call("PUT", "/repos/"+Repo+"/collaborators/"+Bot, object{"permission": "write"}, nil)
	return g
}

// Server implements Host.
func (g *Gitea) Server() forge.Server { return g.server }

// Token implements Host.
func (g *Gitea) Token() string { return g.tokens[Bot] }

// OwnerToken is the person's, who owns the organisation.
func (g *Gitea) OwnerToken() string { return g.tokens[Person] }

// AddUser makes an account with no access, and returns its token.
func (g *Gitea) AddUser(name, scopes string) string { return g.addUser(name, scopes) }

// Gate implements Host.
func (g *Gitea) Gate() *Gate { return &g.gate }

// Call uses the API as the person.
func (g *Gitea) Call(method, path string, body, answer any) {
	g.t.Helper()
	encoded, err := json.Marshal(body)
	check(g.t, err)
	request, err := http.NewRequest(method, g.url+"/api/v1"+path, bytes.NewReader(encoded))
	check(g.t, err)
	request.Header = http.Header{"Authorization": {"token " + g.tokens[Person]}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	check(g.t, err)
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		g.t.Fatalf("%s %s: %s: %s", method, path, response.Status, text)
	}
	if answer != nil {
		check(g.t, json.Unmarshal(text, answer))
	}
}

// PushURL is the address of Repo, with the person's token.
func (g *Gitea) PushURL() string {
	return strings.Replace(g.url, "://", "://"+Person+":"+g.tokens[Person]+"@", 1) + "/" + Repo + ".git"
}

// GitDir is where the server keeps Repo.
func (g *Gitea) GitDir() string {
	return filepath.Join(g.dir, "data", "gitea-repositories", Repo+".git")
}

// Pull implements Host.
func (g *Gitea) Pull(work *Work, branch string) {
	work.Git("pull", "--quiet", "--ff-only", g.PushURL(), branch)
}

// Push implements Host.
func (g *Gitea) Push(work *Work, branch string) {
	remote := g.PushURL()
	work.Git("push", "--quiet", "--force", remote, branch)
	head := work.Git("rev-parse", branch)
	Eventually(g.t, "Gitea to take the push in", func() bool {
		if number := g.pulls[branch]; number != 0 {
			return strings.HasPrefix(work.Git("ls-remote", remote, fmt.Sprintf(g.server.HeadRef, number)), head)
		}
		var repo struct{ Empty bool }
		g.Call("GET", "/repos/"+Repo, nil, &repo)
		return !repo.Empty
	})
}

// Open implements Host.
func (g *Gitea) Open(branch string) forge.Ref { return g.OpenInto(branch, "main") }

// Close implements Host.
func (g *Gitea) Close(ref forge.Ref) {
	g.Call("PATCH", fmt.Sprintf("/repos/%s/pulls/%d", ref.Repo, ref.Number), object{"state": "closed"}, nil)
}

// OpenInto implements Host.
func (g *Gitea) OpenInto(branch, target string) forge.Ref {
	ref := forge.Ref{Repo: Repo}
	g.Call("POST", "/repos/"+Repo+"/pulls", object{"title": branch, "head": branch, "base": target}, &ref)
	g.pulls[branch] = ref.Number
	return ref
}

// Merge implements Host.
func (g *Gitea) Merge(ref forge.Ref) string {
	pull := fmt.Sprintf("/repos/%s/pulls/%d", ref.Repo, ref.Number)
	var request struct {
		Mergeable bool
		Commit    string `json:"merge_commit_sha"`
	}
	Eventually(g.t, "Gitea to check the request", func() bool {
		g.Call("GET", pull, nil, &request)
		return request.Mergeable
	})
	g.Call("POST", pull+"/merge", object{"Do": "merge"}, nil)
	g.Call("GET", pull, nil, &request)
	return request.Commit
}

// Reply implements Host.
func (g *Gitea) Reply(ref forge.Ref, thread Note, body string) {
	comments := []object{{"path": thread.Path, "new_position": thread.Line, "body": body}}
	g.Call("POST", fmt.Sprintf("/repos/%s/pulls/%d/reviews", ref.Repo, ref.Number),
		object{"event": "COMMENT", "comments": comments}, nil)
}

// Say implements Host.
func (g *Gitea) Say(ref forge.Ref, body string) {
	g.Call("POST", fmt.Sprintf("/repos/%s/issues/%d/comments", ref.Repo, ref.Number), object{"body": body}, nil)
}

// View implements Host.
func (g *Gitea) View(ref forge.Ref) (view View) {
	notes := func(path string) (notes []Note) {
		var comments []struct {
			ID             int64
			Body, Path     string
			Position       int
			User, Resolver struct{ Login string }
		}
		g.Call("GET", path, nil, &comments)
		for _, c := range comments {
			notes = append(notes, Note{
				ID: c.ID, Author: c.User.Login, Body: c.Body, Path: c.Path, Line: c.Position,
				ResolvedBy: c.Resolver.Login,
			})
		}
		return notes
	}
	pull := fmt.Sprintf("/repos/%s/pulls/%d", ref.Repo, ref.Number)
	for {
		var reviews []struct {
			ID    int64
			State string
		}
		if g.Call("GET", fmt.Sprintf("%s/reviews?limit=1&page=%d", pull, view.Reviews+1), nil,
			&reviews); len(reviews) == 0 || reviews[0].State == "PENDING" {
			break
		}
		view.Reviews++
		view.Threads = append(view.Threads, notes(fmt.Sprintf("%s/reviews/%d/comments", pull, reviews[0].ID))...)
	}
	view.Comments = notes(fmt.Sprintf("/repos/%s/issues/%d/comments", ref.Repo, ref.Number))

	var request struct{ Head struct{ SHA string } }
	var combined struct {
		Statuses []struct{ Status, Description string }
	}
	g.Call("GET", pull, nil, &request)
	g.Call("GET", fmt.Sprintf("/repos/%s/commits/%s/status", ref.Repo, request.Head.SHA), nil, &combined)
	for _, latest := range combined.Statuses {
		view.Status = forge.Status{State: forge.State(latest.Status), Description: latest.Description}
	}
	return view
}
