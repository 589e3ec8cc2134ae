package infra

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
	"github.com/vetdiff/vetdiff/rules/internal/workflow"
)

var buildsCheckout = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)(^|&&|;)\s*(\./|(ba)?sh +[\w.]|source +|\. +|python3? +[\w.]|node +[\w.]|` +
		`make\b|mvn |(npm|pnpm|yarn) +(ci|install|run|test|build)|pip3? +install +(-[er] |\.))`)
})

// inspectArtifacts finds a download from the run that started this one, followed by a script that runs what it holds.
func (w actionsFile) inspectArtifacts(job *data.Node) {
	isTrusted := substring.AnyIn(job.Text("if"), "head_repository", "event == 'push'", "event != 'pull_request'")
	if !w.StartsOn("workflow_run") || isTrusted {
		return
	}
	var download *data.Node
	folder := ""
	for _, step := range workflow.StepsOf(job) {
		uses, script := step.Text("uses"), step.Text("run")
		if download != nil && runsFrom(folder, script, step.Text("working-directory")) {
			w.warn(&poisonedArtifact, download, "a later step runs what a fork's run put into this artifact")
			return
		}
		if strings.Contains(uses, "download-artifact") &&
			(step.At("with", "run-id") != nil || !strings.HasPrefix(uses, "actions/")) {
			download, folder = step.At("uses"), step.Text("with", "path")
		} else if strings.Contains(script, "gh run download") && !substring.AnyIn(script, "--dir", " -D") {
			download, folder = step.At("run"), ""
		} else if strings.Contains(uses, "/checkout@") && path.Clean(folder) == "." && step.At("with", "path") == nil {
			download = nil // A checkout empties the folder.
		}
	}
}

func runsFrom(folder, script, workingDirectory string) bool {
	if folder = path.Clean(folder); folder == "." || path.Clean(workingDirectory) == folder {
		return buildsCheckout().MatchString(script)
	}
	for line := range strings.Lines(script) {
		words := strings.Fields(strings.ReplaceAll(line, `"`, ""))
		if len(words) > 1 && oneOf(words[0], "sh bash source . python python3 node") {
			words = words[1:]
		}
		if len(words) > 0 && strings.HasPrefix(path.Clean(words[0]), folder+"/") {
			return true
		}
	}
	return false
}

var shellVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(?:\{|env:)?(\w+)`) })

// inspectEnvFile leaves an expression in the script itself to security/workflow-injection.
func (w actionsFile) inspectEnvFile(step workflow.Step) {
	script, offset := step.At("run"), 0
	for line := range strings.Lines(script.Text()) {
		start := offset
		offset += len(line)
		written, target, appends := strings.Cut(line, ">>")
		if !appends || !substring.AnyIn(target, "GITHUB_ENV", "GITHUB_PATH") ||
			substring.AnyIn(written, "| tr ", "| sed ", "| head ", "| base64", "sum ", "//[^") {
			continue
		}
		readsArtifact := w.StartsOn("workflow_run") && substring.AnyIn(written, "cat ", "$(<") &&
			substring.AnyIn(w.file.Source(step.Job.Span), "download-artifact", "downloadArtifact",
				"gh run download")
		if readsArtifact || slices.ContainsFunc(shellVariable().FindAllStringSubmatch(written, -1),
			func(use []string) bool {
				return w.isMultiline(use[1], step)
			}) {
			found := rule.Finding{
				Span:    script.Locate(w.file, source.Span{Start: start, End: offset}),
				Message: "a stranger's text can set any variable for the steps that follow",
			}
			if w.IsPrivileged() {
				found.Severity = report.Error
			}
			w.add(&envFileInjection, found)
		}
	}
}

// isMultiline reports whether a variable holds a stranger's text that can have a line break, as a branch's name cannot.
func (w actionsFile) isMultiline(name string, step workflow.Step) bool {
	return w.IsUntrustedVariable(name, step) &&
		!substring.AnyIn(w.Variable(name, step), "head_ref", "head.ref", "head_branch", "head.label")
}
