package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/vetdiff/vetdiff/integrations/forge/forgetest"
)

// stage lets a suite use the forges of the tests, which fail by calling Fatalf.
type stage struct {
	*bench
	cleanups []func()
}

type stageFailure struct{ error }

// onStage runs the work, cleans up after it, and returns what it failed with.
func (b *bench) onStage(work func(*stage)) (err error) {
	s := &stage{bench: b}
	defer func() {
		for _, cleanup := range slices.Backward(s.cleanups) {
			cleanup()
		}
		if thrown := recover(); thrown != nil {
			failure, ours := thrown.(stageFailure)
			if err = failure.error; !ours {
				panic(thrown)
			}
		}
	}()
	work(s)
	return nil
}

func (s *stage) Helper()                           {}
func (s *stage) Cleanup(cleanup func())            { s.cleanups = append(s.cleanups, cleanup) }
func (s *stage) Fatalf(format string, args ...any) { panic(stageFailure{fmt.Errorf(format, args...)}) }

func (s *stage) TempDir() string {
	dir, err := os.MkdirTemp(s.dir, "")
	s.must(err)
	return dir
}

func (s *stage) must(err error) {
	if err != nil {
		s.Fatalf("%w", err)
	}
}

// host puts the project on a fake GitHub as its main branch.
func (s *stage) host(p project) *forgetest.Fake {
	fake := forgetest.NewGitHub(s)
	s.must(p.git("push", "-q", fake.GitDir(forgetest.Repo), "HEAD:refs/heads/main"))
	return fake
}

// pushIssue commits an edit of some files with one new issue, and returns the commit once the fake has it.
func (s *stage) pushIssue(p project, fake *forgetest.Fake, files, serial int) string {
	s.must(p.edit(files))
	s.must(p.write(fmt.Sprintf("added_%d.py", serial), halting(serial)))
	s.must(p.commit("edit"))
	s.must(p.git("push", "-q", fake.GitDir(forgetest.Repo), "HEAD:refs/heads/feature"))
	head, err := p.Output(s.ctx, "rev-parse", "HEAD")
	s.must(err)
	return head
}

// halting is a Python function with one blocking issue.
func halting(serial int) string { return fmt.Sprintf("def step_%d():\n    breakpoint()\n\n\n", serial) }
