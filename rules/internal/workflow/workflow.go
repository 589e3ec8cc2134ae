// Package workflow reads the pipelines of GitHub, Gitea and Forgejo, and knows which of their inputs strangers write.
// It has as much of GitLab's as the same checks need.
package workflow

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// Workflow is a workflow or a composite action.
type Workflow struct {
	File *source.File
	Root *data.Node
}

// Step is a step with the job that holds it.
type Step struct {
	*data.Node
	Job *data.Node
}

func isYAML(name string) bool { return path.Ext(name) == ".yml" || path.Ext(name) == ".yaml" }

// IsWorkflow recognises a workflow or an action by its path.
func IsWorkflow(filePath string) bool {
	dir, name := path.Split("/" + strings.ToLower(filePath))
	return isYAML(name) && (strings.HasPrefix(name, "action.y") ||
		substring.AnyIn(dir, "/.github/workflows/", "/.gitea/workflows/", "/.forgejo/workflows/"))
}

// IsLive reports whether a runner reads the file. One in a deeper folder may be a template for other projects.
func IsLive(filePath string) bool {
	return strings.HasPrefix(filePath, ".") || !strings.Contains(filePath, "/")
}

// Read lets a file that is not live be malformed.
func Read(file *source.File) (Workflow, error) {
	root, err := data.Read(file)
	if !IsLive(file.Path) && !data.IsPastLimit(err) {
		err = nil
	}
	return Workflow{file, root}, err
}

// StartsOn reports whether one of the events starts the workflow.
func (w Workflow) StartsOn(events ...string) bool {
	return slices.ContainsFunc(events, func(event string) bool {
		return w.Root.At("on", event) != nil || slices.Contains(w.Root.Texts("on"), event)
	})
}

// IsPrivileged reports whether a stranger can start the workflow, and it still gets the repository's secrets.
func (w Workflow) IsPrivileged() bool {
	return w.StartsOn("pull_request_target", "issues", "issue_comment", "workflow_run", "discussion",
		"discussion_comment", "pull_request_review", "pull_request_review_comment")
}

// Jobs returns all that can have steps.
func (w Workflow) Jobs() []*data.Node { return append(w.Root.All("jobs", "*"), w.Root.All("runs")...) }

// Steps returns those of all jobs.
func (w Workflow) Steps() (steps []Step) {
	for _, job := range w.Jobs() {
		steps = append(steps, StepsOf(job)...)
	}
	return steps
}

// StepsOf returns those of one job.
func StepsOf(job *data.Node) (steps []Step) {
	for _, step := range job.All("steps") {
		steps = append(steps, Step{step, job})
	}
	return steps
}

// Script returns the text that the step runs as code, or nil.
func (s Step) Script() *data.Node {
	uses := strings.ToLower(s.Text("uses"))
	switch {
	case substring.AnyIn(uses, "github-script", "ssh-action"):
		return s.At("with", "script")
	case strings.HasPrefix(uses, "azure/cli@") || strings.HasPrefix(uses, "azure/powershell@"):
		return s.At("with", "inlineScript")
	case substring.AnyIn(uses, "/retry@"):
		return s.At("with", "command")
	}
	return s.At("run")
}

// ForkCheckout returns the entry with which the step fetches a request's code, or nil.
func (s Step) ForkCheckout() *data.Node {
	if strings.Contains(s.Text("uses"), "/checkout") && substring.AnyIn(s.Text("with", "ref"), "pull_request.head.",
		"head_ref", "refs/pull/", "merge_commit_sha") {
		return s.At("with", "ref")
	} else if strings.Contains(s.Text("run"), "gh pr checkout") {
		return s.At("run")
	}
	return nil
}
