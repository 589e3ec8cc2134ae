package gitleaks

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/custom/secretformat"
)

const sample = `
title = "ours"
[extend]
useDefault = true
path = "shared.toml"
disabledRules = ["gcp-api-key", "unheard-of"]

[[rules]]
id = "Shop_Key"
description = "A shop key"
regex = '''shop_(\w{8})'''
secretGroup = 1
entropy = 2
keywords = ["shop_"]
  [rules.allowlist]
  stopwords = ["sandbox"]

[[rules]]
id = "generic-api-key"
  [[rules.allowlists]]
  condition = "AND"
  paths = ['^seeds/']
  regexTarget = "line"
  regexes = ['demo']

[[rules]]
id = "keystore"
path = '\.jks$'

[[rules]]
id = "broken"
regex = '(?<=a)b'

[allowlist]
description = "old"
commits = ["abcdef1234"]
paths = ['^attic/']
regexes = ['^0+$']
`

func TestConfig(t *testing.T) {
	want := rule.SecretSettings{
		Formats: []rule.SecretFormat{{ID: "shop-key", Pattern: `shop_(\w{8})`, Group: 1, Entropy: 2, Keywords: []string{"shop_"}, Message: "A shop key"}},
		Allow: []rule.SecretAllowance{
			{Rules: []string{"custom/shop-key"}, Words: []string{"sandbox"}},
			{Rules: []string{"secret-scan/generic-secret", "secret-scan/password"}, PathPatterns: []string{"^seeds/"}, Lines: []string{"demo"}},
			{Rules: []string{"secret-scan/google-credential"}, PathPatterns: []string{".*"}, Reason: "disabled in gitleaks"},
			{PathPatterns: []string{"^attic/"}, Reason: "old"},
			{Values: []string{"^0+$"}, Reason: "old"},
		},
	}
	for _, saved := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		got, err := ConvertConfig([]byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got.Secrets, want) {
			t.Errorf("got %+v", got.Secrets)
		}
		checkLeftOut(t, got, "shared.toml", `"broken"`, `"keystore"`, `"unheard-of"`)
	}
	if _, err := ConvertConfig([]byte("\n[[rules]\n")); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("got %v", err)
	}
}

func checkLeftOut(t *testing.T, c *Conversion, want ...string) {
	t.Helper()
	if len(c.LeftOut) != len(want) {
		t.Fatalf("left out: %q", c.LeftOut)
	}
	for i, part := range want {
		if !strings.Contains(c.LeftOut[i], part) {
			t.Errorf("%q does not name %s", c.LeftOut[i], part)
		}
	}
}

func findAtLineThree(commit, path string) ([]report.Issue, error) {
	if path == "gone" {
		return nil, errors.New("no such file")
	}
	return []report.Issue{{Fingerprint: "f" + commit, Location: report.Location{Path: path, Line: 3, EndLine: 3}}}, nil
}

func TestDismissals(t *testing.T) {
	c := &Conversion{allowedCommits: []string{"1234567", "--all"}}
	got := c.Dismissals([]byte("# why\r\n./a:jwt:3\r\na:other:3\nabcdef1:dir\\b:c:jwt:3\na:jwt:4\nnonsense\ngone:jwt:3\n"), findAtLineThree)
	want := []Dismissal{
		{"f", "a", "ignored in .gitleaksignore"},
		{"fabcdef1", "dir/b:c", "ignored in .gitleaksignore"},
		{"f1234567", "", "its commit is allowed in .gitleaks.toml"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
	checkLeftOut(t, c, "nothing at a:4", "line 6", "no such file", "--all")
}

func FuzzConversion(f *testing.F) {
	f.Add([]byte(sample), []byte("abcdef1:a:jwt:3"))
	f.Fuzz(func(t *testing.T, config, ignored []byte) {
		c, err := ConvertConfig(config)
		if err != nil {
			return
		}
		c.Dismissals(ignored, findAtLineThree)
		if _, err := secretformat.Detectors(&rule.Settings{Secrets: c.Secrets}); err != nil {
			t.Fatalf("the converted settings are refused: %v", err)
		}
	})
}
