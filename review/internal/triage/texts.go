package triage

import (
	"maps"
	"slices"

	"github.com/vetdiff/vetdiff/review/internal/document"
	"github.com/vetdiff/vetdiff/review/internal/finding"
	"github.com/vetdiff/vetdiff/review/report"
)

// readTexts finds the secrets in what people wrote about the change, and masks it.
// They are not among the issues, because no commit can mend them.
func readTexts(o Outcome) map[string]report.Text {
	texts := map[string]report.Text{}
	o.Ledger.Attempt("", "", func() error {
		secrets := map[string][]report.Issue{}
		names := slices.Sorted(maps.Keys(o.Texts))
		for _, name := range names {
			doc := document.New(o.Settings.Masker, "", []byte(o.Texts[name]))
			for _, f := range finding.Distinct(finding.Secrets(doc, o.Settings.Rules.Rule)) {
				if f.Severity, f.Path = o.Settings.SeverityOf(f), name; f.Severity > report.Note {
					secrets[name] = append(secrets[name], f.Issue)
				}
			}
		}
		// By now the masker knows the values of all texts, and hides each wherever it is repeated.
		for _, name := range names {
			texts[name] = report.Text{Masked: o.Settings.Masker.String(o.Texts[name]), Secrets: secrets[name]}
		}
		return nil
	})
	return texts
}
