package security

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/workflow"
)

func workflowInjection() *rule.Rule {
	return &rule.Rule{
		ID: "security/workflow-injection", Severity: report.Error, CWE: 94,
		AllowedBy: allowedBy("template-injection", "CKV_GHA_2"),
		Paths:     func(path string) bool { return workflow.IsWorkflow(path) || workflow.IsGitLab(path) },
		Triggers: []string{"github.event", "github.head_ref", "github[", "tojson", "ci_commit_", "_request_",
			"gitlab_user"},
		Doc: rule.Doc{
			Summary: "A workflow pastes text that a stranger wrote into a script",
			Explanation: "The runner replaces `${{ }}` before the shell starts, so a quote in a title or a branch " +
				"name runs commands with the " +
				"workflow's token. It is a warning if only `push` or `pull_request` start the workflow. " +
				"In a GitLab pipeline the flaw is such a variable in the text of `eval`, `sh -c` or their like." +
				example(`- run: echo "${{ github.event.pull_request.title }}"`) +
				"\n\nRemedy: pass the value through `env:` and use it as a quoted variable.",
		},
		Check: func(pass *rule.Pass) error {
			if workflow.IsGitLab(pass.File.Path) {
				return findGitLabInjection(pass)
			}
			flow, err := workflow.Read(pass.File)
			severity := report.Warning
			if flow.IsPrivileged() {
				severity = report.Error
			}
			for _, step := range flow.Steps() {
				for _, each := range flow.Untrusted(step.Script().Text(), step) {
					reportInjection(pass, step.Script().Locate(pass.File, each.Span), severity,
						"pass the value through env: and use it as a quoted variable")
				}
			}
			return err
		},
	}
}

func findGitLabInjection(pass *rule.Pass) error {
	documents, err := data.Documents(pass.File)
	for _, root := range documents {
		for _, job := range append(root.All("*"), root) {
			for _, script := range workflow.GitLabScripts(job) {
				for _, at := range workflow.GitLabInjection().FindAllStringSubmatchIndex(script.Value, -1) {
					// An escaped variable is left to the inner shell, which treats it as data.
					if script.Value[at[2]-1] != '\\' {
						reportInjection(pass, script.Locate(pass.File, source.Span{Start: at[2], End: at[3]}),
							report.Error,
							"pass the value as an argument, or let the inner program read the variable itself")
					}
				}
			}
		}
	}
	if !workflow.IsLive(pass.File.Path) {
		return nil
	}
	return err
}

func reportInjection(pass *rule.Pass, span source.Span, severity report.Severity, help string) {
	pass.Report(rule.Finding{
		Span: span, Severity: severity, Help: help,
		Message: quoted(pass.File.Source(span)) + " lets its author run commands in this workflow",
	})
}

func untrustedCheckout() *rule.Rule {
	return &rule.Rule{
		ID: "security/untrusted-checkout", Severity: report.Error, CWE: 829, Paths: workflow.IsWorkflow,
		AllowedBy: allowedBy("dangerous-triggers"),
		Triggers:  []string{"pull_request_target"},
		Doc: rule.Doc{
			Summary: "A privileged workflow runs the code of a fork",
			Explanation: "Under `pull_request_target` a job has the repository's secrets. If it checks out the " +
				"request's head and then builds it, " +
				"any stranger gets them. It is a warning if the job has a condition or an environment, which may be " +
				"a gate." +
				"\n\nRemedy: build under `pull_request`, and hand the results to a separate privileged workflow.",
		},
		Check: func(pass *rule.Pass) error {
			flow, err := workflow.Read(pass.File)
			if err != nil || !flow.StartsOn("pull_request_target") {
				return err
			}
			for _, job := range flow.Jobs() {
				severity := report.Error
				if job.At("if") != nil || job.At("environment") != nil {
					severity = report.Warning
				}
				if checkout := checkoutThatRuns(job); checkout != nil {
					// Stored fingerprints take in the rest of the line.
					span := checkout.Entry()
					span.End = pass.File.Line(pass.File.LineOf(span.End)).End
					pass.Report(rule.Finding{
						Span: span, Severity: severity,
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
func checkoutThatRuns(job *data.Node) (checkout *data.Node) {
	for _, step := range workflow.StepsOf(job) {
		if checkout != nil && (step.At("run") != nil || strings.HasPrefix(step.Text("uses"), "./")) {
			return checkout
		}
		checkout = cmp.Or(step.ForkCheckout(), checkout)
	}
	return nil
}
