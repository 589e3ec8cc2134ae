package change

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

const sampleLog = "c1\x00:100644 looks like a file\n\x00\n:000000 100644 0 b1 A\x00:a\nb\x00" +
	"c2\x00merge\n\x00\x00::100644 100644 100644 b1 b2 b3 MM\x00m\x00c3\x00\x00"

func TestParseLog(t *testing.T) {
	commits, err := parseLog(sampleLog)
	if err != nil || len(commits) != 3 || !slices.Equal(commits[0].Files, []File{{Path: ":a\nb", ID: "b1"}}) ||
		!slices.Equal(commits[1].Files, []File{{"m", "m", "b3", "b1"}, {"m", "m", "b3", "b2"}}) ||
		commits[2].ID != "c3" {
		t.Errorf("got %+v, %v", commits, err)
	}
}

func TestMoreTipsThanACommandLineHolds(t *testing.T) {
	repo := madeup.NewRepo(t)
	first, second := repo.Commit("first", nil), repo.Commit("second", nil)
	repo.Commit("third", nil)
	// Linux takes at most 6 MB of arguments.
	known := append(slices.Repeat([]string{first}, 160_000), fmt.Sprintf("%040x", 1))
	change, err := Commits(t.Context(), repo.Repo, []string{second}, known, "")
	if err != nil {
		t.Fatal(err)
	}
	defer change.Close()
	if len(change.Commits) != 1 || change.Commits[0].ID != second {
		t.Errorf("got %+v", change.Commits)
	}
}

func TestMissingTipsSelectNothing(t *testing.T) {
	repo := madeup.NewRepo(t)
	repo.Commit("first", nil)
	change, err := Commits(t.Context(), repo.Repo, []string{fmt.Sprintf("%040x", 1)}, nil, "")
	if err != nil {
		t.Fatal(err)
	}
	defer change.Close()
	if len(change.Commits) != 0 {
		t.Errorf("got %+v", change.Commits)
	}
}

func FuzzParseLog(f *testing.F) {
	f.Add(sampleLog)
	f.Add(":000000 100644 0 b1 A\x00a\x00")
	f.Fuzz(func(t *testing.T, listing string) {
		commits, _ := parseLog(listing)
		for _, commit := range commits {
			if !strings.Contains(listing, commit.ID+"\x00"+commit.Message+"\x00") {
				t.Fatalf("%+v is not in %q", commit, listing)
			}
		}
	})
}
