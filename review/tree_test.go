package review_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

func changePackOf(check func(*rule.ChangePass) error) []rule.Pack {
	whole := &rule.Rule{ID: "probe/whole", Severity: report.Warning, CheckChange: check}
	return []rule.Pack{{Name: "probe", Open: rule.Fixed(whole)}}
}

// usesOfRetired reports each "use NAME" in any file, for the names that the file "retired" lists.
func usesOfRetired(pass *rule.ChangePass) error {
	look := func(tree source.Tree, report func(rule.Finding)) {
		for name := range strings.FieldsSeq(string(tree.File("retired").Text)) {
			for _, path := range tree.Mentioning(name, tree.Paths()) {
				tree.Borrow(path, func(file *source.File) {
					if at := strings.Index(string(file.Text), "use "+name); at >= 0 && pass.Applies(file) {
						report(rule.Finding{File: file, Span: source.Span{Start: at, End: at + len("use "+name)}})
					}
				})
			}
		}
	}
	if look(pass.Head, pass.Report); pass.Base != nil {
		look(pass.Base, pass.ReportOld)
	}
	return nil
}

func TestARuleForTheWholeChangeReachesUnchangedFiles(t *testing.T) {
	repo := branchOf(t,
		files{"retired": "fax", "a.txt": "use fax", "b.txt": "\nuse telex", "node_modules/c.txt": "use telex"},
		files{"retired": "fax telex"})
	for target, want := range map[review.Target][]string{
		review.Branch{}:  {"probe b.txt:2"},
		review.Files{}:   {"probe a.txt:1", "probe b.txt:2"},
		review.History{}: nil,
	} {
		request := requestFor(repo, target)
		request.Packs = append(request.Packs, changePackOf(usesOfRetired)...)
		wantPlaces(t, mustRun(t, request), want...)
	}
}

func TestABrokenRuleForTheWholeChangeIsNoPass(t *testing.T) {
	request := requestFor(branchOf(t, files{"gone": "x"}, files{"gone": deleted}), review.Branch{})
	request.Packs = changePackOf(func(pass *rule.ChangePass) error { panic(fmt.Sprint(pass.Files)) })
	wantIncomplete(t, mustRun(t, request), "", "crashed: [{ gone}]")
	request.Packs = changePackOf(func(pass *rule.ChangePass) error {
		pass.Fail("gone", errors.New("gave up"))
		return nil
	})
	wantIncomplete(t, mustRun(t, request), "gone", "gave up")
}

func TestEachTargetSearchesItsOwnVersionOfTheFiles(t *testing.T) {
	repo := branchOf(t, files{
		".gitignore": "ignored\n", "lib/same": "needle", "lib/other case": "NEEDLE", "unwatched": "needle",
		"wide": savings["UTF-16BE"]("a needle"), "edited": "needle", "staged": "hay",
	}, files{"committed": "needle"})
	repo.Git("update-index", "--assume-unchanged", "unwatched")
	repo.Write(files{"staged": "needle"})
	repo.Git("add", "staged")
	repo.Write(files{
		"staged": "straw", "edited": "hay", "untracked": "needle", "ignored": "needle", "unwatched": "hay",
	})
	repo.Dir += "/lib"
	for target, want := range map[review.Target]string{
		review.Branch{Head: "work"}: "committed edited lib/same unwatched wide",
		review.Staged{}:             "committed edited lib/same staged unwatched wide",
		review.Branch{}:             "committed lib/same untracked unwatched wide",
		review.Files{}:              "committed lib/same untracked wide",
	} {
		request, ran := requestFor(repo, target), false
		request.Packs = changePackOf(func(pass *rule.ChangePass) error {
			if got := strings.Join(pass.Head.Mentioning("needle", pass.Head.Paths()), " "); got != want {
				t.Errorf("%#v found %q, want %q", target, got, want)
			}
			if paths := pass.Head.Paths(); !slices.IsSorted(paths) || !slices.Contains(paths, "lib/other case") {
				t.Errorf("%#v has the paths %q", target, paths)
			}
			if pass.Base != nil && pass.Base.File("lib/same") != pass.Head.File("lib/same") {
				t.Errorf("%#v reads an unchanged file twice", target)
			}
			ran = true
			return nil
		})
		if wantPlaces(t, mustRun(t, request)); !ran {
			t.Errorf("%#v ran no rule", target)
		}
	}
}
