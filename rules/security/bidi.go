package security

import (
	"bytes"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

func bidiControl() *rule.Rule {
	return &rule.Rule{
		ID: "security/bidi-control", Severity: report.Error, CWE: 1007, Languages: syntax.Families(),
		AllowedBy: allowedBy("PLE2502", "B613", "bidichk"),
		Triggers:  []string{"\u202a", "\u202b", "\u202d", "\u202e", "\u2066", "\u2067", "\u2068"}, EveryFile: true,
		TopLevel: true,
		Doc: rule.Doc{
			Summary: "Invisible characters reorder how a line of code is shown",
			Explanation: "A bidirectional control character can make code look like a comment, or the reverse, so " +
				"that a reviewer " +
				"approves something other than what runs. One that the line leaves open is an error, and a closed " +
				"override a warning. " +
				"Closed embeddings and isolates, as in right-to-left text, are allowed.\n\nRemedy: delete it, or " +
				"write it as an escape.",
		},
		Check: func(pass *rule.Pass) error {
			offset := 0
			for line := range bytes.Lines(pass.File.Text) {
				if first, severity := reordering(line); severity != 0 {
					// Minifiers write these characters out in tables, where nobody reads them.
					const longestRead = 2000
					if source.RoleOf(pass.File.Path) == source.Test ||
						len(bytes.TrimSpace(line[:first])) > longestRead {
						severity = report.Note
					}
					pass.Report(rule.Finding{
						Span:     source.Span{Start: offset + first, End: offset + first + len("\u202e")},
						Severity: severity, Key: string(line),
						Message: "an invisible control character makes this line read differently from how it runs",
						Help:    "delete it, or write it as an escape",
					})
				}
				offset += len(line)
			}
			return nil
		},
	}
}

// reordering returns where a line's first control character is, and how much it matters.
func reordering(line []byte) (first int, severity report.Severity) {
	first = bytes.IndexAny(line, "\u202a\u202b\u202d\u202e\u2066\u2067\u2068")
	embeddings, isolates := 0, 0
	for _, character := range string(line[max(first, 0):]) {
		switch character {
		case '\u202d', '\u202e':
			embeddings, severity = embeddings+1, report.Warning
		case '\u202a', '\u202b':
			embeddings++
		case '\u202c':
			embeddings = max(0, embeddings-1)
		case '\u2066', '\u2067', '\u2068':
			isolates++
		case '\u2069':
			isolates = max(0, isolates-1)
		}
	}
	if embeddings+isolates > 0 {
		severity = report.Error
	}
	return first, severity
}
