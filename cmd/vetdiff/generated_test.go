package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

var docsDir = filepath.Join("..", "..", "docs")

func checkGenerated(t *testing.T, name, want string) {
	t.Helper()
	path := filepath.Join(docsDir, name)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("docs/%s is out of date; run `go test ./cmd/vetdiff -run Generated -update`", name)
	}
}

func TestGeneratedRuleReference(t *testing.T) {
	rules, err := review.Rules(t.Context(), review.Request{Repo: git.Repo{Dir: t.TempDir()}, Packs: builtInPacks()})
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range rules {
		if each.Summary == "" || each.Explanation == "" {
			t.Errorf("%s has no documentation", each.ID)
		}
	}
	checkGenerated(t, "rules.md", "<!-- Generated from the rules' own documentation. DO NOT EDIT. -->\n\n# Rules\n\n"+
		"`vetdiff rules ID` prints the same text. Each rule has a usual severity, which the evidence can raise or "+
		"lower.\n\n"+render.Reference(foldProviders(rules)))
}

func settingsSchema(t *testing.T) *jsonschema.Schema {
	schema, err := jsonschema.ForType(config.SchemaOf(builtInPacks()).Type(),
		&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
			reflect.TypeFor[report.Severity](): {Enum: []any{"note", "warning", "error", "never"}},
			reflect.TypeFor[config.Level]():    {Enum: []any{"off", "note", "warning", "error"}},
		}})
	if err != nil {
		t.Fatal(err)
	}
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", config.Names[0]
	return schema
}

func TestGeneratedSchema(t *testing.T) {
	written, err := json.MarshalIndent(settingsSchema(t), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	checkGenerated(t, "vetdiff.schema.json", string(written)+"\n")
}
