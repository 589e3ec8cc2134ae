package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/vetdiff/vetdiff/review/render/markdown"
	"github.com/vetdiff/vetdiff/review/report"
)

// SARIF writes a SARIF 2.1.0 log with one run.
func SARIF(w io.Writer, r *report.Report, options Options) error {
	rules, results, notifications := []object{}, []object{}, []object{}
	ruleIndex := map[string]int{}
	for _, issue := range Shown(r, options) {
		if _, listed := ruleIndex[issue.Rule]; !listed {
			ruleIndex[issue.Rule] = len(rules)
			rules = append(rules, sarifRule(r, issue))
		}
		results = append(results, sarifResult(issue, ruleIndex[issue.Rule]))
	}
	notify := func(level, text string) {
		notifications = append(notifications, object{"level": level, "message": sarifMessage(text)})
	}
	for _, f := range r.Failures {
		notify("error", Failure(f))
	}
	for _, notice := range r.Notices {
		notify("warning", notice)
	}
	if second := r.SecondReview; second != nil && second.Incomplete != "" {
		notify("warning", "the model's review is incomplete: "+second.Incomplete)
	}
	for _, s := range r.Skipped {
		notify("note", fmt.Sprintf("skipped %s: %s", s.Path, s.Reason))
	}
	return writeJSON(w, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "vetdiff", "version": options.Version, "rules": rules}},
			"columnKind": "unicodeCodePoints",
			"results":    results,
			"invocations": []object{
				{"executionSuccessful": len(r.Failures) == 0, "toolExecutionNotifications": notifications},
			},
		}},
	})
}

func sarifRule(r *report.Report, issue report.Issue) object {
	rule := RuleOf(r, issue)
	summary := cmp.Or(rule.Summary, issue.Rule)
	explanation := cmp.Or(rule.Explanation, summary)
	described := object{
		"id":                   issue.Rule,
		"shortDescription":     object{"text": summary},
		"fullDescription":      object{"text": summary},
		"help":                 object{"text": explanation, "markdown": explanation},
		"defaultConfiguration": object{"level": cmp.Or(rule.Severity, issue.Severity)},
	}
	if issue.CWE != 0 {
		// GitHub ranks security alerts by this score, and takes their weakness from the tag.
		described["properties"] = object{
			"tags": []string{"security", fmt.Sprintf("external/cwe/cwe-%03d", issue.CWE)},
			"security-severity": [...]string{
				report.Note: "2.0", report.Warning: "5.0", report.Error: "8.0",
			}[issue.Severity],
		}
	}
	return described
}

func sarifResult(issue report.Issue, ruleIndex int) object {
	// GitHub matches alerts by primaryLocationLineHash alone, and cannot compute it without a checkout.
	fingerprints := object{
		"vetdiff/v1": issue.Fingerprint, "primaryLocationLineHash": report.Stem(issue.Fingerprint) + ":1",
	}
	result := object{
		"ruleId":              issue.Rule,
		"ruleIndex":           ruleIndex,
		"level":               issue.Severity,
		"message":             sarifMessage(problemAndHelp(issue)),
		"locations":           []object{sarifLocation(issue.Location)},
		"partialFingerprints": fingerprints,
		"properties":          object{"confidence": issue.Confidence},
	}
	if len(issue.Trace) > 0 {
		var steps []object
		for _, step := range issue.Trace {
			location := sarifLocation(step.Location)
			location["message"] = sarifMessage(step.Message)
			steps = append(steps, object{"location": location})
		}
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": steps}}}}
	}
	if issue.Fix != nil && issue.Fix.Safe {
		var replacements []object
		for _, edit := range issue.Fix.Edits {
			replacements = append(replacements, object{
				"deletedRegion": object{
					"startLine": edit.Line, "startColumn": 1, "endLine": edit.EndLine + 1, "endColumn": 1,
				},
				"insertedContent": object{"text": edit.Text},
			})
		}
		result["fixes"] = []object{
			{
				"artifactChanges": []object{
					{"artifactLocation": sarifArtifact(issue.Path), "replacements": replacements},
				},
			},
		}
	}
	return result
}

// sarifMessage escapes the brackets that SARIF would read as a link.
func sarifMessage(text string) object {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": text}
}

func sarifArtifact(path string) object {
	return object{"uri": markdown.Path(requiredPath(path)), "uriBaseId": "%SRCROOT%"}
}

func sarifLocation(at report.Location) object {
	return object{"physicalLocation": object{
		"artifactLocation": sarifArtifact(at.Path),
		"region": object{
			"startLine": at.Line, "startColumn": at.Column, "endLine": at.EndLine, "endColumn": at.EndColumn,
		},
	}}
}
