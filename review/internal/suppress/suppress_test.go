package suppress_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/internal/suppress"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

var (
	printRule  = &rule.Rule{ID: "debug-code/print", AllowedBy: []string{"T201", "no-console", "print_stdout"}}
	secretRule = &rule.Rule{ID: "secret-scan/token"}
)

// texts hold an issue at the word ISSUE, and say which of the two rules they dismiss there.
var texts = map[string]string{
	"ISSUE # vetdiff:ignore debug-code -- why":                           "print",
	"ISSUE // vetdiff:ignore Debug_Code/Print, secret-scan":              "print secret",
	"<!-- vetdiff:ignore secret-scan -- why -->\nISSUE":                  "secret",
	"x = 1 # vetdiff:ignore debug-code\nISSUE":                           "",
	"# vetdiff:ignore debug-code\n\nISSUE":                               "",
	"ISSUE # vetdiff:ignore":                                             "",
	"ISSUE + 'vetdiff:ignore debug-code'":                                "",
	"ISSUE # noqa":                                                       "print",
	"ISSUE # NOQA: E501,T201":                                            "print",
	"ISSUE # noqa: E501":                                                 "",
	"# ruff: noqa: T201\n\n\nISSUE":                                      "print",
	"/* eslint-disable no-console */\n\nISSUE":                           "print",
	"/* eslint-disable */\n/* eslint-enable */\nISSUE":                   "",
	"// eslint-disable-next-line no-console\nISSUE":                      "print",
	"#[allow(clippy::print_stdout)]\nfn a() {\n    ISSUE\n}":             "print",
	"#[allow(clippy::print_stdout)]\nfn a() {\n}\nfn b() {\nISSUE":       "",
	"ISSUE\n/* eslint-disable */\n\n\n/* eslint-enable */\n# ruff: noqa": "print",
	"ISSUE # gitleaks:allow":                                             "secret",
	"ISSUE # pragma: allowlist secret":                                   "secret",
}

func dismissed(text string) string {
	file := source.NewFile("a", []byte(text))
	comments, line := suppress.Read(file), file.LineOf(max(strings.Index(text, "ISSUE"), 0))
	var names []string
	if _, yes := comments.Dismiss(printRule, false, line, line); yes {
		names = append(names, "print")
	}
	if _, yes := comments.Dismiss(secretRule, true, line, line); yes {
		names = append(names, "secret")
	}
	return strings.Join(names, " ")
}

func TestDialects(t *testing.T) {
	for text, want := range texts {
		if got := dismissed(text); got != want {
			t.Errorf("%q dismisses %q, want %q", text, got, want)
		}
	}
}

func TestABlanketCommentHidesNoFlaw(t *testing.T) {
	flaw := &rule.Rule{ID: "security/code-injection", AllowedBy: []string{"S307", "no-eval"}}
	for text, want := range map[string]bool{
		"# flake8: noqa\nISSUE":               false,
		"# ruff: noqa\nISSUE":                 false,
		"/* eslint-disable */\nISSUE":         false,
		"// phpcs:disable\nISSUE":             false,
		"# ruff: noqa: S307\nISSUE":           true,
		"/* eslint-disable no-eval */\nISSUE": true,
		"\nISSUE # noqa":                      true,
		"// eslint-disable-next-line\nISSUE":  true,
	} {
		comments := suppress.Read(source.NewFile("a", []byte(text)))
		if _, got := comments.Dismiss(flaw, false, 2, 2); got != want {
			t.Errorf("%q: dismissed is %v, want %v", text, got, want)
		}
	}
}

func FuzzOnlyASecretMarkerDismissesASecret(f *testing.F) {
	for text := range texts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		lower := strings.ToLower(text)
		if strings.Contains(dismissed(text), "secret") && !strings.Contains(lower, "allow") &&
			!strings.Contains(lower, ":ignore") {
			t.Errorf("%q dismisses a secret", text)
		}
	})
}
