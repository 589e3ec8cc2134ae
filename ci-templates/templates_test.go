package citemplates

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestWorkflowsHoldTheirPlaceholders(t *testing.T) {
	for forge, placeholders := range map[string][]string{
		"github": {Source}, "gitlab": {Source, Image}, "gitea": {Image},
	} {
		text, err := Files.ReadFile(forge + "/workflow.yml")
		for _, placeholder := range placeholders {
			if !bytes.Contains(text, []byte(placeholder)) {
				t.Errorf("%s lacks %s: %v", forge, placeholder, err)
			}
		}
	}
}

// TestGitLabFilesAgainstTheSchema needs GitLab's published schema in the folder that VETDIFF_SCHEMAS names.
func TestGitLabFilesAgainstTheSchema(t *testing.T) {
	folder := os.Getenv("VETDIFF_SCHEMAS")
	if folder == "" {
		t.Skip("VETDIFF_SCHEMAS is not set")
	}
	schema := jsonschema.NewCompiler().MustCompile(filepath.Join(folder, "gitlab-ci.json"))
	for _, path := range []string{"gitlab/include.yml", "gitlab/workflow.yml", "../.gitlab-ci.yml"} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for document := range bytes.SplitSeq(text, []byte("\n---\n")) {
			var value any
			if err = yaml.Unmarshal(document, &value); err == nil {
				err = schema.Validate(value)
			}
			if err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestGitLabFilesStartThePipelinesThatGitLabNeeds(t *testing.T) {
	for path, rule := range map[string]string{
		"gitlab/workflow.yml": `$CI_PIPELINE_SOURCE == "merge_request_event"`,
		"gitlab/include.yml":  `$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH`,
	} {
		if text, err := os.ReadFile(path); !bytes.Contains(text, []byte("- if: "+rule)) {
			t.Errorf("%s lacks the rule %s: %v", path, rule, err)
		}
	}
}
