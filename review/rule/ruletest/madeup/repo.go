package madeup

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/vetdiff/vetdiff/review/git"
)

// GitEnv keeps the user's git configuration out of a test, and gives commits an author.
func GitEnv() []string {
	return []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// Files maps slash-separated paths to content.
type Files = map[string]string

// Repo is a real repository in a temporary folder. Any failure ends the test.
type Repo struct {
	git.Repo
	t testing.TB
}

// NewRepo makes an empty repository on the branch main.
func NewRepo(t testing.TB, initFlags ...string) Repo {
	r := Repo{git.Repo{Dir: t.TempDir(), Env: GitEnv()}, t}
	r.Git(append([]string{"init", "-q", "-b", "main"}, initFlags...)...)
	return r
}

// Git runs git and returns its output.
func (r Repo) Git(args ...string) string {
	r.t.Helper()
	out, err := r.Output(r.t.Context(), args...)
	if err != nil {
		r.t.Fatal(err)
	}
	return out
}

// Write saves files in the work tree.
func (r Repo) Write(files Files) {
	r.t.Helper()
	WriteFiles(r.t, r.Dir, files)
}

// Read returns a file of the work tree.
func (r Repo) Read(path string) string {
	r.t.Helper()
	content, err := os.ReadFile(filepath.Join(r.Dir, path))
	if err != nil {
		r.t.Fatal(err)
	}
	return string(content)
}

// Commit saves files, commits everything and returns the commit's id.
func (r Repo) Commit(message string, files Files) string {
	r.t.Helper()
	r.Write(files)
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return r.Git("rev-parse", "HEAD")
}

// WriteFiles saves files under a folder.
func WriteFiles(t testing.TB, dir string, files Files) {
	t.Helper()
	for path, content := range files {
		native := filepath.Join(dir, filepath.FromSlash(path))
		if err := os.MkdirAll(filepath.Dir(native), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(native, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
