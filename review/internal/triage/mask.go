package triage

import (
	"slices"

	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/report"
)

// Mask is the last gate. It hides secrets in every text, whatever wrote it,
// and values that were recognised in one file wherever they turned up in another.
func Mask(masker *mask.Masker, result *report.Report) {
	texts := []*string{&result.Summary, &result.Compared.Description}
	// Code was masked with its whole file in view, so only values from other files can be left in it.
	var code, paths []*string
	issues := issuesIn(result)
	for _, issue := range issues {
		texts, code, paths = append(texts, &issue.Message, &issue.Help), append(code, &issue.Excerpt),
			append(paths, &issue.Path)
		if p := issue.Package; p != nil {
			code = append(code, &p.Name, &p.Version, &p.Via)
		}
		for j := range issue.Trace {
			step := &issue.Trace[j]
			texts, code, paths = append(texts, &step.Message), append(code, &step.Excerpt), append(paths, &step.Path)
		}
	}
	for i := range result.Skipped {
		paths = append(paths, &result.Skipped[i].Path)
	}
	for i := range result.Suppressed {
		texts, paths = append(texts, &result.Suppressed[i].Reason), append(paths, &result.Suppressed[i].Path)
	}
	for i := range result.Failures {
		texts, paths = append(texts, &result.Failures[i].Message), append(paths, &result.Failures[i].Path)
	}
	for i := range result.Gaps {
		texts, paths = append(texts, &result.Gaps[i].Detail), append(paths, &result.Gaps[i].Path)
	}
	for i := range result.Notices {
		texts = append(texts, &result.Notices[i])
	}
	for i := range result.Loosened {
		texts = append(texts, &result.Loosened[i])
	}
	if second := result.SecondReview; second != nil {
		texts = append(texts, &second.Incomplete, &second.Description)
		for i := range second.Files {
			texts, paths = append(texts, &second.Files[i].Reason), append(paths, &second.Files[i].Path)
		}
	}

	detected := map[string]string{}
	crash := panics.Try(func() {
		for _, text := range slices.Concat(texts, paths) {
			if _, done := detected[*text]; !done {
				detected[*text] = string(masker.Apply("", []byte(*text)).ForPeople)
			}
		}
	})
	if crash != nil {
		result.Failures = append(result.Failures, report.Failure{
			Message: "masking the report crashed, so some of its texts are left out",
		})
	}
	for _, text := range texts {
		*text = masker.Known(detected[*text])
	}
	for _, path := range paths {
		*path = masker.KnownInPath(detected[*path])
	}
	for _, text := range code {
		*text = masker.Known(*text)
	}
	for _, issue := range issues {
		if issue.Fix != nil && HoldsSecret(masker, issue.Fix) {
			issue.Fix = nil
		}
	}
}

// issuesIn returns the report's issues, with the dismissed ones and those of its texts.
func issuesIn(result *report.Report) (issues []*report.Issue) {
	for i := range result.Issues {
		issues = append(issues, &result.Issues[i])
	}
	for i := range result.Suppressed {
		issues = append(issues, &result.Suppressed[i].Issue)
	}
	for _, text := range result.Texts {
		for i := range text.Secrets {
			issues = append(issues, &text.Secrets[i])
		}
	}
	return issues
}

// HoldsSecret reports whether a fix would show or write a secret.
func HoldsSecret(masker *mask.Masker, fix *report.Fix) bool {
	return slices.ContainsFunc(fix.Edits, func(e report.Edit) bool { return masker.String(e.Text) != e.Text })
}
