package render

import (
	"encoding/json"
	"io"

	"github.com/vetdiff/vetdiff/review/report"
)

// Rdjsonl writes reviewdog's diagnostics, one on each line.
func Rdjsonl(w io.Writer, r *report.Report, options Options) error {
	severities := [...]string{report.Note: "INFO", report.Warning: "WARNING", report.Error: "ERROR"}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, issue := range append(Shown(r, options), gapsAsNotes(r)...) {
		diagnostic := object{
			"message":  problemAndHelp(issue),
			"severity": severities[issue.Severity],
			"source":   object{"name": "vetdiff"},
			"code":     object{"value": issue.Rule},
			"location": object{"path": requiredPath(issue.Path), "range": object{
				"start": bytePosition(issue, issue.Line, issue.Column),
				"end":   bytePosition(issue, issue.EndLine, issue.EndColumn),
			}},
		}
		if issue.Suggestion() != nil {
			var suggestions []object
			for _, edit := range issue.Fix.Edits {
				suggestions = append(suggestions, object{"text": edit.Text, "range": object{
					"start": object{"line": edit.Line, "column": 1},
					"end":   object{"line": edit.EndLine + 1, "column": 1},
				}})
			}
			diagnostic["suggestions"] = suggestions
		}
		if err := encoder.Encode(diagnostic); err != nil {
			return err
		}
	}
	return nil
}

// bytePosition counts the column in bytes, as reviewdog does, or leaves it out if the excerpt cannot tell.
func bytePosition(issue report.Issue, line, column int) object {
	position := object{"line": line}
	characters := []rune(issue.Excerpt)
	if line == issue.Line && issue.ExcerptOffset == 0 && column >= 1 && column <= len(characters)+1 {
		position["column"] = len(string(characters[:column-1])) + 1
	}
	return position
}
