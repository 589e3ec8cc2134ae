package review_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule"
)

func TestTheKeptIndexOfNamesChangesNothing(t *testing.T) {
	project := files{"defines": "def  needle():", "uses": "a = needle()"}
	for i := range 30 {
		project[fmt.Sprint("hay", i)] = fmt.Sprint("def straw", i)
	}
	repo := branchOf(t, project, files{"other": "hay"})
	cache := t.TempDir()
	search := func(state, want string) {
		t.Helper()
		repo.Write(files{"staged": state})
		repo.Git("add", ".")
		request, got := requestFor(repo, review.Staged{}), ""
		request.NamesDir, request.Packs = cache, changePackOf(func(pass *rule.ChangePass) error {
			paths := pass.Head.Paths()
			got = fmt.Sprint(pass.Head.Mentioning("needle", paths), pass.Head.Mentioning("def needle", paths))
			return nil
		})
		if wantPlaces(t, mustRun(t, request)); got != want {
			t.Errorf("with the cache %s: got %s, want %s", state, got, want)
		}
	}
	search("cold", "[defines uses] [defines]")
	kept, _ := filepath.Glob(filepath.Join(cache, "*"))
	if len(kept) != 1 {
		t.Fatalf("the cache holds %q", kept)
	}
	content, _ := os.ReadFile(kept[0])
	if strings.Contains(string(content), "needle") {
		t.Error("the cache holds a file's text")
	}
	search("warm", "[defines uses] [defines]")
	repo.Write(files{"uses": "def needle():"})
	search("stale", "[defines uses] [defines uses]")
	for state, damaged := range map[string][]byte{
		"cut short": content[:len(content)/2], "empty": nil,
		"zeroed": append(append(content[:100:100], make([]byte, len(content)-104)...), content[len(content)-4:]...),
	} {
		if err := os.WriteFile(kept[0], damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		search(state, "[defines uses] [defines uses]")
	}
	cache = filepath.Join(kept[0], "below a file")
	search("unusable", "[defines uses] [defines uses]")
	cache = filepath.Join(repo.Dir, "cache")
	search("in the checkout", "[defines uses] [defines uses]")
	if _, err := os.Stat(cache); err == nil {
		t.Error("an index was kept in the checkout, where a change could replace it")
	}
}
