package gitleaks

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/custom"
	"github.com/vetdiff/vetdiff/rules/custom/secretformat"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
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
	want := secretconfig.Settings{
		Formats: []secretconfig.Format{
			{
				ID: "shop-key", Pattern: `shop_(\w{8})`, Group: 1, Entropy: 2, Keywords: []string{"shop_"},
				Message: "A shop key",
			},
		},
		Allow: []secretconfig.Allowance{
			{Rules: []string{"custom/shop-key"}, Words: []string{"sandbox"}},
			{
				Rules:        []string{"secret-scan/generic-secret", "secret-scan/password"},
				PathPatterns: []string{"^seeds/"}, Lines: []string{"demo"},
			},
			{
				Rules: []string{"secret-scan/google-credential"}, PathPatterns: []string{".*"},
				Reason: "disabled in gitleaks",
			},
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

func TestTriageSurvivesTheSwitch(t *testing.T) {
	repo := madeup.NewRepo(t)
	line := func(seed uint64) string { return "t = " + madeup.GitHubToken(seed) + "\n" }
	root := repo.Commit("one", madeup.Files{"gone.txt": line(1)})
	allowed := repo.Commit("two", madeup.Files{"gone.txt": line(2), "own.txt": "shop_k3Vq9zLp\n"})
	own := repo.Commit("three", madeup.Files{"gone.txt": "", "own.txt": "\nshop_w8Hn2xRd\n"})
	repo.Commit("four", madeup.Files{
		"dir/now.txt": line(3) + line(4),
		ConfigFile:    strings.Replace(sample, "abcdef1234", allowed, 1),
		IgnoreFile: "# why\r\n" + root + ":gone.txt:github-pat:1\r\n" + own +
			":own.txt:Shop_Key:2\n./dir\\now.txt:github-pat:1\n" +
			"dir/now.txt:jwt:9\nnonsense\n1234567890:a:jwt:1\n",
	})
	request := review.Request{
		Repo: repo.Repo, Packs: []rule.Pack{secretscan.Pack(), custom.Pack()}, Target: review.History{},
	}
	converted, err := Convert(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	converted.LeftOut = converted.LeftOut[4:]
	checkLeftOut(t, converted, "nothing at dir/now.txt:9", "line 6", "does not have its commit")

	settings, err := yaml.Marshal(map[string]any{"secrets": converted.Secrets})
	if err = errors.Join(err, ignorefile.Append(repo.Dir, converted.Ignored...)); err != nil {
		t.Fatal(err)
	}
	repo.Write(madeup.Files{".vetdiff.yml": string(settings)})
	result, err := review.Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Issues) != 1 || result.Issues[0].Path != "dir/now.txt" || result.Issues[0].Line != 2 ||
		len(result.Suppressed) != 5 {
		t.Errorf("open: %+v\nsuppressed: %+v", result.Issues, result.Suppressed)
	}
}

func FuzzConversion(f *testing.F) {
	f.Add([]byte(sample), []byte("abcdef1:a:jwt:3"))
	f.Fuzz(func(t *testing.T, config, ignored []byte) {
		c, err := ConvertConfig(config)
		if err != nil {
			return
		}
		c.convertIgnored(ignored, func(string, string) ([]report.Issue, error) { return nil, nil })
		if _, err := secretformat.Detectors(rule.Settings{c.Secrets}); err != nil {
			t.Fatalf("the converted settings are refused: %v", err)
		}
	})
}
