package render

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/vetdiff/vetdiff/review/render/markdown"
	"github.com/vetdiff/vetdiff/review/report"
)

// Markdown writes the report as a page.
func Markdown(w io.Writer, r *report.Report, options Options) error {
	_, err := io.WriteString(w, Page{Options: options, Limit: math.MaxInt, Cost: true}.Markdown(r))
	return err
}

// Page lays a report out in Markdown, for a comment or a job summary.
type Page struct {
	Options
	// Limit is the most bytes that the page may have. Lists are cut to fit, and say so.
	Limit int
	// Cost shows the model's tokens. They differ on a rerun, which must leave a comment as it is.
	Cost bool
	// Link, if set, gives an issue's address, and whether the issue is explained there.
	Link func(report.Issue) (address string, explained bool)
}

// pageReserve is room for the verdict, and for each list's title and last line.
const pageReserve = 2000

// Markdown returns the page.
func (p Page) Markdown(r *report.Report) string {
	var failures, notices, issues, suppressed, skipped, hot []string
	for _, f := range r.Failures {
		failures = append(failures, "Failed: "+markdown.Text(Failure(f)))
	}
	for _, notice := range r.Notices {
		notices = append(notices, "Notice: "+markdown.Text(notice))
	}
	for _, issue := range Shown(r, p.Options) {
		issues = append(issues, p.issue(issue))
	}
	for _, s := range r.Suppressed {
		suppressed = append(suppressed, fmt.Sprintf("%s %s: %s",
			markdown.Code(suppressedAt(s)), markdown.Code(s.Rule), markdown.Text(s.Reason)))
	}
	for _, s := range r.Skipped {
		skipped = append(skipped, markdown.Code(s.Path)+": "+markdown.Text(s.Reason))
	}
	if second := r.SecondReview; second != nil {
		if second.Incomplete != "" {
			notices = append(notices, "The second review is incomplete: "+markdown.Text(second.Incomplete))
		}
		for _, file := range second.Files {
			hot = append(hot, markdown.Code(file.Path)+": "+markdown.Text(file.Reason))
		}
		for _, file := range second.LeftOut {
			hot = append(hot, markdown.Code(file.Path)+" was left out: "+markdown.Text(file.Reason))
		}
	}

	// The short lists are served first, so that a flood of issues cannot hide a suppression.
	room := p.Limit - pageReserve
	fit := func(items []string, share int) string {
		list := listWithin(items, room/share)
		room -= len(list)
		return list
	}
	top := fit(failures, 8) + fit(notices, 8)
	bottom := section("Suppressions added", len(suppressed), true, fit(suppressed, 3)) +
		section("Files skipped", len(skipped), false, fit(skipped, 8)) +
		section("Files ranked for the second review", len(hot), false, fit(hot, 8))
	return strings.TrimSpace(p.verdict(r)+top+fit(issues, 1)+bottom) + "\n"
}

func (p Page) verdict(r *report.Report) string {
	title := [...]string{report.ExitClean: "nothing blocks", report.ExitBlocked: "blocked", report.ExitIncomplete: "the review is incomplete"}
	text := fmt.Sprintf("### vetdiff: %s\n\n**Result:** %s", title[r.ExitCode()], markdown.Text(fmt.Sprintf("%.200s", r.Summary)))
	if r.Compared.Head != "" {
		text += fmt.Sprintf(" (commit %.10s)", r.Compared.Head)
	}
	if second := r.SecondReview; second != nil {
		text += fmt.Sprintf("\\\n**Second review:** %s", markdown.Code(fmt.Sprintf("%.100s", second.Model)))
		if p.Cost {
			text += fmt.Sprintf(", %d tokens", second.Tokens)
		}
	}
	return text + "\n\n"
}

func (p Page) issue(issue report.Issue) string {
	var address string
	var explained bool
	if p.Link != nil {
		address, explained = p.Link(issue)
	}
	where := "a commit message"
	if issue.Path != "" {
		where = markdown.Code(fmt.Sprintf("%s:%d", issue.Path, issue.Line))
	}
	text := problemAndHelp(issue)
	if explained {
		text = problem(issue)
	}
	item := fmt.Sprintf("**%s** %s: %s (%s)", Level(issue), markdown.Link(where, address), markdown.Text(text), markdown.Code(issue.Rule))
	if code := strings.TrimSpace(issue.Excerpt); !explained && code != "" {
		item += "\\\n  Code: " + markdown.Code(code) + ", fingerprint " + markdown.Code(issue.Fingerprint)
	}
	return item
}

// Level is the issue's severity, and says so if a model raised it.
func Level(issue report.Issue) string {
	if issue.Pack() == report.ModelPack {
		return issue.Severity.String() + " from a model"
	}
	return issue.Severity.String()
}

func listWithin(items []string, room int) string {
	if len(items) == 0 {
		return ""
	}
	var list strings.Builder
	for i, item := range items {
		if list.Len()+len(item) > room {
			fmt.Fprintf(&list, "- and %d more, which `vetdiff review` lists\n", len(items)-i)
			break
		}
		list.WriteString("- " + item + "\n")
	}
	return list.String() + "\n"
}

func section(title string, count int, open bool, list string) string {
	if count == 0 {
		return ""
	}
	if open {
		return fmt.Sprintf("**%s (%d)**\n\n%s", title, count, list)
	}
	return fmt.Sprintf("<details><summary>%s (%d)</summary>\n\n%s</details>\n\n", title, count, list)
}
