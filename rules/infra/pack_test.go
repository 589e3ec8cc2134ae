package infra

import (
	"fmt"
	"path/filepath"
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

func TestEachExampleIsReportedByItsRuleAlone(t *testing.T) {
	for _, each := range allChecks() {
		issues := ruletest.Scan(t, pack(), madeup.Files{each.example.path: each.example.text + "\n"})
		if len(issues) != 1 || issues[0].Rule != "infra/"+each.name || issues[0].Severity == report.Note {
			t.Errorf("%s: got %+v", each.name, issues)
		}
	}
}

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

func TestALimitFailsTheReviewAndASyntaxErrorIsListed(t *testing.T) {
	bomb := "locals {\n  a0 = [1]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("  a%d = [local.a%d, local.a%[2]d]\n", i+1, i)
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	const resource, pod = "resource \"a\" \"b\" { c = %s }\n", "apiVersion: v1\nkind: Pod\nvolumes: %s\n"
	const fails, listed, quiet = "fails", "listed", "quiet"
	for name, c := range map[string]struct{ text, want string }{
		"bomb.tf":                 {bomb + "}\n" + fmt.Sprintf(resource, "local.a40"), fails},
		"deep.tf":                 {fmt.Sprintf(resource, nested(30_000)), fails},
		"terraform.tfvars":        {"a = " + nested(30_000), fails},
		"deep.yaml":               {fmt.Sprintf(pod, nested(200)), fails},
		"deeper.yaml":             {fmt.Sprintf(pod, nested(20_000)), fails},
		"chart/deep.yaml":         {"a: {{ .A }}: b\n---\n" + fmt.Sprintf(pod, nested(200)), fails},
		".github/workflows/a.yml": {"on: " + nested(200), fails},
		".claude/settings.json":   {nested(200), fails},
		"examples/deep.yaml":      {fmt.Sprintf(pod, nested(200)), listed},
		"broken.tf":               {fmt.Sprintf(resource, ""), listed},
		"broken.yaml":             {fmt.Sprintf(pod, "["), listed},
		"jinja.tf":                {"resource {{ kind }} {\n", quiet},
		"vendor/lib/deep.tf":      {fmt.Sprintf(resource, nested(30_000)), quiet},
	} {
		repo := madeup.NewRepo(t)
		repo.Write(madeup.Files{name: c.text})
		result, err := review.Run(t.Context(), review.Request{
			Repo: repo.Repo, Target: review.Files{}, Packs: []rule.Pack{pack()},
		})
		if err != nil {
			t.Fatal(err)
		}
		got := quiet
		if result.ExitCode() != report.ExitClean && strings.Contains(fmt.Sprint(result.Failures), "the limit of") {
			got = fails
		} else if len(result.Gaps) == 1 && result.Gaps[0].Path == name {
			got = listed
		}
		if got != c.want {
			t.Errorf("%s %s, with %+v and %+v; want %s", name, got, result.Gaps, result.Failures, c.want)
		}
	}
}

func TestAnUnchangedFilePastALimitIsOnlyListed(t *testing.T) {
	repo := madeup.NewRepo(t)
	repo.Commit("base", madeup.Files{"main.tf": "resource \"a\" \"b\" { c = " + strings.Repeat("[", 30_000)})
	repo.Write(madeup.Files{"variables.tf": "variable \"a\" {}\n"})
	result, err := review.Run(t.Context(), review.Request{
		Repo: repo.Repo, Target: review.Branch{Base: "main"}, Packs: []rule.Pack{pack()},
	})
	if err != nil || len(result.Gaps) != 1 || result.ExitCode() != report.ExitClean {
		t.Fatalf("got %+v, %v", result, err)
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
		tree := source.Alone(source.NewFile(name, []byte(text)))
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
