package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/vetdiff/vetdiff/review/report"
)

const (
	bold   = "1"
	red    = "1;31"
	green  = "32"
	yellow = "1;33"
	blue   = "1;34"
	cyan   = "1;36"

	// A baseline may hold thousands.
	maxScanSuppressions = 20
	maxFixLines         = 12
	maxSkippedPaths     = 5
	tabWidth            = 4
)

var severityColors = map[report.Severity]string{report.Error: red, report.Warning: yellow, report.Note: cyan}

// Text writes the report for a person at a terminal.
func Text(w io.Writer, r *report.Report, options Options) error {
	t := terminal{bufio.NewWriter(w), options.Color, "vetdiff fix"}
	if r.Compared.Staged {
		t.fixCommand += " --staged"
	}
	var shown []report.Issue
	for _, issue := range r.Issues {
		if issue.Severity == report.Note && !options.Notes && !r.Blocks(issue) {
			continue
		}
		shown = append(shown, issue)
		t.issue(issue, r.Blocks(issue) && !r.ForbidsSuppressions)
	}
	t.skipped(r.Skipped)
	listed := r.Suppressed
	if r.Compared.Scan && len(listed) > maxScanSuppressions {
		listed = nil
		t.line("%s %d issues, which --format json lists", t.paint(cyan, "suppressed:"), len(r.Suppressed))
	}
	for _, s := range listed {
		label := "suppressed:"
		if s.By != "" {
			label = "dismissed by " + Printable(s.By) + ":"
		} else if s.OnTarget {
			label = "suppressed by the target branch:"
		}
		t.line("%s %s %s: %s", t.paint(cyan, label), Printable(suppressedAt(s)), s.Rule, Printable(s.Reason))
	}
	for _, loosening := range r.Loosened {
		t.line("%s %s", t.paint(yellow, "loosened:"), Printable(loosening))
	}
	t.secondReview(r.SecondReview)
	for _, notice := range r.Notices {
		t.line("%s %s", t.paint(yellow, "notice:"), Printable(notice))
	}
	for _, f := range r.Failures {
		t.line("%s %s", t.paint(red, "failed:"), Printable(Failure(f)))
	}
	if t.unused(r.Unused); r.Compared.Scan {
		t.countsByRule(shown)
	}
	summary := t.paint(bold, Printable(r.Summary))
	if len(shown) < len(r.Issues) {
		summary += " (--notes shows the notes)"
	}
	t.line("%s", summary)
	return t.out.Flush()
}

// Failure says in one line what could not be done. The line still needs escaping.
func Failure(f report.Failure) string {
	return strings.Join(slices.DeleteFunc([]string{f.Path, f.Rule, f.Message}, func(part string) bool {
		return part == ""
	}), ": ")
}

type terminal struct {
	out        *bufio.Writer
	color      bool
	fixCommand string
}

// line leaves write errors to Flush, which returns the first.
func (t terminal) line(format string, args ...any) { _, _ = fmt.Fprintf(t.out, format+"\n", args...) }

func (t terminal) paint(color, text string) string {
	if !t.color {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (t terminal) issue(issue report.Issue, offerIgnore bool) {
	color := severityColors[issue.Severity]
	number := strconv.Itoa(issue.Line)
	margin := strings.Repeat(" ", len(number))
	bar, equals := t.paint(blue, "|"), margin+" "+t.paint(blue, "=")

	t.line("%s%s", t.paint(color, fmt.Sprintf("%s[%s]", issue.Severity, issue.Rule)),
		t.paint(bold, ": "+Printable(issue.Message)))
	t.line("%s%s %s", margin, t.paint(blue, "-->"), place(issue))
	// An issue about a whole file has no line to show.
	if code, indent, length := frame(issue); issue.Excerpt != "" {
		t.line("%s %s", margin, bar)
		t.line("%s %s %s", t.paint(blue, number), bar, code)
		t.line("%s %s %s%s", margin, bar, strings.Repeat(" ", indent), t.paint(color, strings.Repeat("^", length)))
	}
	for _, step := range issue.Trace {
		t.line("%s flow: %s:%d %s: %s", equals, Printable(step.Path), step.Line, Printable(step.Message),
			Printable(strings.TrimSpace(step.Excerpt)))
	}
	if issue.Help != "" {
		t.line("%s %s %s", equals, t.paint(bold, "help:"), Printable(issue.Help))
	}
	if issue.Fix != nil && issue.Fix.Safe {
		t.line("%s %s run `%s`", equals, t.paint(bold, "fix:"), t.fixCommand)
		t.fixedLines(margin, issue.Fix)
	} else if issue.Suggestion() != nil {
		t.line("%s %s", equals, t.paint(bold, "the model suggests:"))
		t.fixedLines(margin, issue.Fix)
	}
	if offerIgnore {
		t.line("%s if it is intended: %s", equals, Printable(IgnoreCommand(issue)))
	}
	t.line("")
}

func (t terminal) fixedLines(margin string, fix *report.Fix) {
	var lines []string
	for _, edit := range fix.Edits {
		lines = slices.AppendSeq(lines, strings.Lines(edit.Text))
	}
	if len(lines) > maxFixLines {
		return
	}
	for _, line := range lines {
		t.line("%s %s", margin, t.paint(green, strings.TrimRight("+ "+visible(strings.TrimSuffix(line, "\n")), " ")))
	}
}

func place(issue report.Issue) string {
	at := fmt.Sprintf("%s:%d:%d", Printable(issue.Path), issue.Line, issue.Column)
	switch {
	case issue.Commit == "":
		return at
	case issue.Path == "":
		return fmt.Sprintf("the message of commit %.12s", issue.Commit)
	}
	return fmt.Sprintf("%s in commit %.12s", at, issue.Commit)
}

func suppressedAt(s report.Suppression) string {
	if s.Path == "" {
		return "a commit message"
	}
	return fmt.Sprintf("%s:%d", s.Path, s.Line)
}

// frame returns the excerpt as it is shown, and the cells before and under the marker.
func frame(issue report.Issue) (code string, indent, length int) {
	characters := []rune(issue.Excerpt)
	from := min(max(issue.Column-1-issue.ExcerptOffset, 0), len(characters))
	to := len(characters)
	if issue.EndLine == issue.Line {
		to = min(max(issue.EndColumn-1-issue.ExcerptOffset, from), to)
	}
	before, marked := visible(string(characters[:from])), visible(string(characters[from:to]))
	if issue.ExcerptOffset > 0 {
		before = "..." + before
	}
	return before + marked + visible(string(characters[to:])), cells(before), max(cells(marked), 1)
}

func visible(code string) string {
	return strings.ReplaceAll(Printable(code), "\t", strings.Repeat(" ", tabWidth))
}

func cells(text string) (count int) {
	for _, r := range text {
		count++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count++
		}
	}
	return count
}

func (t terminal) skipped(skipped []report.Skipped) {
	var reasons []string
	paths := map[string][]string{}
	for _, s := range skipped {
		if paths[s.Reason] == nil {
			reasons = append(reasons, s.Reason)
		}
		paths[s.Reason] = append(paths[s.Reason], s.Path)
	}
	for _, reason := range reasons {
		all := paths[reason]
		list := strings.Join(all[:min(len(all), maxSkippedPaths)], ", ")
		if len(all) > maxSkippedPaths {
			list += fmt.Sprintf(" and %d more", len(all)-maxSkippedPaths)
		}
		t.line("%s %s", t.paint(cyan, "skipped ("+reason+"):"), Printable(list))
	}
}

func (t terminal) secondReview(second *report.SecondReview) {
	if second == nil {
		return
	}
	t.line("%s %s, %d tokens", t.paint(cyan, "second review:"), Printable(second.Model), second.Tokens)
	for _, file := range second.Files {
		t.line("  %s: %s", Printable(file.Path), Printable(file.Reason))
	}
	const mostLeftOut = 10
	for _, file := range second.LeftOut[:min(len(second.LeftOut), mostLeftOut)] {
		t.line("  left out %s: %s", Printable(file.Path), Printable(file.Reason))
	}
	if more := len(second.LeftOut) - mostLeftOut; more > 0 {
		t.line("  left out %d more, which --format json lists", more)
	}
	if second.Incomplete != "" {
		t.line("%s %s", t.paint(yellow, "the second review is incomplete:"), Printable(second.Incomplete))
	}
}
