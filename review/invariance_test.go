package review_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// randomChange returns modules before and after functions were added to them, removed and moved between them.
func randomChange(seed uint64) (base, head files) {
	random := rand.New(rand.NewPCG(seed, 0))
	statements := []string{
		"breakpoint()", "print(name)", "os.system('ls ' + name)", "os.system(request.args['c'])", "name += '!'",
		"key = '" + madeup.GitHubToken(seed) + "'",
	}
	const modules, functions = 5, 24
	base, head = files{}, files{}
	for i := range functions {
		function := fmt.Sprintf("\ndef step%d(name):\n", i)
		for range 2 {
			function += "    " + statements[random.IntN(len(statements))] + "\n"
		}
		home := random.IntN(modules)
		sides := []files{base, head}
		if i%4 == 0 {
			sides = sides[1:]
		}
		for _, side := range sides {
			if random.IntN(4) == 0 {
				home = random.IntN(modules + 3) // Past the last module, this side lacks the function.
			}
			if path := fmt.Sprintf("shop/m%d.py", home); home < modules {
				side[path] = cmp.Or(side[path], "import os\n\nfrom flask import request\n") + function
			}
		}
	}
	return base, head
}

func wantSameIssues(t *testing.T, what string, got, want []report.Issue) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b report.Issue) bool { return reflect.DeepEqual(a, b) }) {
		t.Errorf("%s changed the issues\nfrom %+v\nto   %+v", what, want, got)
	}
}

func TestOneAnswer(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			base, head := randomChange(seed)
			repo := branchOf(t, base)
			repo.Write(head)
			repo.Git("add", "-A")
			request := requestFor(repo, review.Branch{})
			want := mustRun(t, request).Issues
			if len(want) == 0 {
				t.Fatal("the change introduces nothing")
			}
			wantSameIssues(t, "staging", mustRun(t, requestFor(repo, review.Staged{})).Issues, want)

			cores := runtime.GOMAXPROCS(1)
			onOneCore := mustRun(t, request).Issues
			runtime.GOMAXPROCS(cores)
			wantSameIssues(t, "one core", onOneCore, want)

			strict := request
			strict.FailOn = report.Note
			wantSameIssues(t, "the threshold", mustRun(t, strict).Issues, want)

			for _, target := range []review.Target{review.Branch{}, review.Files{}} {
				checkEachPathAlone(t, requestFor(repo, target), slices.Sorted(maps.Keys(head)))
			}

			padding := files{}
			for i := range 250 {
				padding[fmt.Sprintf("padding/p%d.py", i)] = strings.Repeat(fmt.Sprintf("# Filler %d.\n", i), 800)
			}
			repo.Write(padding)
			wantSameIssues(t, "padding", mustRun(t, request).Issues, want)
		})
	}
}

// checkEachPathAlone compares stems, since a suffix only tells apart the files of one report.
func checkEachPathAlone(t *testing.T, request review.Request, paths []string) {
	t.Helper()
	issues := func() []report.Issue {
		found := mustRun(t, request).Issues
		for i := range found {
			found[i].Fingerprint = report.Stem(found[i].Fingerprint)
		}
		return found
	}
	together := issues()
	var oneByOne []report.Issue
	for _, path := range paths {
		request.Paths = []string{path}
		oneByOne = append(oneByOne, issues()...)
	}
	wantSameIssues(t, "asking for one path", oneByOne, together)
}

func TestAnEditedRenameIsFoundInALargeChangeToo(t *testing.T) {
	code := "import sys\nimport os\n" + strings.Repeat("total = total + 1\n", 20)
	head := files{"a.py": deleted, "b.py": code + "x = 1\n"}
	for i := range 40 {
		head[fmt.Sprint("padding", i)] = fmt.Sprint(i)
	}
	wantPlaces(t, mustRun(t, requestFor(branchOf(t, files{"a.py": code}, head), review.Branch{Head: "work"})))
}
