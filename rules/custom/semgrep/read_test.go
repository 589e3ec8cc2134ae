package semgrep_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/custom/semgrep"
)

const head = "rules:\n- id: odd\n  languages: [python]\n  severity: ERROR\n  message: m\n"

// aliasBomb stands for nine to the power of levels patterns.
func aliasBomb(levels int) string {
	text := "  pattern-either:\n  - &a0 {pattern: f($X)}\n"
	for level := range levels {
		text += fmt.Sprintf("  - &a%d {pattern-either: [%s]}\n", level+1,
			strings.Repeat(fmt.Sprintf("*a%d,", level), 9))
	}
	return text
}

var refusals = map[string]string{
	"  patterns:\n  - pattern: f()\n  - metavariable-pattern: " +
		"{}\n": `r.yml:8: rule "odd": "metavariable-pattern" needs`,
	"  mode: join\n":  `r.yml:6: rule "odd": "mode: join" is not supported`,
	"  mode: taint\n": `needs "pattern-sources"`,
	"  pattern: f()\n  options: {ac_matching: false}\n": `the option "ac_matching" is not supported`,
	"  pattern: f(\n":                                     `r.yml:6: rule "odd": the pattern is not python`,
	"  pattern-regex: a(b\n":                              "missing closing",
	"  patterns:\n  - pattern-not: f()\n":                 "needs something to match",
	"  pattern: f()\n  pattern-regex: g\n":                "needs just one of",
	"  pattern: *gone\n":                                  "no anchor",
	"  pattern-either: &a [{pattern-either: *a}]\n":       "no anchor",
	"  pattern: f(" + strings.Repeat("a, ", 5000) + ")\n": "limit of 10000 bytes",
	aliasBomb(4):  "limit of 2000",
	aliasBomb(12): "aliases expand past the limit",
}

func TestRefusals(t *testing.T) {
	for body, want := range refusals {
		if rules, err := semgrep.Read(t.Context(), "r.yml", []byte(head+body)); len(rules) > 0 || err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %d rules and %v; want %s", body, len(rules), err, want)
		}
	}
}

func TestARuleIsTriggeredByItsWords(t *testing.T) {
	rules, err := semgrep.Read(t.Context(), "r.yml",
		[]byte(head+"  pattern-either:\n  - pattern: $A.fetch_all(...)\n  - pattern-regex: legacy_\\w+\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(new(semgrep.Set).ForEngine(rules[0]).Triggers, " "); got != "fetch_all legacy_" {
		t.Errorf("got the triggers %q", got)
	}
}

func TestTooManyMatchesAreAnError(t *testing.T) {
	rules, err := semgrep.Read(t.Context(), "r.yml", []byte(head+"  pattern-regex: a\n"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := rules[0].Find(t.Context(), source.NewFile("a.py", []byte(strings.Repeat("a", 100_000)))); err == nil ||
		!strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

// FuzzRead checks that any rule file is either refused or can be run.
func FuzzRead(f *testing.F) {
	f.Add(head + "  patterns:\n  - pattern: f($X, ...)\n  - pattern-inside: {pattern-regex: (?P<Y>.+)}\n  - " +
		"focus-metavariable: $X\n  fix: g($X)\n  metadata: {cwe: [CWE-1]}\n")
	for body := range refusals {
		f.Add(head + body[:min(len(body), 300)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, _ := semgrep.Read(t.Context(), "r.yml", []byte(text))
		for _, each := range rules {
			new(semgrep.Set).ForEngine(each)
			file := source.NewFile("a.py", []byte("def g(a):\n    return f(a, 1)\n"))
			findings, _ := each.Find(t.Context(), file)
			for _, found := range findings {
				if found.Start > found.End || found.End > len(file.Text) {
					t.Errorf("a match lies outside the text: %+v", found)
				}
			}
		}
	})
}
