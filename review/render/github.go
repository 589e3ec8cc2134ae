package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// GitHub writes the workflow commands that Actions shows as annotations. Actions keeps only
// the first ten of each level, so the worst come first.
func GitHub(w io.Writer, r *report.Report, options Options) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	levels := [...]string{report.Note: "notice", report.Warning: "warning", report.Error: "error"}

	var out strings.Builder
	annotate := func(level, title, where, text string) {
		command := fmt.Sprintf("%s %stitle=%s::%s", level, where, property.Replace(title),
			data.Replace(Printable(text)))
		out.WriteString("::" + Inert(command) + "\n")
	}
	for _, f := range r.Failures {
		annotate("error", "vetdiff could not finish", "", Failure(f))
	}
	for _, issue := range Shown(r, options) {
		var where string
		if issue.Commit == "" {
			where = fmt.Sprintf("file=%s,line=%d,endLine=%d,", property.Replace(Printable(issue.Path)), issue.Line,
				issue.EndLine)
			if issue.Line == issue.EndLine {
				where += fmt.Sprintf("col=%d,endColumn=%d,", issue.Column, issue.EndColumn)
			}
		} else if issue.Path != "" {
			issue.Message = issue.Path + ": " + issue.Message
		}
		annotate(levels[issue.Severity], issue.Rule, where, problemAndHelp(issue))
	}
	for _, notice := range r.Notices {
		annotate("notice", "vetdiff", "", notice)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Inert returns text in which an Actions runner finds no workflow command. The runner looks for
// "::" at the start of a line, and for "##[" anywhere. JSON keeps its meaning.
func Inert(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.NewReplacer("##[", `##\u005b`, "\r", `\r`).Replace(text)) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, ":", `\u003a`, 1)
		}
		out.WriteString(line)
	}
	return out.String()
}
