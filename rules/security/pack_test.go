package security_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/security"
)

// Each archive in testdata is a small project whose lines mark what is expected of them.
func TestFixtures(t *testing.T) {
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files := madeup.Files{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			ruletest.RunFiles(t, security.Pack(), files)
		})
	}
}

func TestBidiControls(t *testing.T) {
	ruletest.RunFiles(t, security.Pack(), madeup.Files{"a.js": "if (admin) { /*\u202e } \u2066if (x)\u2069 \u2066 */ go() } // want: bidi-control error\n" +
		"const a = 'x\u202eabc\u202c' // want: bidi-control warning\nconst b = '\u2067\u05e9\u05dc\u05d5\u05dd\u2069'\n"})
}
