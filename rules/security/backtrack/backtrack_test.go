package backtrack_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/rules/security/backtrack"
)

func TestGrowth(t *testing.T) {
	for want, patterns := range map[backtrack.Growth][]string{
		backtrack.Exponential: {
			`^(a+)+$`, `^(?:a*)*b`, `^(\w+\s?)*$`, `^(\w|\d\d)+$`, `^(a|aa)+$`, `^(.*,)*x`, `^([a-z]+\.?)+@`,
			`^(\u0061+)+\Z`, `^(a{1,})+$`, `(?i)^(a+A+)+$`, `^(a|a)*$`, `^(\w|\d)+$`,
		},
		backtrack.Polynomial: {`^\d*\d+$`, `^.*a.*b$`, `\s+$`, ` *, *`, `^\s*(.*)\s*;`, `[a-z]+@`},
		backtrack.Unjudged:   {"^" + strings.Repeat("[bc]", 100) + "(a+)+$"},
		backtrack.Linear: {
			strings.Repeat("[bc]", 100) + "a{2}",
			``, `abc`, `^[a-z]+$`, `^\d+\.\d+$`, `^(\w+,)*\w+$`, `^(ab+)+$`, `^"([^"\\]|\\.)*"$`, `^\d{1,3}\d{1,3}$`,
			// Nothing after the repetitions can fail, so the engine never goes back.
			`(a+)+`, `\s+`,
		},
	} {
		for _, pattern := range patterns {
			if got := backtrack.Analyse(pattern, false); got != want {
				t.Errorf("%s: got growth %d, want %d", pattern, got, want)
			}
		}
	}
}

func TestAPatternTriedOnlyAtTheStartIsNotRetried(t *testing.T) {
	if got := backtrack.Analyse(`\s+$`, true); got != backtrack.Linear {
		t.Errorf("got growth %d, want linear", got)
	}
}

func TestWhatIsNotUnderstoodCountsAsLinear(t *testing.T) {
	for _, pattern := range []string{`^(a++)+$`, `^(?>a+)+$`, `^(?=(a+))\1+$`, `(?x)^(a+)+$`, `(a+`, `a+\`} {
		if got := backtrack.Analyse(pattern, false); got != backtrack.Linear {
			t.Errorf("%s: got growth %d, want linear", pattern, got)
		}
	}
}
