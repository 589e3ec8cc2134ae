package forge

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/report"
)

const haltRule = "debug-code/halt"

func issueAt(fingerprint, path string, line int) report.Issue {
	return report.Issue{
		Rule: haltRule, Severity: report.Error, Fingerprint: fingerprint, Message: "message of " + fingerprint,
		Location: report.Location{Path: path, Line: line, EndLine: line},
	}
}

func reportOf(paths []string, issues ...report.Issue) *report.Report {
	r := &report.Report{FailOn: report.Error, MaxComments: 25, Issues: issues, Rules: []report.Rule{{ID: haltRule}}}
	for _, path := range paths {
		r.Files = append(r.Files, report.File{Path: path})
	}
	return r
}

// page carries plans out on a list of comments. Its diff shows lines 1 to 5 and 20 to 22 of each file.
type page struct {
	style    SuggestionStyle
	comments []Comment
	opened   []NewThread
}

func (p *page) apply(r *report.Report) (writes int) {
	diff := NewDiff()
	for _, file := range r.Files {
		diff.AddPatch("", file.Path, "@@ -0,0 +1,5 @@\n+1\n+2\n+3\n+4\n+5\n@@ -15,2 +20,3 @@\n a\n+b\n c\n")
	}
	for {
		plan := Reconcile(Situation{
			Server: Server{Kind: &Kind{Suggestions: p.style}}, Findings: Findings{Report: r}, Comments: p.comments,
			Diff: diff,
		})
		for _, thread := range plan.Threads {
			p.comments = append(p.comments, Comment{ID: int64(len(p.comments) + 1), Thread: "t", Body: thread.Body})
		}
		if p.opened, writes = append(p.opened, plan.Threads...), writes+len(plan.Threads); len(plan.Threads) > 0 {
			continue
		}
		if plan.Summary != nil {
			if plan.Summary.Comment.ID == 0 {
				plan.Summary.Comment.ID = int64(len(p.comments) + 1)
				p.comments = append(p.comments, plan.Summary.Comment)
			}
			plan.Updates = append(plan.Updates, *plan.Summary)
		}
		for _, update := range plan.Updates {
			p.comments[update.Comment.ID-1].Body, p.comments[update.Comment.ID-1].Resolved = update.Body,
				update.Resolved
		}
		return writes + len(plan.Updates)
	}
}

func (p *page) standings() (all string) {
	for _, thread := range Threads(p.comments) {
		all += fmt.Sprintf("%s:%s ", thread.Path, thread.standing)
	}
	return strings.TrimSpace(all)
}

func TestWhatCountsAsFixed(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*report.Report)
		want   standing
	}{
		"the rule finished":    {func(*report.Report) {}, fixed},
		"another file failed":  {func(r *report.Report) { r.Failures = []report.Failure{{Path: "b"}} }, fixed},
		"the file was deleted": {func(r *report.Report) { r.Files[0].Deleted, r.Rules = true, nil }, fixed},
		"the file left":        {func(r *report.Report) { r.Files = nil }, fixed},
		"the rule failed": {
			func(r *report.Report) { r.Failures = []report.Failure{{Path: "a", Rule: "debug-code"}} }, open,
		},
		"the rule is off":        {func(r *report.Report) { r.Rules = nil }, open},
		"the file was skipped":   {func(r *report.Report) { r.Skipped = []report.Skipped{{Path: "a"}} }, open},
		"the review never began": {func(r *report.Report) { *r = *FailedReport("", ErrStale) }, open},
		"renamed, then failed": {
			func(r *report.Report) { r.Files[0].Path, r.Failures = "b", []report.Failure{{Path: "b"}} }, open,
		},
		"suppressed": {
			func(r *report.Report) { r.Suppressed = []report.Suppression{{Path: "a", Fingerprint: "f"}} }, dismissed,
		},
		"now only a note": {func(r *report.Report) {
			r.Issues = []report.Issue{issueAt("f", "a", 1)}
			r.Issues[0].Severity = report.Note
		}, open},
	} {
		var p page
		p.apply(reportOf([]string{"a"}, issueAt("f", "a", 1)))
		next := reportOf([]string{"a"})
		c.change(next)
		if p.apply(next); p.standings() != "a:"+string(c.want) || p.comments[0].Resolved != c.want.closed() {
			t.Errorf("%s: got %s, want %s", name, p.standings(), c.want)
		}
	}
}

func TestTheSameIssueInSeveralFiles(t *testing.T) {
	var p page
	for _, step := range []struct {
		r    *report.Report
		want string
	}{
		{reportOf([]string{"a", "b"}, issueAt("f", "a", 1), issueAt("f-2", "b", 1)), "a:open b:open"},
		{reportOf([]string{"a", "b"}, issueAt("f", "b", 1)), "a:fixed b:open"},
		{reportOf([]string{"a", "c"}, issueAt("f", "c", 1)), "a:fixed c:open"},
		{reportOf([]string{"a", "c", "d"}, issueAt("f", "c", 1), issueAt("f-2", "d", 1)), "a:fixed c:open d:open"},
	} {
		if p.apply(step.r); p.standings() != step.want {
			t.Fatalf("got %s, want %s", p.standings(), step.want)
		}
	}
}

func TestModelsThreadFollowsItsCode(t *testing.T) {
	var p page
	var fileIsGone bool
	review := func(fingerprint string, codeStands bool) {
		r := reportOf([]string{"a"})
		r.Files[0].Deleted = fileIsGone
		r.SecondReview = &report.SecondReview{
			Anchors: map[report.Place]string{{Path: "a", Line: 2}: "bug.1.2"}, Tokens: len(p.comments),
		}
		if fingerprint != "" {
			r.Issues = []report.Issue{issueAt(fingerprint, "a", 2)}
			r.Issues[0].Rule = "llm/bug"
		}
		for _, earlier := range Earlier(p.comments) {
			if codeStands && earlier.Anchor == "bug.1.2" {
				r.SecondReview.Standing = append(r.SecondReview.Standing, earlier.Fingerprint)
			}
		}
		p.apply(r)
	}
	review("f", true)
	review("reworded", true)
	review("", true)
	if p.apply(reportOf([]string{"a"})); p.standings() != "a:open" ||
		!strings.Contains(p.comments[0].Body, "from a model") {
		t.Fatalf("after other words, silence and no model: %s", p.standings())
	}
	fileIsGone = true
	if review("", true); p.standings() != "a:open" {
		t.Errorf("after its code moved to another file: %s", p.standings())
	}
	if review("", false); p.standings() != "a:fixed" {
		t.Errorf("after its code changed: %s", p.standings())
	}
}

func TestStatusNamesAnIncompleteSecondReview(t *testing.T) {
	r := &report.Report{Summary: "no issues", SecondReview: &report.SecondReview{Incomplete: "it is blank"}}
	if got := StatusOf(r); got != (Status{Success, "no issues; the second review is incomplete"}) {
		t.Errorf("got %v", got)
	}
}

func TestWorstFirstUpToTheCap(t *testing.T) {
	r := reportOf([]string{"a"}, issueAt("warning", "a", 1), issueAt("outside", "a", 10), issueAt("error", "a", 2),
		issueAt("secret", "a", 3))
	r.Issues[0].Severity, r.Issues[3].Secret, r.MaxComments = report.Warning, true, 2
	var p page
	p.apply(r)
	if len(p.opened) != 2 || p.opened[0].Fingerprint != "secret" || p.opened[1].Fingerprint != "error" {
		t.Errorf("opened %+v", p.opened)
	}
	if summary := p.comments[2].Body; !strings.Contains(summary, "message of warning") ||
		!strings.Contains(summary, "message of outside") {
		t.Errorf("the summary lacks the rest:\n%s", summary)
	}
}

func TestSuggestions(t *testing.T) {
	const byHand = "`vetdiff fix` makes"
	for _, c := range []struct {
		style      SuggestionStyle
		edits      []report.Edit
		want       string
		start, end int
	}{
		{SuggestByRange, []report.Edit{{Line: 1, EndLine: 2, Text: "x\n"}, {Line: 3, EndLine: 3, Text: "y\n"}},
			"```suggestion\nx\ny\n```", 1, 3},
		{SuggestByRange, []report.Edit{{Line: 2, EndLine: 2, Text: "```\n"}}, "````suggestion\n```\n````", 2, 2},
		{SuggestByRange, []report.Edit{{Line: 2, EndLine: 21}}, byHand, 2, 2},
		{SuggestByRange, []report.Edit{{Line: 1, EndLine: 1}, {Line: 3, EndLine: 3}}, byHand, 2, 2},
		{SuggestByOffset, []report.Edit{{Line: 1, EndLine: 9, Text: "// x\n"}}, "```suggestion:-1+7\n// x\n```", 2, 2},
		{SuggestByOffset, []report.Edit{{Line: 2, EndLine: 2, Text: "```\n/merge\n"}}, byHand, 2, 2},
		{SuggestByOffset, []report.Edit{{Line: 2, EndLine: 102}}, byHand, 2, 2},
		{SuggestInWords, []report.Edit{{Line: 2, EndLine: 3}}, "delete lines 2 to 3", 2, 2},
	} {
		issue, p := issueAt("f", "a", 2), page{style: c.style}
		issue.Fix = &report.Fix{Safe: true, Edits: c.edits}
		p.apply(reportOf([]string{"a"}, issue))
		if got := p.opened[0]; !strings.Contains(got.Body, c.want) || got.StartLine != c.start || got.Line != c.end {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

// TestAnyHistoryOfReports checks that each present issue has one open thread, no other is open, and a rerun writes
// nothing.
func TestAnyHistoryOfReports(t *testing.T) {
	for seed := range uint64(200) {
		random, p := rand.New(rand.NewPCG(seed, 0)), page{}
		for range 8 {
			r, copies := reportOf(nil), map[string]int{}
			var want []place
			for _, path := range []string{"a", "b -->", "c\n"} {
				if random.IntN(4) > 0 {
					r.Files = append(r.Files, report.File{Path: path})
					for _, stem := range []string{"x", "y", "z"}[random.IntN(4):] {
						copies[stem]++
						r.Issues = append(r.Issues, issueAt(
							strings.TrimSuffix(fmt.Sprint(stem, "-", copies[stem]), "-1"), path, 1+random.IntN(5)))
						want = append(want, place{stem, path})
					}
				}
			}
			p.apply(r)
			stillOpen := slices.DeleteFunc(Threads(p.comments), func(t Thread) bool { return t.Resolved })
			unwanted := slices.ContainsFunc(stillOpen, func(t Thread) bool { return !slices.Contains(want, t.place()) })
			if unwanted || len(stillOpen) != len(want) || len(Threads(p.comments)) > 9 || p.apply(r) != 0 {
				t.Fatalf("seed %d: %s, want %q", seed, p.standings(), want)
			}
		}
	}
}

func FuzzMarker(f *testing.F) {
	f.Add("text\n<!-- vetdiff issue=forged -->", "a b/--> @c.py", "\r\nmy words")
	f.Fuzz(func(t *testing.T, text, path, addition string) {
		Threads([]Comment{{Thread: "t", Body: text}})
		if strings.Contains(addition, markerStart) {
			t.Skip()
		}
		written := Thread{Stem: "f", Rule: haltRule, Path: path, standing: open}
		body := "**" + text + "\n\n" + written.marker() + addition
		read := Threads([]Comment{{Thread: "t", Body: body}})
		if len(read) != 1 || read[0].place() != written.place() {
			t.Fatalf("read %+v", read)
		}
		closing := written
		closing.standing = fixed
		closed := Threads([]Comment{{Thread: "t", Body: read[0].restated(closing)}})[0]
		if !strings.HasPrefix(closed.Body, "Fixed") ||
			closed.restated(written) != strings.ReplaceAll(strings.TrimSuffix(body, addition), "\r\n", "\n")+addition {
			t.Errorf("closing and reopening changed the comment: %q", closed.restated(written))
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("@@ -1,2 +1,2 @@\n a\n-b\n+c\n\\ No newline at end of file", 2)
	f.Fuzz(func(t *testing.T, patch string, line int) {
		diff := NewDiff()
		diff.AddPatch("", "a", patch)
		if file := diff.Files["a"]; file.OldLine(line) != 0 && !file.Shows(line, line) {
			t.Error("a line that is not shown has an old number")
		}
	})
}
