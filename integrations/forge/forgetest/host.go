// Package forgetest has forges for tests and benchmarks: strict fakes of GitHub and GitLab
// over real git repositories, and a real Gitea.
package forgetest

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// The repository that every host starts with, and the accounts on it.
const (
	Repo   = "team/shop"
	Bot    = "bot"
	Person = "dev"
	// Reviewer has write access too, on the fakes.
	Reviewer = "lead"
)

// T is the part of testing.TB that a benchmark program can supply too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
	TempDir() string
}

// Host is a forge as its users see it.
type Host interface {
	Server() forge.Server
	// Token is the bot's.
	Token() string
	Gate() *Gate
	// Push force-pushes a branch of Repo, and returns when the forge shows it.
	Push(work *Work, branch string)
	// Pull fast-forwards the present branch of a clone to a branch of Repo.
	Pull(work *Work, branch string)
	// Open makes a request to merge the branch into main.
	Open(branch string) forge.Ref
	// OpenInto makes one to merge it into another branch.
	OpenInto(branch, target string) forge.Ref
	Close(forge.Ref)
	// Merge makes a merge commit on the target, and returns it.
	Merge(forge.Ref) string
	// Say comments as the person.
	Say(ref forge.Ref, body string)
	// Reply does so in a thread.
	Reply(ref forge.Ref, thread Note, body string)
	View(forge.Ref) View
}

// View is what a request's page shows.
type View struct {
	Threads, Replies, Comments []Note
	Reviews                    int
	// Status is the one that decides the merge.
	Status forge.Status
}

// Note is a comment.
type Note struct {
	ID              int64
	Author, Body    string
	Path            string
	StartLine, Line int
	ResolvedBy      string
	// ReplyTo is the id of its thread's first comment, unless it is that one.
	ReplyTo  int64
	EditedBy string
}

// Env returns the variables that point vetdiff at the host.
func Env(host Host) map[string]string {
	return map[string]string{
		"VETDIFF_FORGE": host.Server().Name, "VETDIFF_FORGE_URL": host.Server().URL, "VETDIFF_TOKEN": host.Token(),
	}
}

// Secret returns a new made-up token that the secret scan blocks.
func Secret() string {
	return "glpat-" + rand.Text()[:9] + "7q" + strings.ToLower(rand.Text()[:9])
}

// Work is a person's clone.
type Work struct {
	t   T
	Dir string
}

// NewWork makes a clone that is on main, with no commit yet.
func NewWork(t T) *Work {
	work := &Work{t, t.TempDir()}
	work.Git("init", "--quiet", "--initial-branch=main", "--template=")
	return work
}

// Git runs git in the clone.
func (w *Work) Git(args ...string) string {
	w.t.Helper()
	out, err := runGit(w.Dir, args...)
	if err != nil {
		w.t.Fatalf("git %s: %v\n%s", args[0], err, out)
	}
	return strings.TrimSpace(out)
}

// Commit writes the files, deleting those whose text is empty, and returns the commit's id.
func (w *Work) Commit(files map[string]string) string {
	w.t.Helper()
	for name, text := range files {
		path := filepath.Join(w.Dir, name)
		check(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
		if text == "" {
			check(w.t, os.Remove(path))
		} else {
			check(w.t, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	w.Git("add", "--all")
	w.Git("commit", "--quiet", "--allow-empty", "--message=change "+rand.Text()[:4])
	return w.Git("rev-parse", "HEAD")
}

func runGit(dir string, args ...string) (string, error) {
	cmd := exec.Command("git", append(
		[]string{"-c", "user.name=dev", "-c", "user.email=dev@example.invalid", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
