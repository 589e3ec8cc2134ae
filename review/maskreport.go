package review

import (
	"slices"

	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/report"
)

// maskReport is the last gate. It hides secrets in every text, whatever wrote it,
// and values that were recognised in one file wherever they turned up in another.
func (r *run) maskReport(result *report.Report) {
	texts := []*string{&result.Summary, &result.Compared.Description}
	// Code was masked with its whole file in view, so only values from other files can be left in it.
	var code []*string
	for i := range result.Issues {
		issue := &result.Issues[i]
		texts, code = append(texts, &issue.Path, &issue.Message, &issue.Help), append(code, &issue.Excerpt)
		for j := range issue.Trace {
			step := &issue.Trace[j]
			texts, code = append(texts, &step.Path, &step.Message), append(code, &step.Excerpt)
		}
	}
	for i := range result.Skipped {
		texts = append(texts, &result.Skipped[i].Path)
	}
	for i := range result.Suppressed {
		texts = append(texts, &result.Suppressed[i].Path, &result.Suppressed[i].Reason)
	}
	for i := range result.Failures {
		texts = append(texts, &result.Failures[i].Path, &result.Failures[i].Message)
	}
	for i := range result.Notices {
		texts = append(texts, &result.Notices[i])
	}
	if second := result.SecondReview; second != nil {
		texts = append(texts, &second.Incomplete)
		for i := range second.Files {
			texts = append(texts, &second.Files[i].Path, &second.Files[i].Reason)
		}
	}

	detected := map[string]string{}
	crash := panics.Try(func() {
		for _, text := range texts {
			if _, done := detected[*text]; !done {
				detected[*text] = string(r.masker.Apply("", []byte(*text)).ForPeople)
			}
		}
	})
	if crash != nil {
		result.Failures = append(result.Failures, report.Failure{Message: "masking the report crashed, so some of its texts are left out"})
	}
	for _, text := range texts {
		*text = r.masker.Known(detected[*text])
	}
	for _, text := range code {
		*text = r.masker.Known(*text)
	}
	for i, issue := range result.Issues {
		if issue.Fix != nil && r.holdsSecret(issue.Fix) {
			result.Issues[i].Fix = nil
		}
	}
}

func (r *run) holdsSecret(fix *report.Fix) bool {
	return slices.ContainsFunc(fix.Edits, func(e report.Edit) bool { return r.masker.String(e.Text) != e.Text })
}
