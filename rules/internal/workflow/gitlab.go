package workflow

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// IsGitLab recognises a GitLab pipeline, or a part of one, by its path.
func IsGitLab(filePath string) bool {
	dir, name := path.Split("/" + strings.ToLower(filePath))
	return isYAML(name) && (strings.Contains(name, "gitlab-ci") || substring.AnyIn(dir, "/.gitlab/ci/", "/.gitlab-ci/"))
}

// GitLabScripts returns each command of a job, or of the pipeline's defaults, with nested lists flattened.
func GitLabScripts(job *data.Node) (scripts []*data.Node) {
	for _, key := range []string{"before_script", "script", "after_script"} {
		for node := range job.At(key).Walk() {
			if node.Is(data.Scalar) {
				scripts = append(scripts, node)
			}
		}
	}
	return scripts
}

// GitLabUntrusted is a pattern for a use of the variables that the author of a commit or a request writes.
const GitLabUntrusted = `\$\{?(?:CI_COMMIT_(?:MESSAGE|TITLE|DESCRIPTION|AUTHOR|TAG_MESSAGE)|GITLAB_USER_NAME|` +
	`CI_MERGE_REQUEST_(?:TITLE|DESCRIPTION|SOURCE_BRANCH_NAME)|CI_EXTERNAL_PULL_REQUEST_SOURCE_BRANCH_NAME)\b\}?`

// GitLabInjection matches, as its first group, such a variable in a text that is then run as code. GitLab hands
// variables to the shell as variables, so only a second round of evaluation is a flaw.
var GitLabInjection = sync.OnceValue(func() *regexp.Regexp {
	const runsText = `\b(?:(?:ba|z|da)?sh +-\w*c|python[\d.]* +-c|(?:node|ruby|perl) +-e|ssh +[^"'\n;|&]+)` +
		` +"(?:[^"\\]|\\.)*?`
	return regexp.MustCompile(`(?:\beval +(?:"(?:[^"\\]|\\.)*?|[^"'\n;|&\\]*?)|` + runsText + `)(` + GitLabUntrusted +
		`)`)
})
