package infra

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/internal/workflow"
)

// kind is what a path says that its file is.
type kind uint8

const (
	other kind = iota
	actions
	gitLab
	dockerfile
	terraform
	springSettings
	agentSettings
	// manifest is any other YAML, which may turn out to be a compose file, a chart's values or for Kubernetes.
	manifest
)

func kindOf(filePath string) kind {
	lower := strings.ToLower(filePath)
	name, extension := path.Base(lower), path.Ext(lower)
	isYAML := extension == ".yml" || extension == ".yaml"
	switch {
	case extension == ".tf" || name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars"):
		return terraform
	case isAgentSettings(lower):
		return agentSettings
	case (isYAML || extension == ".properties") &&
		(strings.HasPrefix(name, "application") || strings.HasPrefix(name, "bootstrap")):
		return springSettings
	case isYAML && workflow.IsWorkflow(lower):
		return actions
	case isYAML && workflow.IsGitLab(lower):
		return gitLab
	case isYAML:
		return manifest
	case isDockerfile(name):
		return dockerfile
	}
	return other
}

// isDockerfile knows Dockerfile.prod and api.Dockerfile, and that dockerfile.go is neither.
func isDockerfile(name string) bool {
	isNamed := strings.HasPrefix(name, "dockerfile") || strings.HasPrefix(name, "containerfile")
	extension := path.Ext(name)
	return extension == ".dockerfile" || extension == ".containerfile" || isNamed && syntax.Detect(name, nil) == "" &&
		!slices.Contains([]string{".md", ".rst", ".txt", ".json", ".dockerignore"}, extension)
}

// isForDevelopment reports whether a file serves tests, examples or a developer's own machine.
func isForDevelopment(filePath string, of kind) bool {
	if of == actions || of == gitLab {
		// A pipeline that runs the tests has real secrets.
		return !workflow.IsLive(filePath) && source.RoleOf(path.Dir(filePath)+"/file") != source.Product
	}
	if source.RoleOf(filePath) != source.Product || source.IsFixture(filePath) {
		return true
	}
	// A cloud's or a cluster's "dev" is as reachable as its "prod".
	name := strings.ToLower(path.Base(filePath))
	if of != dockerfile && of != springSettings && !strings.Contains(name, "compose") {
		return strings.Contains(filePath, ".devcontainer/")
	}
	return slices.ContainsFunc(words.Split(filePath), func(word string) bool {
		return slices.Contains([]string{
			"dev", "develop", "development", "devcontainer", "local", "override", "debug", "test", "tests", "ci",
			"playwright", "selenium",
		}, word)
	})
}
