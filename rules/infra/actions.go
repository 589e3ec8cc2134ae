package infra

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
	"github.com/vetdiff/vetdiff/rules/internal/workflow"
)

// actionsFile is a workflow of GitHub, Gitea or Forgejo under inspection.
type actionsFile struct {
	*subject
	workflow.Workflow
}

func inspectWorkflow(s *subject) error {
	flow, err := workflow.Read(s.file)
	w := actionsFile{s, flow}
	for node := range w.Root.Walk() {
		w.inspectValue(node)
	}
	for _, scope := range append(w.Jobs(), w.Root) {
		if scope.Text("permissions") == "write-all" {
			s.warn(&writeAll, scope.At("permissions"), "the token of these jobs may write everything")
		}
	}
	pinned := sync.OnceValue(w.pinnedBefore)
	for _, job := range w.Jobs() {
		w.inspectCondition(job)
		w.inspectUses(job.At("uses"), pinned)
		w.inspectInheritance(job)
		w.inspectRunner(job)
		w.inspectArtifacts(job)
		for _, step := range workflow.StepsOf(job) {
			w.inspectCondition(step.Node)
			w.inspectUses(step.At("uses"), pinned)
			w.inspectEnvFile(step)
			if !oneOf(step.Text("shell"), "pwsh powershell cmd python") {
				err = cmp.Or(err, s.inspectScript(step.At("run"), false))
			}
		}
	}
	return err
}

func (w actionsFile) inspectValue(node *data.Node) {
	if node.Key == "ACTIONS_ALLOW_UNSECURE_COMMANDS" && oneOf(node.Value, "true 1") {
		w.warn(&insecureCommands, node, "whatever a step prints can set variables for later steps")
	}
	w.inspectVariable(node.Key, node.Value, node.Entry())
	for _, each := range workflow.Expressions(node.Value) {
		if strings.Contains(strings.ToLower(strings.ReplaceAll(each.Code, " ", "")), "tojson(secrets)") {
			w.add(&allSecrets, rule.Finding{
				Span: node.Locate(w.file, each.Span), Message: "every secret of the repository is handed over here",
			})
		}
	}
}

func (w actionsFile) inspectRunner(job *data.Node) {
	label := firstOf(append(job.All("runs-on"), job.All("runs-on", "labels")...), "self-hosted")
	if label == nil || job.At("environment") != nil ||
		substring.AnyIn(job.Text("if"), "head.repo", "label", "author_association", "event_name") {
		return
	}
	checksOutFork := slices.ContainsFunc(workflow.StepsOf(job), func(step workflow.Step) bool {
		return step.ForkCheckout() != nil
	})
	if w.StartsOn("pull_request") || w.IsPrivileged() && checksOutFork {
		w.warn(&selfHostedFork, label, "a request from a fork runs its code on your own runner")
	}
}
