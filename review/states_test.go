package review_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// forked has an old issue on main, and a new one on the branch "work". Main has moved on, and is checked out.
func forked(t *testing.T, initFlags ...string) madeup.Repo {
	repo := madeup.NewRepo(t, initFlags...)
	repo.Commit("start", files{"old.py": halt, "deep/er/file.txt": "text\n"})
	repo.Git("checkout", "-qb", "work")
	repo.Commit("work", files{"branch.py": "x = 1\n" + halt})
	repo.Git("checkout", "-q", "main")
	repo.Commit("later", files{"old.py": "pass\n"})
	return repo
}

func cloned(t *testing.T, flags ...string) madeup.Repo {
	repo, dir := forked(t), t.TempDir()
	repo.Git("config", "uploadpack.allowFilter", "true")
	repo.Git(append(append([]string{"clone", "-q", "--no-single-branch"}, flags...),
		"file://"+filepath.ToSlash(repo.Dir), dir)...)
	repo.Dir = dir
	repo.Git("branch", "-q", "work", "origin/work")
	return repo
}

// after is a forked repository in which some git commands have run.
func after(commands ...string) func(*testing.T) madeup.Repo {
	return func(t *testing.T) madeup.Repo {
		repo := forked(t)
		for _, command := range commands {
			repo.Git(strings.Fields(command)...)
		}
		return repo
	}
}

func TestRepositoryStates(t *testing.T) {
	for name, prepare := range map[string]func(*testing.T) madeup.Repo{
		"packed":           after("gc -q", "multi-pack-index write", "commit-graph write --reachable"),
		"detached":         after("checkout -q --detach"),
		"index version 4":  after("update-index --index-version 4"),
		"split index":      after("update-index --split-index"),
		"sparse index":     after("sparse-checkout init --cone --sparse-index"),
		"worktree config":  after("config extensions.worktreeConfig true", "config --worktree core.quotePath false"),
		"negative refspec": after("config remote.origin.fetch ^refs/heads/secret"),
		"autocrlf":         after("config core.autocrlf true", "config core.safecrlf false"),
		"diff settings": after("config diff.noprefix true", "config diff.relative true",
			"config diff.external false", "config color.ui always", "config diff.renames copies",
			"config log.showSignature true"),
		"SHA-256":    func(t *testing.T) madeup.Repo { return forked(t, "--object-format=sha256") },
		"shallow":    func(t *testing.T) madeup.Repo { return cloned(t, "--depth=2") },
		"blobless":   func(t *testing.T) madeup.Repo { return cloned(t, "--filter=blob:none") },
		"treeless":   func(t *testing.T) madeup.Repo { return cloned(t, "--filter=tree:0") },
		"alternates": func(t *testing.T) madeup.Repo { return cloned(t, "--reference", forked(t).Dir) },
		"separate git dir": func(t *testing.T) madeup.Repo {
			return forked(t, "--separate-git-dir", filepath.Join(t.TempDir(), "git"))
		},
		"linked worktree": func(t *testing.T) madeup.Repo {
			repo, dir := forked(t), filepath.Join(t.TempDir(), "linked")
			repo.Git("worktree", "add", "-q", "--detach", dir)
			repo.Dir = dir
			return repo
		},
		"temporary index": func(t *testing.T) madeup.Repo {
			repo := forked(t)
			repo.Env = append(repo.Env, "GIT_INDEX_FILE="+filepath.Join(t.TempDir(), "index"))
			repo.Git("read-tree", "HEAD")
			return repo
		},
		"intent to add": func(t *testing.T) madeup.Repo {
			repo := forked(t)
			repo.Write(files{"later.py": halt})
			repo.Git("add", "-N", "later.py")
			return repo
		},
		"merging": func(t *testing.T) madeup.Repo { return after("merge -q --no-commit --no-ff work")(t) },
		"submodule and link": func(t *testing.T) madeup.Repo {
			repo := forked(t)
			repo.Git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+",module.py")
			if os.Symlink("staged.py", filepath.Join(repo.Dir, "link.py")) == nil {
				repo.Git("add", "link.py")
			}
			return repo
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := prepare(t)
			repo.Write(files{"staged.py": "\n\n" + halt})
			repo.Git("add", "staged.py")
			wantPlaces(t, mustRun(t, requestFor(repo, review.Staged{})), "debug-code staged.py:3")
			wantPlaces(t, mustRun(t, requestFor(repo, review.Branch{Base: "main", Head: "work"})),
				"debug-code branch.py:2")
		})
	}
}

func TestTheFirstCommit(t *testing.T) {
	repo := madeup.NewRepo(t)
	repo.Write(files{"a.py": halt})
	repo.Git("add", ".")
	wantPlaces(t, mustRun(t, requestFor(repo, review.Staged{})), "debug-code a.py:1")
}

func TestFromASubfolderPathsStartAtTheRoot(t *testing.T) {
	repo := forked(t)
	repo.Write(files{"top.py": halt, "deep/here.py": halt})
	repo.Dir = filepath.Join(repo.Dir, "deep")
	request := requestFor(repo, review.Branch{})
	wantPlaces(t, mustRun(t, request), "debug-code deep/here.py:1", "debug-code top.py:1")
	request.Paths = []string{"here.py"}
	wantPlaces(t, mustRun(t, request), "debug-code deep/here.py:1")
}

func TestAShallowCloneWithoutItsMergeBaseIsAnError(t *testing.T) {
	_, err := review.Run(t.Context(), requestFor(cloned(t, "--depth=1"), review.Branch{Base: "main", Head: "work"}))
	if err == nil || !strings.Contains(err.Error(), "git fetch --unshallow") {
		t.Errorf("got %v", err)
	}
}
