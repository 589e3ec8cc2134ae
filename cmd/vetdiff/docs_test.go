package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/vetdiff/vetdiff/review/config"
)

func pages(t *testing.T) map[string]string {
	top, _ := filepath.Glob(filepath.Join(docsDir, "..", "*.md"))
	manual, _ := filepath.Glob(filepath.Join(docsDir, "*.md"))
	texts := map[string]string{}
	for _, page := range append(top, manual...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		texts[page] = string(text)
	}
	return texts
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	texts, punctuation := pages(t), regexp.MustCompile(`[^a-z0-9 \n#-]`)
	for page, text := range texts {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`).FindAllStringSubmatch(text, -1) {
			target := page
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(texts[target]), ""), " ", "-")
			if _, err := os.Stat(target); err != nil || link[2] != "" && !strings.Contains(anchors, "#-"+link[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", page, link[0])
			}
		}
	}
}

func TestEachClaimOfTheThreatModelNamesARealTest(t *testing.T) {
	names := regexp.MustCompile("`((?:Test|Fuzz)\\w+)`").FindAllStringSubmatch(
		pages(t)[filepath.Join(docsDir, "threat-model.md")], -1)
	if len(names) == 0 {
		t.Fatal("the threat model names no test")
	}
	for _, name := range names {
		search := exec.CommandContext(t.Context(), "git", "grep", "--no-index", "-qF", "func "+name[1]+"(", "--",
			"*_test.go")
		if search.Dir = filepath.Dir(docsDir); search.Run() != nil {
			t.Errorf("there is no %s", name[1])
		}
	}
}

func TestTheDocumentedSettingsAreValid(t *testing.T) {
	schema, err := settingsSchema(t).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	examples := 0
	for page, text := range pages(t) {
		for _, example := range regexp.MustCompile("(?s)```ya?ml\n(# \\.vetdiff\\.yml\n.*?)```").FindAllSubmatch(
			[]byte(text), -1) {
			examples++
			var document any
			if _, err := config.SchemaOf(builtInPacks()).Parse(page, example[1]); err != nil {
				t.Error(err)
			} else if err := yaml.Unmarshal(example[1], &document); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if err := schema.Validate(document); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
	if examples == 0 {
		t.Error("the docs have no example")
	}
}
