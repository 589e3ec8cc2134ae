package forgetest

import (
	"bytes"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// Pack has one rule, which blocks each line with "halt(" and offers to delete it.
func Pack() rule.Pack {
	return rule.Pack{Name: "debug-code", Open: rule.Fixed(&rule.Rule{
		ID: "debug-code/halt", Severity: report.Error, Triggers: []string{"halt("},
		Check: func(pass *rule.Pass) error {
			start := 0
			for line := range bytes.Lines(pass.File.Text) {
				if call := bytes.TrimSpace(line); bytes.Contains(call, []byte("halt(")) {
					pass.Report(rule.Finding{
						Span:    source.Span{Start: start, End: start + len(bytes.TrimRight(line, "\n"))},
						Message: string(call) + " stops the program", Help: "delete it",
						Fix: &rule.Fix{
							Safe: true, Edits: []rule.Edit{{Span: source.Span{Start: start, End: start + len(line)}}},
						},
					})
				}
				start += len(line)
			}
			return nil
		},
	})}
}
