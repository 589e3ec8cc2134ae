package forgetest

import (
	"crypto/rand"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/cgi" //nolint:gosec // It runs git's own server, for tests on loopback.
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// pathPrefix makes every test one of a self-hosted server that is not at its host's root.
const pathPrefix = "/code"

// ForkJobToken is the CI_JOB_TOKEN of a fork's pipeline, which can fetch any repository but the private Repo.
const ForkJobToken = "job-in-a-fork"

// Fake is GitHub or GitLab. It refuses what their documentation says they refuse.
type Fake struct {
	t      T
	server forge.Server
	gate   Gate
	root   string
	token  string

	mu         sync.Mutex
	options    Options
	app        *app
	tokens     map[string]bool
	pulls      map[forge.Ref]*pull
	statuses   map[string]forge.Status
	pipelines  []*Pipeline
	hooks      map[string][]object
	hooksAdded int
	lastID     int64
	written    []time.Time
	refusals   []string
}

// Options are what a test may change about a fake.
type Options struct {
	// ReadOnly is the token of a fork's pipeline. CannotResolve is GitHub's without contents: write.
	ReadOnly, CannotResolve bool
	// WritesPerMinute is the limit of the public service, if set.
	WritesPerMinute int
	// VanishingPath is a file on which GitLab accepts drafts and drops them.
	VanishingPath string
	// FaultyPath is one on which it accepts drafts, and then answers 500 to publishing them.
	FaultyPath string
	// HiddenPath is a file whose patch is too large to be shown.
	HiddenPath string
	// Drafts and Forks mark every request as one.
	Drafts, Forks bool
	// ForkIsClosed keeps the token from writing to GitLab's fork.
	ForkIsClosed bool
	// NoGroupHooks is a GitLab without them, or a token that may not add one.
	NoGroupHooks bool
}

type pull struct {
	forge.Ref
	branch, head string
	target       string
	// headPipeline is GitLab's, which a push leaves as it is.
	headPipeline       *Pipeline
	closed             bool
	merge, description string
	notes              []*note
	reviews            int
	diff               *fakeDiff
}

type note struct {
	Note
	draft bool
}

func newFake(t T, kind *forge.Kind, secure bool, routes func(*Fake, *http.ServeMux)) *Fake {
	f := &Fake{
		t: t, root: t.TempDir(), token: rand.Text(), pulls: map[forge.Ref]*pull{}, statuses: map[string]forge.Status{},
		hooks: map[string][]object{},
	}
	f.tokens = map[string]bool{f.token: true}
	mux := http.NewServeMux()
	routes(f, mux)
	mux.HandleFunc("/", f.serveGit)
	server := httptest.NewUnstartedServer(f.gate.before(http.StripPrefix(pathPrefix, mux)))
	t.Cleanup(server.Close)
	if secure {
		server.StartTLS()
		f.server.CAFile = filepath.Join(f.root, "ca.pem")
		check(t, os.WriteFile(f.server.CAFile, pem.EncodeToMemory(&pem.Block{
			Type: "CERTIFICATE", Bytes: server.Certificate().Raw,
		}), 0o600))
	} else {
		server.Start()
	}
	f.server.Kind, f.server.URL = kind, server.URL+pathPrefix
	f.AddRepo(Repo)
	return f
}

// Server implements Host.
func (f *Fake) Server() forge.Server { return f.server }

// Token implements Host.
func (f *Fake) Token() string { return f.token }

// Gate implements Host.
func (f *Fake) Gate() *Gate { return &f.gate }

// Configure replaces the options.
func (f *Fake) Configure(options Options) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.options = options
}

// Refusals lists the calls that broke one of the forge's rules.
func (f *Fake) Refusals() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.refusals
}

// GitDir is where a repository is kept.
func (f *Fake) GitDir(repo string) string { return filepath.Join(f.root, repo+".git") }

// AddRepo makes an empty repository.
func (f *Fake) AddRepo(repo string) {
	(&Work{f.t, f.root}).Git("init", "--quiet", "--bare", "--initial-branch=main", "--template=", f.GitDir(repo))
	f.mu.Lock()
	defer f.mu.Unlock()
	f.hooks[repo] = []object{}
}

// Push implements Host.
func (f *Fake) Push(work *Work, branch string) {
	work.Git("push", "--quiet", "--force", f.GitDir(Repo), branch)
	for number := 1; f.branchOf(number) != ""; number++ {
		if f.branchOf(number) == branch {
			f.SetHead(forge.Ref{Repo: Repo, Number: number}, work.Git("rev-parse", branch))
		}
		f.change(forge.Ref{Repo: Repo, Number: number}, func(p *pull) { p.diff = nil })
	}
}

// Pull implements Host.
func (f *Fake) Pull(work *Work, branch string) {
	work.Git("pull", "--quiet", "--ff-only", f.GitDir(Repo), branch)
}

func (f *Fake) branchOf(number int) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	if p := f.pulls[forge.Ref{Repo: Repo, Number: number}]; p != nil {
		return p.branch
	}
	return ""
}

// Open implements Host.
func (f *Fake) Open(branch string) forge.Ref { return f.OpenInto(branch, "main") }

// OpenInto implements Host.
func (f *Fake) OpenInto(branch, target string) forge.Ref {
	ref := forge.Ref{Repo: Repo, Number: 1}
	for f.branchOf(ref.Number) != "" {
		ref.Number++
	}
	f.SetHead(ref, (&Work{f.t, f.GitDir(Repo)}).Git("rev-parse", branch))
	f.change(ref, func(p *pull) {
		p.branch, p.target = branch, target
		f.chooseHeadPipelines()
	})
	return ref
}

// SetHead moves a request to a commit that its repository has, and opens the request if it is new.
func (f *Fake) SetHead(ref forge.Ref, commit string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	path, staged := filepath.Join(f.GitDir(ref.Repo), fmt.Sprintf(f.server.HeadRef, ref.Number)),
		filepath.Join(f.root, "ref")
	check(f.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(f.t, os.WriteFile(staged, []byte(commit+"\n"), 0o600))
	check(f.t, os.Rename(staged, path))
	if f.pulls[ref] == nil {
		f.pulls[ref] = &pull{Ref: ref, branch: fmt.Sprint("request-", ref.Number), target: "main"}
	}
	f.pulls[ref].head, f.pulls[ref].diff = commit, nil
}

func (f *Fake) change(ref forge.Ref, change func(*pull)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change(f.pulls[ref])
}

// Close implements Host.
func (f *Fake) Close(ref forge.Ref) { f.change(ref, func(p *pull) { p.closed = true }) }

// Merge implements Host.
func (f *Fake) Merge(ref forge.Ref) (commit string) {
	f.change(ref, func(p *pull) {
		repo := &Work{f.t, f.GitDir(ref.Repo)}
		tree := repo.Git("merge-tree", "--write-tree", p.target, p.head)
		commit = repo.Git("commit-tree", "-p", p.target, "-p", p.head, "-m", "merge", tree)
		repo.Git("update-ref", "refs/heads/"+p.target, commit)
		p.closed, p.merge = true, commit
	})
	return commit
}

// Describe sets a request's description.
func (f *Fake) Describe(ref forge.Ref, text string) {
	f.change(ref, func(p *pull) { p.description = text })
}

// Reply implements Host.
func (f *Fake) Reply(ref forge.Ref, thread Note, body string) {
	f.Add(ref, Note{Author: Person, Body: body, Path: thread.Path, ReplyTo: thread.ID}, false)
}

// Say implements Host.
func (f *Fake) Say(ref forge.Ref, body string) { f.Add(ref, Note{Author: Person, Body: body}, false) }

// Add puts a comment or a draft on a request, past all checks.
func (f *Fake) Add(ref forge.Ref, n Note, draft bool) {
	f.change(ref, func(p *pull) { f.add(p, n, draft) })
}

func (f *Fake) add(p *pull, n Note, draft bool) *note {
	f.lastID++
	// Real ids have outgrown 32 bits.
	n.ID, n.Body = 1<<32+f.lastID, strings.TrimSpace(n.Body)
	p.notes = append(p.notes, &note{n, draft})
	return p.notes[len(p.notes)-1]
}

// Edit changes a comment as a person would.
func (f *Fake) Edit(id int64, edit func(*Note)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	edit(&f.note(fmt.Sprint(id)).Note)
}

func (f *Fake) note(id string) *note {
	for _, p := range f.pulls {
		for _, n := range p.notes {
			if fmt.Sprint(n.ID) == id {
				return n
			}
		}
	}
	return nil
}

// View implements Host.
func (f *Fake) View(ref forge.Ref) (view View) {
	f.change(ref, func(p *pull) { view = p.view(); view.Status = f.statusOf(p) })
	return view
}

func (f *Fake) statusOf(p *pull) forge.Status {
	if f.server.StatusInPipeline {
		return p.gatingStatus()
	}
	return f.statuses[p.head]
}

// StatusOn returns GitHub's status of any commit.
func (f *Fake) StatusOn(commit string) forge.Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.statuses[commit]
}

func (p *pull) view() View {
	view := View{Reviews: p.reviews}
	for _, n := range p.notes {
		if n.Path == "" && !n.draft {
			view.Comments = append(view.Comments, n.Note)
		} else if n.ReplyTo != 0 {
			view.Replies = append(view.Replies, n.Note)
		} else if !n.draft {
			view.Threads = append(view.Threads, n.Note)
		}
	}
	return view
}

// serveGit treats every repository as private.
func (f *Fake) serveGit(w http.ResponseWriter, r *http.Request) {
	_, token, _ := r.BasicAuth()
	f.mu.Lock()
	known := f.tokens[token] && len(r.Header.Values("Authorization")) == 1
	f.mu.Unlock()
	git, err := exec.LookPath("git")
	if token == ForkJobToken && strings.HasPrefix(r.URL.Path, "/"+Repo+".git") {
		http.Error(w, "the fork is not on this project's allowlist", http.StatusForbidden)
		return
	}
	known = known || token == ForkJobToken
	if !known || err != nil {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		http.Error(w, "who are you?", http.StatusUnauthorized)
		return
	}
	r.TransferEncoding = nil
	(&cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + f.root, "GIT_HTTP_EXPORT_ALL=1"},
	}).ServeHTTP(w, r)
}
