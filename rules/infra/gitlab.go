package infra

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/internal/workflow"
)

var gitLabPatterns = sync.OnceValues(func() (multilineInput, trustsName *regexp.Regexp) {
	return regexp.MustCompile(`\$\{?CI_(COMMIT_(MESSAGE|DESCRIPTION|TAG_MESSAGE)|MERGE_REQUEST_DESCRIPTION)\b` +
			`[^|>\n]*>>? *"?([^\s"]+)`),
		regexp.MustCompile(`\$(CI_COMMIT_AUTHOR|GITLAB_USER_NAME)\s*=[=~]`)
})

func inspectGitLab(s *subject) error {
	documents, err := data.Documents(s.file)
	for _, root := range documents {
		s.inspectIncludes(root)
		for _, job := range append(root.All("*"), root) {
			s.inspectGitLabJob(job)
			for _, script := range workflow.GitLabScripts(job) {
				err = cmp.Or(err, s.inspectScript(script, false))
			}
		}
	}
	return err
}

func (s *subject) inspectGitLabJob(job *data.Node) {
	for _, variable := range job.At("variables").Entries() {
		value := cmp.Or(variable.Text(), variable.Text("value"))
		if oneOf(variable.Key, "CI_DEBUG_TRACE CI_DEBUG_SERVICES") && oneOf(value, "true 1") {
			s.add(&allSecrets, rule.Finding{
				Span: variable.Entry(), Message: "the job's log will show every variable, secrets included",
				Help: "remove it, and rotate the secrets if it has run",
			})
		}
		s.inspectVariable(variable.Key, value, variable.Entry())
	}
	multilineInput, trustsName := gitLabPatterns()
	for _, each := range job.All("rules") {
		if each.Text("when") != "never" && trustsName.MatchString(each.Text("if")) {
			s.warn(&spoofableActor, each.At("if"), "anyone can write this name into a commit or a profile")
		}
	}
	reports := job.Texts("artifacts", "reports", "dotenv")
	for _, script := range workflow.GitLabScripts(job) {
		for _, at := range multilineInput.FindAllStringSubmatchIndex(script.Value, -1) {
			if slices.Contains(reports, script.Value[at[len(at)-2]:at[len(at)-1]]) {
				s.add(&envFileInjection, rule.Finding{
					Span: script.Locate(s.file, source.Span{Start: at[0], End: at[1]}), Severity: report.Error,
					Message: "the author's text can set any variable for the jobs that follow",
					Help:    "read the variable in the job that needs it",
				})
			}
		}
	}
}

// include returns what an entry takes from elsewhere, and at which revision.
func include(entry *data.Node) (name, revision string, at *data.Node) {
	if component := entry.At("component"); component != nil {
		name, revision, _ = strings.Cut(component.Value, "@")
		return name, revision, component
	} else if project := entry.At("project"); project != nil {
		return project.Value, entry.Text("ref"), cmp.Or(entry.At("ref"), project)
	}
	at = cmp.Or(entry.At("remote"), entry)
	if !strings.HasPrefix(at.Text(), "http") || entry.At("integrity") != nil {
		return "", "", nil
	}
	for part := range strings.SplitSeq(at.Value, "/") {
		if isCommit(part) || isBranch(part) {
			return strings.Replace(at.Value, "/"+part+"/", "/", 1), part, at
		}
	}
	return at.Value, "", at
}

func (s *subject) inspectIncludes(root *data.Node) {
	pinned := map[string]bool{}
	if before := s.before(); before != nil {
		documents, _ := data.Documents(before) // A base that does not parse pinned nothing.
		for _, entry := range (&data.Node{Kind: data.List, Children: documents}).All("include") {
			name, revision, _ := include(entry)
			pinned[name] = isCommit(revision)
		}
	}
	for _, entry := range root.All("include") {
		// A project is on the same server, and so is usually the team's own.
		switch name, revision, at := include(entry); {
		case at == nil || isCommit(revision):
		case pinned[name]:
			s.warn(&unpinnedAction, at, "this was pinned to a commit, and no longer is")
		case strings.HasPrefix(name, "http://"):
			s.warn(&plainHTTPDownload, at, "the pipeline takes its jobs from an address without TLS")
		case isBranch(revision) && entry.At("project") == nil && !strings.Contains(name, "$"):
			s.warn(&unpinnedAction, at, "whatever is pushed to "+revision+" there runs here")
		}
	}
}
