package security_test

import (
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/security"
)

func TestFixtures(t *testing.T) { ruletest.Run(t, security.Pack()) }

func TestBidiControls(t *testing.T) {
	ruletest.RunFiles(t, security.Pack(), madeup.Files{"a.js": "if (admin) { /*\u202e } \u2066if (x)\u2069 \u2066 */ go() } // want: bidi-control error\n" +
		"const a = 'x\u202eabc\u202c' // want: bidi-control warning\nconst b = '\u2067\u05e9\u05dc\u05d5\u05dd\u2069'\n"})
}
