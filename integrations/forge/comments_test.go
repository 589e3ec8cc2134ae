package forge

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/report"
)

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func TestDuplicatesAreFolded(t *testing.T) {
	var one, other page
	blocked := reportOf([]string{"a"}, issueAt("f", "a", 1))
	one.apply(blocked)
	other.apply(blocked)
	for _, comment := range other.comments {
		comment.ID += 2
		one.comments = append(one.comments, comment)
	}
	if one.apply(blocked); one.standings() != "a:open" || !one.comments[2].Resolved || one.apply(blocked) != 0 {
		t.Errorf("got %+v", one.comments)
	}
	if one.apply(reportOf([]string{"a"})); strings.Contains(fmt.Sprint(one.comments), "blocked") {
		t.Errorf("a stale summary stays: %+v", one.comments)
	}
}

func TestManyStyleWarningsShareAThread(t *testing.T) {
	untidy := func(count int) *report.Report {
		r := reportOf([]string{"a"}, issueAt("error", "a", 1))
		r.Rules = append(r.Rules, report.Rule{ID: "import-sort/order", Summary: "Imports are out of order."})
		for i := range count {
			issue := issueAt(fmt.Sprint("w", i), fmt.Sprint("file", count-i), 2)
			issue.Rule, issue.Severity = "import-sort/order", report.Warning
			r.Issues, r.Files = append(r.Issues, issue), append(r.Files, report.File{Path: issue.Path})
		}
		return r
	}
	var p page
	for _, count := range []int{49, 2, 0, 5} {
		if p.apply(untidy(count)); len(p.opened) != 2 || p.comments[1].Resolved != (count == 0) ||
			p.apply(untidy(count)) != 0 {
			t.Fatalf("with %d warnings: %+v", count, p.comments)
		}
		if count > 0 {
			contains(t, p.comments[1].Body, fmt.Sprintf("**warning in %d places:** Imports are out of order", count),
				"`file2:2`")
		}
	}
	if p = (page{}); p.apply(untidy(3)) != 5 {
		t.Errorf("a few warnings were grouped: %+v", p.opened)
	}
}

func TestWordsOfAThread(t *testing.T) {
	flaw, guess := issueAt("0123456789abcdef", "a", 1), issueAt("guess", "a", 2)
	flaw.Rule, flaw.CWE = "security/sql-injection", 89
	guess.Rule, guess.Message = "llm/bug", "a model says: it divides by zero"
	r := reportOf([]string{"a"}, flaw, guess)
	r.Rules = append(r.Rules, report.Rule{ID: flaw.Rule, Explanation: "Use **parameters**."})
	var p page
	p.apply(r)
	contains(t, p.comments[0].Body, "[CWE-89](https://cwe.mitre.org/data/definitions/89.html)",
		"</summary>\n\nUse **parameters**.")
	contains(t, p.comments[1].Body, "from a model:** it divides", "--path a")
	if strings.Contains(p.comments[2].Body, "a model says") {
		t.Errorf("the summary names the model twice:\n%s", p.comments[2].Body)
	}

	r.ForbidsSuppressions, r.Dismissers.Restricted, p = true, true, page{}
	if p.apply(r); strings.Contains(p.comments[0].Body, "vetdiff ignore") {
		t.Errorf("a command without effect is offered:\n%s", p.comments[0].Body)
	}
	contains(t, p.comments[0].Body, "`0123456789abcdef a -- REASON`", "target branch")
}

func TestCaveatsAreCountedAndSummarised(t *testing.T) {
	r := reportOf([]string{"a"})
	r.Summary, r.Skipped = "no issues", []report.Skipped{{Path: "logo.png", Reason: "binary"}}
	var p page
	if p.apply(r) != 0 {
		t.Errorf("a picture got a summary: %+v", p.comments)
	}
	r.Skipped = append(r.Skipped, report.Skipped{Path: "a.py", Reason: "generated", Source: true})
	if p.apply(r) != 1 {
		t.Error("a source file was passed over in silence")
	}
	r.Suppressed = []report.Suppression{{Path: "a"}}
	if got := StatusOf(r).Description; got != "no issues; 1 issue dismissed; 1 source file passed over" {
		t.Errorf("the status says %q", got)
	}
}

// These are as the first release wrote them.
func TestCommentsOfTheFirstRelease(t *testing.T) {
	const text = "**error:** message of f\n\nRule `debug-code/halt`. " +
		"If this is intended: `vetdiff ignore f --reason \"...\"`\n\n"
	marker := func(is, stem string) string {
		return "<!-- vetdiff is=" + is + "&issue=" + stem + "&path=a&rule=debug-code%2Fhalt -->"
	}
	p := page{comments: []Comment{
		{ID: 1, Thread: "t", Body: text + marker("open", "f")},
		{ID: 2, Thread: "t",
			Body: "Dismissed: the request suppresses this issue.\n\n" + text + marker("dismissed", "g")},
		{ID: 3, Body: "### vetdiff: blocked\n\n**Result:** 1 error in 1 file\n\n<!-- vetdiff summary=abc -->"},
	}}
	if state := summaries(p.comments)[0].state; state != Failure {
		t.Errorf("the summary reads as %s", state)
	}
	p.apply(reportOf([]string{"a"}, issueAt("g", "a", 1)))
	if len(p.comments) != 3 || p.standings() != "a:fixed a:open" || !strings.HasPrefix(p.comments[1].Body, text) {
		t.Errorf("got %+v", p.comments)
	}
	contains(t, p.comments[0].Body, foldStart+text+foldEnd)
}

func TestPrintedCommandFollowsItsIssue(t *testing.T) {
	var p page
	p.apply(reportOf([]string{"a", "b"}, issueAt("f", "a", 1), issueAt("f-2", "b", 1)))
	p.apply(reportOf([]string{"a", "b"}, issueAt("f", "b", 1)))
	contains(t, p.comments[1].Body, "vetdiff ignore f --path b --reason")
}
