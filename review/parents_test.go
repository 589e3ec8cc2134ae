package review_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// diverged has an old leftover on each of two branches beside "work".
func diverged(t *testing.T) madeup.Repo {
	repo := branchOf(t, files{"a.py": "x = 1\n"}, files{"mine.py": "x = 2\n"})
	for _, name := range []string{"left", "right"} {
		repo.Git("checkout", "-qb", name, "main")
		repo.Commit(name, files{name + ".py": name + " = 1\n" + halt})
	}
	repo.Git("checkout", "-q", "work")
	return repo
}

func TestWhatAnyParentOfAMergeHadIsOld(t *testing.T) {
	repo := diverged(t)
	repo.Git("merge", "-q", "--no-commit", "left", "right")
	repo.Write(files{"left.py": "left = 2\n" + halt, "a.py": "x = 1\n" + halt})
	repo.Git("add", "-A")
	for _, target := range []review.Target{review.Staged{}, review.Branch{}} {
		wantPlaces(t, mustRun(t, requestFor(repo, target)), "debug-code a.py:2")
	}
}

func TestThePreMergeCommitHookKnowsTheOtherParent(t *testing.T) {
	repo := diverged(t)
	repo.Git("checkout", "left", "--", "left.py")
	wantPlaces(t, mustRun(t, requestFor(repo, review.Staged{})), "debug-code left.py:2")
	repo.Env = append(repo.Env, "GITHEAD_"+repo.Git("rev-parse", "left")+"=left")
	wantPlaces(t, mustRun(t, requestFor(repo, review.Staged{})))
}

func TestAPushIsWhatNoRemoteHas(t *testing.T) {
	repo := diverged(t)
	for _, name := range []string{"main", "left", "work"} {
		repo.Git("update-ref", "refs/remotes/origin/"+name, name)
	}
	repo.Git("merge", "-q", "--no-edit", "left")
	repo.Git("merge", "-q", "--no-edit", "right")
	push := review.Push{Local: repo.Git("rev-parse", "HEAD"), Remote: strings.Repeat("0", 40)}
	wantPlaces(t, mustRun(t, requestFor(repo, push)), "debug-code right.py:2")

	repo.Git("replace", push.Local, "origin/work")
	wantPlaces(t, mustRun(t, requestFor(repo, push)), "debug-code right.py:2")
}

func TestATagsMessageIsRead(t *testing.T) {
	repo := branchOf(t, nil)
	repo.Git("update-ref", "refs/remotes/origin/main", "main")
	repo.Git("tag", "-a", "v1", "-m", "signed with "+token)
	push := review.Push{Local: repo.Git("rev-parse", "v1"), Remote: strings.Repeat("0", 40)}
	for _, target := range []review.Target{push, review.History{}} {
		wantPlaces(t, mustRun(t, requestFor(repo, target)), "secret-scan message:1")
	}
}

func TestAStaleUpstreamIsNotTheBase(t *testing.T) {
	repo := diverged(t)
	repo.Git("merge", "-q", "--no-edit", "left")
	for stale, current := range map[string]string{"upstream": "origin", "origin": "upstream"} {
		repo.Git("update-ref", "refs/remotes/"+stale+"/HEAD", "main")
		repo.Git("update-ref", "refs/remotes/"+current+"/HEAD", "left")
		wantPlaces(t, mustRun(t, requestFor(repo, review.Branch{})))
	}
}

func TestNoVariableHidesFiles(t *testing.T) {
	repo := branchOf(t, nil)
	repo.Write(files{"a.py": halt})
	repo.Env = append(repo.Env, "GIT_LITERAL_PATHSPECS=1", "GIT_NOGLOB_PATHSPECS=1")
	for _, target := range []review.Target{review.Branch{}, review.Files{}} {
		wantPlaces(t, mustRun(t, requestFor(repo, target)), "debug-code a.py:1")
	}
}
