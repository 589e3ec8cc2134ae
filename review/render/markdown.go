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
	// ReportOnly says that the verdict stops no merge.
	ReportOnly bool
	// Link, if set, gives an issue's address, and whether the issue is explained there.
	Link func(report.Issue) (address string, explained bool)
}

// pageReserve is room for each list's title and last line.
const pageReserve = 2000

// Markdown returns the page.
func (p Page) Markdown(r *report.Report) string {
	var failures, notices, loosened, suppressed, onTarget, byCommand, skipped, hot []string
	for _, f := range r.Failures {
		failures = append(failures, "Failed: "+markdown.Text(Failure(f)))
	}
	for _, notice := range r.Notices {
		notices = append(notices, "Notice: "+markdown.Text(notice))
	}
	for _, loosening := range r.Loosened {
		loosened = append(loosened, markdown.Text(fmt.Sprintf("%.500s", loosening)))
	}
	for _, s := range r.Suppressed {
		item := fmt.Sprintf("%s %s: %s", markdown.Code(suppressedAt(s)), markdown.Code(s.Rule), markdown.Text(s.Reason))
		switch {
		case s.By != "":
			byCommand = append(byCommand, item+" (by "+markdown.Code(s.By)+")")
		case s.OnTarget:
			onTarget = append(onTarget, item)
		default:
			suppressed = append(suppressed, item)
		}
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
	verdict := p.verdict(r)
	room := p.Limit - pageReserve - len(verdict)
	fit := func(items []string, share int) string {
		list := listWithin(items, room/share)
		room -= len(list)
		return list
	}
	top := fit(failures, 8) + fit(notices, 8)
	bottom := section("What this change loosens for later reviews", len(loosened), true, fit(loosened, 4)) +
		section("Suppressions added", len(suppressed), true, fit(suppressed, 3)) +
		section("Dismissed by comment", len(byCommand), true, fit(byCommand, 4)) +
		section("Dismissed by the target branch's ignore file", len(onTarget), false, fit(onTarget, 8)) +
		section("Files skipped", len(skipped), false, fit(skipped, 8)) +
		section("Files ranked for the second review", len(hot), false, fit(hot, 8))
	return strings.TrimSpace(verdict+top+fit(p.issues(r), 1)+bottom) + "\n"
}

func (p Page) verdict(r *report.Report) string {
	title := "nothing blocks"
	switch code := r.ExitCode(); {
	case code == report.ExitIncomplete:
		title = "the review is incomplete"
	case code == report.ExitBlocked && p.ReportOnly:
		title = "issues found (report only)"
	case code == report.ExitBlocked:
		title = "blocked"
	case len(r.Loosened) > 0:
		title = "nothing blocks, but the checks are loosened"
	}
	result := strings.TrimPrefix(Tally(r), "incomplete: ")
	text := fmt.Sprintf("### vetdiff: %s\n\n", title)
	if second := r.SecondReview; second != nil && second.Description != "" {
		text += "**A model's description:** " + markdown.Text(second.Description) + "\n\n"
	}
	text += "**Result:** " + markdown.Text(fmt.Sprintf("%.300s", result))
	if r.Compared.Head != "" {
		text += fmt.Sprintf(" (commit %.10s)", r.Compared.Head)
	}
	if second := r.SecondReview; second != nil {
		text += fmt.Sprintf("\\\n**Second review:** %s", markdown.Code(fmt.Sprintf("%.100s", second.Model)))
		if p.Cost {
			text += fmt.Sprintf(", %d tokens", second.Tokens)
		}
	}
	if p.ReportOnly && r.ExitCode() != report.ExitClean {
		text += "\n\nvetdiff only reports here, so this result does not stop a merge."
	}
	return text + "\n\n"
}

// issues lists each issue, but those that one thread explains together only once.
func (p Page) issues(r *report.Report) (items []string) {
	shown, sharing := Shown(r, p.Options), map[string]int{}
	for _, issue := range shown {
		if address, explained := p.link(issue); explained && address != "" {
			sharing[address]++
		}
	}
	listed := map[string]bool{}
	for _, issue := range shown {
		switch address, _ := p.link(issue); {
		case sharing[address] < 2:
			items = append(items, p.issue(issue))
		case !listed[address]:
			listed[address] = true
			places := markdown.Link(report.Counted(sharing[address], "place"), address)
			items = append(items, fmt.Sprintf("**%s** in %s: %s (%s)",
				Level(issue), places, markdown.Text(RuleSummary(r, issue)), markdown.Code(issue.Rule)))
		}
	}
	return items
}

func (p Page) link(issue report.Issue) (address string, explained bool) {
	if p.Link == nil {
		return "", false
	}
	return p.Link(issue)
}

func (p Page) issue(issue report.Issue) string {
	address, explained := p.link(issue)
	issue.Message = Message(issue)
	where := "a commit message"
	if issue.Path != "" {
		where = markdown.Code(fmt.Sprintf("%s:%d", issue.Path, issue.Line))
	}
	text := problemAndHelp(issue)
	if explained {
		text = problem(issue)
	}
	item := fmt.Sprintf("**%s** %s: %s (%s)", Level(issue), markdown.Link(where, address), markdown.Text(text),
		markdown.Code(issue.Rule))
	if code := strings.TrimSpace(issue.Excerpt); !explained && code != "" {
		item += "\\\n  Code: " + markdown.Code(code) + ", fingerprint " + markdown.Code(issue.Fingerprint)
	}
	return item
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
