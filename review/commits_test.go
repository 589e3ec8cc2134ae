package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

func TestEachPlaceThatABranchKeepsASecret(t *testing.T) {
	m := secrettest.New(1)
	old := m.GitHub()
	repo := branchOf(t, files{"old.txt": old})
	added := repo.Commit("add", files{"gone.txt": m.GitHub(), "old.txt": "moved down\n" + old})
	message := repo.Commit("log in\n\nwith "+m.GitHub(), files{"gone.txt": "", "old.txt": ""})
	repo.Git("checkout", "-q", "main")
	repo.Commit("theirs", files{"theirs.txt": m.GitHub()})
	repo.Git("checkout", "-q", "work")
	repo.Git("merge", "-q", "--no-commit", "main")
	merge := repo.Commit("merge", files{"merged.txt": m.GitHub()})
	repo.Commit("tidy", files{"merged.txt": ""})

	result := mustRun(t, requestFor(repo, review.Branch{Base: "main"}))
	wantPlaces(t, result, "secret-scan message:3", "secret-scan gone.txt:1", "secret-scan merged.txt:1")
	for i, commit := range []string{message, added, merge} {
		if issue := result.Issues[i]; issue.Commit != commit || !strings.Contains(issue.Help, "vetdiff ignore") {
			t.Errorf("want commit %s and the way out in %+v", commit, issue)
		}
	}
	wantPlaces(t, mustRun(t, requestFor(repo, review.History{})),
		"secret-scan message:3", "secret-scan gone.txt:1", "secret-scan merged.txt:1", "secret-scan old.txt:1",
		"secret-scan theirs.txt:1")
}

func TestASecretCountsWhereItMattersMost(t *testing.T) {
	password := `password = "` + secrettest.New(2).Random(24) + `"`
	repo := branchOf(t, files{".vetdiff.yml": "overrides:\n  - paths: [scratch/]\n    severity: {secret-scan: off}\n"},
		files{"tests/a.py": password, "scratch/b.txt": token},
		files{"tests/a.py": deleted, "a.py": password, "scratch/b.txt": deleted, "b.txt": token},
		files{"a.py": deleted, "b.txt": deleted})
	for _, target := range []review.Target{review.Branch{Base: "main"}, review.History{}} {
		wantPlaces(t, mustRun(t, requestFor(repo, target)), "secret-scan a.py:1", "secret-scan b.txt:1")
	}
}

func manyBlobs(t *testing.T) (repo madeup.Repo, first string) {
	repo = madeup.NewRepo(t)
	for round := range 3 {
		content := files{"key.txt": fmt.Sprintf("%s\n%d", token, round)}
		for i := range 250 {
			content[fmt.Sprint("f", i)] = fmt.Sprintln(round, i)
		}
		if id := repo.Commit("round", content); round == 0 {
			first = id
		}
	}
	return repo, first
}

func TestHistoryReportsASecretOnceAtItsFirstCommit(t *testing.T) {
	repo, first := manyBlobs(t)
	result := mustRun(t, requestFor(repo, review.History{}))
	if wantPlaces(t, result, "secret-scan key.txt:1"); result.Issues[0].Commit != first {
		t.Errorf("it is reported at %s", result.Issues[0].Commit)
	}

	lost := repo.Git("rev-parse", "HEAD~:f100")
	must(t, os.Remove(filepath.Join(repo.Dir, ".git", "objects", lost[:2], lost[2:])))
	if result = mustRun(t, requestFor(repo, review.History{})); len(result.Issues) != 1 || len(result.Failures) != 1 ||
		result.Failures[0].Path != "f100" {
		t.Errorf("a lost blob gave %+v and the failures %+v", result.Issues, result.Failures)
	}
}

func TestHistoryOfAPartialCloneIsFetchedAtOnce(t *testing.T) {
	origin, _ := manyBlobs(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	clone := madeup.NewRepo(t)
	clone.Git("remote", "add", "origin", origin.Dir)
	clone.Git("fetch", "-q", "--filter=blob:none", "origin")
	wantPlaces(t, mustRun(t, requestFor(clone, review.History{})), "secret-scan key.txt:1")
	if packs, _ := filepath.Glob(filepath.Join(clone.Dir, ".git", "objects", "pack", "*.pack")); len(packs) != 2 {
		t.Errorf("there are %d packs", len(packs))
	}
}

func TestNoSecretIsLostOrDoubledBetweenWindows(t *testing.T) {
	if testing.Short() {
		t.Skip("this is 13 MB")
	}
	// Keys follow each other without a gap for longer than windows overlap, around the end of each window.
	m, filler := secrettest.New(3), strings.Repeat("x ", 1<<9)+"\r\n"
	var text strings.Builder
	var want []string
	for line := 1; text.Len() < 13<<20; {
		if beforeEnd := (text.Len() + 100<<10) % (4<<20 - 128<<10); beforeEnd > 200<<10 {
			text.WriteString(filler)
			line++
			continue
		}
		text.WriteString(m.PrivateKey())
		want, line = append(want, fmt.Sprint("secret-scan log:", line)), line+3
	}
	wantPlaces(t, mustRun(t, requestFor(madeup.NewRepo(t), review.Stream{
		Name: "log", Reader: strings.NewReader(text.String()),
	})), want...)
}

func TestGitignoreSparesOnlyUntrackedFiles(t *testing.T) {
	repo := madeup.NewRepo(t)
	repo.Commit("start", files{"tracked.txt": token})
	repo.Write(files{".gitignore": "*.txt\n", "ignored.txt": token, "untracked.log": token})
	wantPlaces(t, mustRun(t, requestFor(repo, review.Files{})), "secret-scan tracked.txt:1",
		"secret-scan untracked.log:1")
}

func TestOnlyASureSecretIsMaskedInAPath(t *testing.T) {
	sure := secrettest.New(4).Random(24)
	result := mustRun(t, scanOf(t, files{
		"a.yml": "secret: Handler00035\npassword: " + sure, "Handler00035.py": halt, "z" + sure + ".py": halt,
	}))
	wantPlaces(t, result, "debug-code Handler00035.py:1", "secret-scan a.yml:1", "secret-scan a.yml:2",
		"debug-code z"+strings.Repeat("*", 24)+".py:1")
}
