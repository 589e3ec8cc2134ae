package security_test

import (
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/security"
)

// Any text, as code in any language, is lowered and analysed without a failure, and its issues stand on its lines.
func FuzzAnalysis(f *testing.F) {
	extensions := []string{".py", ".js", ".ts", ".tsx", ".go", ".java", ".kt", ".cs", ".php", ".rb", ".rs", ".c", ".sh"}
	all, random := projects(f, "*-libraries"), seeded()
	for _, project := range slices.Sorted(maps.Keys(all)) {
		for _, name := range slices.Sorted(maps.Keys(all[project])) {
			language, code := slices.Index(extensions, path.Ext(name)), all[project][name]
			// Code with a piece cut out has the missing and misplaced nodes that lowering must put up with.
			for i := 0; language >= 0 && i < 4; i++ {
				start := random.IntN(len(code) + 1)
				f.Add(uint8(language), code[:start]+code[min(len(code), start+random.IntN(40)):])
			}
		}
	}
	f.Fuzz(func(t *testing.T, language uint8, code string) {
		name := "a" + extensions[int(language)%len(extensions)]
		lines := 1 + strings.Count(code, "\n") + strings.Count(code, "\r")
		for _, issue := range ruletest.Scan(t, security.Pack(), madeup.Files{name: code}) {
			if issue.Path != name || issue.Line < 1 || issue.Line > lines {
				t.Errorf("%s stands on %s:%d, in a file of %d lines", issue.Rule, issue.Path, issue.Line, lines)
			}
		}
	})
}
