package infra

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/security"
)

func pack() rule.Pack { return Pack(security.Pack()) }

func TestFixtures(t *testing.T) { ruletest.Run(t, pack()) }

func TestEachRowOfTheTableFires(t *testing.T) {
	files := madeup.Files{}
	for i, row := range dangerousValues {
		kind := strings.ReplaceAll(strings.Fields(row.resources)[0], "*", "x")
		header := fmt.Sprintf("resource %q \"a\" {\n", kind)
		if kind == "module" {
			header = "module \"a\" {\nsource = \"terraform-aws-modules/eks/aws\"\n"
		}
		for j, attribute := range strings.Fields(row.attributes) {
			keys := strings.Split(strings.ReplaceAll(attribute, "*", "x"), ".")
			files[fmt.Sprintf("r%d/a%d.tf", i, j)] = fmt.Sprintf("%s%s = %q # want: %s\n%s", header,
				strings.Join(keys, " {\n"), strings.Fields(row.values)[0], row.name, strings.Repeat("}\n", len(keys)))
		}
	}
	for i, row := range switches {
		files[fmt.Sprintf("s%d/Dockerfile", i)] = fmt.Sprintf("FROM a\nRUN %s %q # want: %s\n",
			strings.Fields(row.programs)[0], row.phrases[0], row.name)
	}
	ruletest.RunFiles(t, pack(), files)
}

func TestWhatCannotBeReadIsListed(t *testing.T) {
	bomb := "locals {\n  a0 = [1]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("  a%d = [local.a%d, local.a%[2]d]\n", i+1, i)
	}
	repo := madeup.NewRepo(t)
	repo.Write(madeup.Files{
		"bomb/main.tf":   bomb + "}\nresource \"a\" \"b\" { c = local.a40 }\n",
		"broken/main.tf": "resource \"a\" \"b\" {\n  c = \n",
		"deep/main.tf":   "resource \"a\" \"b\" { c = " + strings.Repeat("[", 1_000_000),
		"jinja/main.tf":  "resource {{ kind }} {\n",
	})
	result, err := review.Run(t.Context(), review.Request{Repo: repo.Repo, Target: review.Files{},
		Packs: []rule.Pack{pack()}})
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, gap := range result.Gaps {
		paths = append(paths, path.Dir(gap.Path))
	}
	if !slices.Equal(paths, []string{"bomb", "broken", "deep"}) || result.ExitCode() != report.ExitClean {
		t.Errorf("got %+v and %+v", result.Gaps, result.Failures)
	}
}

func FuzzFindingsLieInTheFile(f *testing.F) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			f.Add(file.Name, string(file.Data))
		}
	}
	shell := newShellRules(security.Pack())
	f.Fuzz(func(t *testing.T, name, text string) {
		tree := &loneFile{file: source.NewFile(name, []byte(text))}
		s := &subject{Context: t.Context(), shell: shell, tree: tree, base: tree, oldPath: name}
		_ = s.inspect(name)
		for _, found := range s.found {
			if found.Start < 0 || found.Start > found.End || found.End > len(text) {
				t.Fatalf("%s has the span %v", found.name, found.Span)
			}
		}
	})
}

func TestASecretOfAnUnreadFileIsMaskedAllTheSame(t *testing.T) {
	password := madeup.GitHubToken(1)[4:24]
	repo := madeup.NewRepo(t)
	repo.Write(madeup.Files{
		".env":       "DB_PASSWORD=" + password + "\n",
		"Dockerfile": "FROM a\nRUN chmod 777 /app && login " + password + "\n",
	})
	result, err := review.Run(t.Context(), review.Request{
		Repo: repo.Repo, Target: review.Files{}, Packs: []rule.Pack{pack(), secretscan.Pack()},
		Rules: []string{"infra"},
	})
	if err != nil || len(result.Issues) != 1 || strings.Contains(result.Issues[0].Excerpt, password) {
		t.Fatal(err, result.Issues)
	}
}
