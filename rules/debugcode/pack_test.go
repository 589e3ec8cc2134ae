package debugcode_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/debugcode"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, debugcode.Pack()) }

func TestALoneMarker(t *testing.T) {
	for path, marker := range map[string]string{
		"a.go": strings.Repeat("=", 7), "a.yml": strings.Repeat("=", 7),
		"a.md": strings.Repeat("<", 7) + " HEAD", "a.css": strings.Repeat(">", 7) + " 3f2a9c1 (a subject)",
	} {
		if got := introduced(t, nil, madeup.Files{path: "package a\n" + marker + "\n"}); !slices.Equal(got,
			[]string{path + ":2 conflict-marker"}) {
			t.Errorf("got %q", got)
		}
	}
}

func TestConflictMarkers(t *testing.T) {
	conflict := func(want string) string {
		return fmt.Sprintf("%s HEAD %s\na\n%s\nb\n%s tuning\n", strings.Repeat("<", 7), want, strings.Repeat("=", 7),
			strings.Repeat(">", 7))
	}
	ruletest.RunFiles(t, debugcode.Pack(), madeup.Files{
		"vendor/yarn.lock": conflict("want: conflict-marker error"),
		"README.md": "Title\n=======\n" + conflict("want: conflict-marker error") + "```\n" +
			conflict("want: conflict-marker note") + "```\n",
		"half.py":             "a = 1\n" + strings.Repeat(">", 7) + " tuning want: conflict-marker error\n",
		"rates.yaml":          "a: 1\n" + strings.Repeat(">", 7) + " tuning want: conflict-marker error\n",
		"title.py":            "\"\"\"\nParcels\n=======\n\"\"\"\n",
		"reply.txt":           strings.Repeat(">", 7) + " quoted seven times\n",
		"tests/test_parse.py": "TEXT = '''\n" + conflict("want: conflict-marker note") + "'''\n",
	})
}

// introduced lists the issues of a change as "PATH:LINE RULE".
func introduced(t *testing.T, base, head madeup.Files) (found []string) {
	repo := madeup.NewRepo(t)
	repo.Commit("base", base)
	repo.Write(head)
	result, err := review.Run(t.Context(), review.Request{
		Repo: repo.Repo, Target: review.Branch{}, Packs: []rule.Pack{debugcode.Pack()},
	})
	if err != nil || len(result.Failures) > 0 {
		t.Fatal(err, result)
	}
	for _, issue := range result.Issues {
		found = append(
			found, fmt.Sprintf("%s:%d %s", issue.Path, issue.Line, strings.TrimPrefix(issue.Rule, "debug-code/")))
	}
	return found
}

func TestWhatOnlyAChangeShows(t *testing.T) {
	const function = "function pay(order) {\n  check(order);\n  send(order);\n}\n"
	replacing := func(comment string) string { return strings.Replace(function, "check(order);", comment, 1) }
	const test = "#[test]\nfn pays() {}\n"
	for _, c := range []struct{ path, base, head, want string }{
		{"a.js", function, replacing("// ... existing code ..."), "2 placeholder"},
		{"a.js", function, replacing("/* rest of the function remains the same */"), "2 placeholder"},
		{"a.js", function, "// … (previous code unchanged)\nfunction more() {}\n", "1 placeholder"},
		{"a.js", function, replacing("// ... existing code ...\n  check(order);"), ""},
		{"a.js", function, replacing("// the existing order is checked by the caller"), ""},
		{"a.js", function, replacing("// other methods"), ""},
		{"package.json", "{}", "{\n// why\n}", "2 broken-file"},
		{"tsconfig.json", "{}", "{\n// why\n\"a\": 1,\n}", ""},
		{"tsconfig.json", "// why\n{}", "// why\n{\"a\": 1\n\"b\": 2}", "3 broken-file"},
		{"a.json", "{", "{,", ""},
		{"a.yml", "a: 1\n", "a: 1\n---\nb: !Ref c\n", ""},
		{"a.YAML", "a: 1\n", "a: 1\nb: c: d\n", "2 broken-file"},
		{"a.yml", "a: 1\n", "{{- if .b }}\na: 1\n{{- end }}\n", ""},
		{"a.toml", "a = 1\n", "a = 1\nb = \n", "2 broken-file"},
		{"testdata/a.toml", "a = 1\n", "a = \n", ""},
		{"test_a.py", "", "@pytest.mark.skip\ndef test_a(): ...\n", "1 skipped-test"},
		{"test_a.py", "", "@pytest.mark.skip(reason='flaky')\ndef test_a(): ...\n", ""},
		{"test_a.py", "", "def test_a():\n    if slow:\n        pytest.skip()\n", ""},
		{"a_test.go", "", "package a\nfunc TestA(t *T) {\n\tt.Skip()\n}\n", "3 skipped-test"},
		{"ATest.java", "", "class ATest {\n@Disabled\n@Test void a() {}\n}\n", "2 skipped-test"},
		{"ATest.cs", "", "class ATest {\n[Fact(Skip = \"\")]\nvoid A() {}\n}\n", "2 skipped-test"},
		{"a_spec.rb", "", "it 'pays' do\n  skip\nend\n", "2 skipped-test"},
		{"a.rs", test, "#[ignore]\n" + test, "1 skipped-test"},
		{"a.rs", "", "#[ignore]\n" + test, ""},
	} {
		got := introduced(t, madeup.Files{c.path: c.base}, madeup.Files{c.path: c.head})
		if strings.TrimPrefix(strings.Join(got, ", "), c.path+":") != c.want {
			t.Errorf("%s, changed to %q: got %q, want %q", c.path, c.head, got, c.want)
		}
	}
}

func TestStrayAndLargeFiles(t *testing.T) {
	database, large := "SQLite format 3"+strings.Repeat("\x00", 500), strings.Repeat("\x00", 11<<20)
	core := "\x7fELF" + strings.Repeat("\x00", 12) + "\x04" + large
	got := introduced(t, madeup.Files{"old.db": database, "old.bin": large,
		".gitattributes": "*.psd filter=lfs -text\n"}, madeup.Files{
		"old.db": database + "\x01", "old.bin": large + "\x01", "art.psd": large, "tests/a.db": database,
		"program":   core[:16] + large[:500],
		"a.py.orig": "a\n", ".a.py.swp": "b0VIM" + large[:500], "app.data": database, "core": core,
		"rows.csv": strings.Repeat("a,b\n", 3<<20),
	})
	slices.Sort(got)
	want := []string{
		".a.py.swp:1 stray-file", "a.py.orig:1 stray-file", "app.data:1 stray-file", "core:1 large-file",
		"core:1 stray-file", "rows.csv:1 large-file",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDeletingWhatMayBeOutputIsNotSafe(t *testing.T) {
	issues := ruletest.Scan(t, debugcode.Pack(), madeup.Files{
		"a.php": "<?php\nvar_dump($a);\nvar_export($a);\nprint_r($a);\n",
	})
	var safe []bool
	for _, issue := range issues {
		safe = append(safe, issue.Fix.Safe)
	}
	if !slices.Equal(safe, []bool{true, false, false}) {
		t.Errorf("got safe fixes %v, want only var_dump's", safe)
	}
}

func TestFixedPythonParsesKeepsItsWorkAndSettles(t *testing.T) {
	statements := []string{
		"breakpoint()", "pdb.set_trace()", "import ipdb; ipdb.set_trace()", "work()", "x = 1; breakpoint()",
		"breakpoint(); work()",
	}
	random := rand.New(rand.NewPCG(1, 2))
	files := madeup.Files{}
	for i := range 150 {
		text := "import pdb\n\n\ndef run(ready):\n"
		for range 1 + random.IntN(3) {
			text += "    if ready:\n"
			for range 1 + random.IntN(3) {
				text += "        " + statements[random.IntN(len(statements))] + "\n"
			}
		}
		files[fmt.Sprintf("unit%d.py", i)] = text
	}
	fixed := ruletest.Fix(t, debugcode.Pack(), files)
	for path, text := range fixed {
		code, err := syntax.Parse(t.Context(), syntax.Python, []byte(text))
		kept := strings.Count(text, "work()") == strings.Count(files[path], "work()") &&
			strings.Count(text, "x = 1") == strings.Count(files[path], "x = 1")
		if err != nil || code.HasErrors || !kept || strings.Contains(text, ":\n    if ready:\n    if") ||
			strings.HasSuffix(text, ":\n") {
			t.Errorf("fixing\n%s\ngave\n%s", files[path], text)
		}
	}
	if left := ruletest.Scan(t, debugcode.Pack(), fixed); len(left) > 0 {
		t.Errorf("a second fix is needed in\n%s", fixed[left[0].Path])
	}
}
