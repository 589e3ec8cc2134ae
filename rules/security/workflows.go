package security

import (
	"bytes"
	"iter"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/goccy/go-yaml/ast"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// untrustedContext matches the parts of an event that its sender writes.
var untrustedContext = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)github\.(head_ref|event\.[\w.*\[\]]*\b(title|body|message|page_name|display_title|head_branch|` +
		`head\.(ref|label)|head\.repo\.(default_branch|description|homepage)|(author|committer)\.(name|email)))\b|tojson\(\s*github(\.event)?\s*\)`)
})

const comparisons = "== != contains( startsWith( endsWith("

func isWorkflow(file string) bool {
	dir, name := path.Split(strings.ToLower(file))
	inFolder := model.ContainsAny("/"+dir, "/.github/workflows/", "/.gitea/workflows/", "/.forgejo/workflows/")
	return inFolder && (path.Ext(name) == ".yml" || path.Ext(name) == ".yaml") || name == "action.yml" ||
		name == "action.yaml"
}

func workflowInjection() *rule.Rule {
	return &rule.Rule{
		ID: "security/workflow-injection", Severity: report.Error, CWE: 94, Paths: isWorkflow, AllowedBy: allowedBy(),
		Triggers: []string{"github.event", "github.head_ref", "tojson"},
		Doc: rule.Doc{
			Summary: "A workflow pastes text that a stranger wrote into a script",
			Explanation: "The runner replaces `${{ }}` before the shell starts, so a quote in a title or a branch " +
				"name runs commands with the " +
				"workflow's token. It is a warning if only `push` or `pull_request` start the workflow." +
				example(`- run: echo "${{ github.event.pull_request.title }}"`) +
				"\n\nRemedy: pass the value through `env:` and use it as a quoted variable.",
		},
		Check: func(pass *rule.Pass) error {
			flow, err := readWorkflow(pass.File)
			if err != nil {
				return err
			}
			severity := report.Warning
			if flow.startsOn("pull_request_target", "issues", "issue_comment", "workflow_run", "discussion",
				"discussion_comment", "pull_request_review", "pull_request_review_comment") {
				severity = report.Error
			}
			for _, job := range flow.jobs() {
				for step := range steps(job) {
					script := entryOf(step, "run")
					if strings.Contains(textOf(step, "uses"), "github-script") {
						script = entryOf(valueOf(step, "with"), "script")
					}
					for span := range flow.untrustedExpressions(flow.written(script), step, job, flow.root) {
						pass.Report(rule.Finding{
							Span: span, Severity: severity, Message: quoted(pass.File.Source(span)) +
								" lets its author run commands in this workflow",
							Help: "pass the value through env: and use it as a quoted variable",
						})
					}
				}
			}
			return nil
		},
	}
}

func untrustedCheckout() *rule.Rule {
	return &rule.Rule{
		ID: "security/untrusted-checkout", Severity: report.Error, CWE: 829, Paths: isWorkflow, AllowedBy: allowedBy(),
		Triggers: []string{"pull_request_target"},
		Doc: rule.Doc{
			Summary: "A privileged workflow runs the code of a fork",
			Explanation: "Under `pull_request_target` a job has the repository's secrets. If it checks out the " +
				"request's head and then builds it, " +
				"any stranger gets them. It is a warning if the job has a condition or an environment, which may be " +
				"a gate." +
				"\n\nRemedy: build under `pull_request`, and hand the results to a separate privileged workflow.",
		},
		Check: func(pass *rule.Pass) error {
			flow, err := readWorkflow(pass.File)
			if err != nil || !flow.startsOn("pull_request_target") {
				return err
			}
			for _, job := range flow.jobs() {
				severity := report.Error
				if entryOf(job, "if") != nil || entryOf(job, "environment") != nil {
					severity = report.Warning
				}
				if checkout := checkoutThatRuns(job); checkout != nil {
					pass.Report(rule.Finding{
						Span: flow.spanOf(checkout), Severity: severity,
						Message: "a fork's code is checked out and run with this repository's secrets",
						Help:    "build under pull_request, and hand the results to a separate privileged workflow",
					})
				}
			}
			return nil
		},
	}
}

// checkoutThatRuns returns the entry that fetches a request's code, if a script or a local action follows it.
func checkoutThatRuns(job ast.Node) (checkout *ast.MappingValueNode) {
	for step := range steps(job) {
		uses, options := textOf(step, "uses"), valueOf(step, "with")
		switch {
		case checkout != nil && (entryOf(step, "run") != nil || strings.HasPrefix(uses, "./")):
			return checkout
		case strings.Contains(uses, "/checkout") && model.ContainsAny(textOf(options, "ref"), "pull_request.head.",
			"head_ref", "refs/pull/", "merge_commit_sha"):
			checkout = entryOf(options, "ref")
		case strings.Contains(textOf(step, "run"), "gh pr checkout"):
			checkout = entryOf(step, "run")
		}
	}
	return nil
}

// isUntrusted looks a variable such as env.TITLE up in the step, the job and the workflow.
func isUntrusted(expression []byte, scopes []ast.Node) bool {
	if name, isVariable := strings.CutPrefix(string(bytes.TrimSpace(expression)), "env."); isVariable {
		for _, scope := range scopes {
			if value := textOf(valueOf(scope, "env"), name); value != "" {
				return untrustedContext().MatchString(value) &&
					!model.ContainsAny(value, strings.Fields(comparisons)...)
			}
		}
	}
	return untrustedContext().Match(expression)
}

func (w workflow) untrustedExpressions(script *ast.MappingValueNode, scopes ...ast.Node) iter.Seq[source.Span] {
	return func(yield func(source.Span) bool) {
		if script == nil {
			return
		}
		for rest := w.spanOf(script); ; {
			before, after, opened := bytes.Cut(w.file.Text[rest.Start:rest.End], []byte("${{"))
			expression, _, closed := bytes.Cut(after, []byte("}}"))
			if !opened || !closed {
				return
			}
			start := rest.Start + len(before)
			rest.Start = start + len("${{}}") + len(expression)
			// What stands before && is the result only if it is empty, and a comparison gives only true or false.
			if test, chosen, chooses := bytes.Cut(expression, []byte("&&")); chooses && !isFallback(test) {
				expression = chosen
			}
			isTest := model.ContainsAny(string(expression), strings.Fields(comparisons)...)
			if !isTest && isUntrusted(expression, scopes) && !yield(source.Span{Start: start, End: rest.Start}) {
				return
			}
		}
	}
}

// isFallback reports whether the start of an expression is a value with alternatives, as in `a || b && c`.
func isFallback(start []byte) bool {
	return bytes.Contains(start, []byte("||")) && !bytes.HasPrefix(bytes.TrimSpace(start), []byte("(")) &&
		!model.ContainsAny(string(start), strings.Fields(comparisons)...)
}
