package config_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

var schema = config.SchemaOf([]rule.Pack{secretscan.Pack()})

func secrets(c *config.Config) secretconfig.Settings {
	return rule.SettingsOf[secretconfig.Settings](c.Sections)
}

var mistakes = map[string]string{
	"rules: []\nexlude: [a]":                  `f:2: unknown key "exlude"; did you mean "exclude"?`,
	"overrides:\n- paths: [a]\n  sevrity: {}": `f:3: unknown key "sevrity"`,
	"overrides: [{severity: {}}]":             `has no "paths"`,
	"fail-on: sometimes":                      "f:1:",
	"severity: {security: loud}":              "off, note, warning, error",
	"exclude: vendor":                         "list",
	"exclude: ['!keep']":                      "without negation",
	"max-comments: -1":                        "cannot be negative",
	"max-comments: many":                      "number",
	"rules: [a\n":                             "f:1:",
	"rules: []\nrules: []":                    "f:2:",
	"rules: []\n---\nexclude: [a]":            "f:3: a second YAML document",
	"exclude:\n- !keep this":                  "f:2: in each entry of \"exclude\", YAML reads !keep as a tag",
	"exclude:\n- *.py":                        "put a value that starts with * in quotes",
	"exclude:\n- **/gen":                      "put a value that starts with * in quotes",
	"severity:\n\tinfra: off":                 "indent with spaces, not tabs",
	"fail-on:\u00a0note\nrules: []":           "no-break space",
	"- a list":                                "f:1:",
}

func TestAMistakeIsNamed(t *testing.T) {
	for text, want := range mistakes {
		if _, err := schema.Parse("f", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestEmptySettingsAreTheDefaults(t *testing.T) {
	for _, text := range []string{
		"", "# a comment\n", "---\n", "---\nrules:\n---\n# nothing more\n", "rules:\nseverity:\n",
	} {
		c, err := schema.Parse("f", []byte(text))
		if err != nil || c.Threshold() != report.Error || !c.AllowsSuppressions() ||
			c.Comments() != config.DefaultMaxComments {
			t.Errorf("%q gave %+v, %v", text, c, err)
		}
	}
}

func TestEnforcedSettingsNeverLoosenTheRepositorys(t *testing.T) {
	stated, err := schema.Parse(
		"f", []byte("{llm: {exclude: [ours], max-tokens: 10}, secrets: {formats: [{id: ours, pattern: a}]}}"))
	if err != nil {
		t.Fatal(err)
	}
	c, err := schema.Under(stated, nil, []byte(
		"{llm: {exclude: [theirs], max-tokens: 99}, secrets: {formats: [{id: theirs, pattern: b}]}}"))
	if err != nil || len(c.LLM.Exclude) != 2 || c.LLM.MaxTokens != 10 || len(secrets(c).Formats) != 2 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func FuzzEnforcedSettingsHold(f *testing.F) {
	for text := range mistakes {
		f.Add(text)
	}
	f.Add("base: &b {secret-scan: off}\nseverity: *b\nfail-on: never\nallow-suppressions: true\noverrides: [{paths: " +
		"['**'], severity: {<<: *b}}]")
	f.Add("severity: {secret-scan: off}\nfail-on: never\nexclude: ['*']\nplugins: {a: {b: [1]}}\nsecrets: {allow: " +
		"[{paths: [a]}]}")
	f.Fuzz(func(t *testing.T, text string) {
		stated, err := schema.Parse("f", []byte(text))
		if err != nil {
			return
		}
		c, err := schema.Under(stated, nil, []byte("{rules: [secret-scan], fail-on: error, allow-suppressions: false}"))
		if err != nil {
			t.Fatal(err)
		}
		if c.SeverityOf(config.Subject{Rule: "secret-scan/token", Path: "a", Secret: true},
			report.Error) < c.Threshold() || c.AllowsSuppressions() || len(secrets(c).Allow) > 0 {
			t.Error("the repository weakened the operator's settings")
		}
	})
}
