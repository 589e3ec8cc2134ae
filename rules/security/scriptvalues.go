package security

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

var (
	// plainValue matches a variable with no filter, and the tags around scripts.
	plainValue = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{-?\s*([A-Za-z_][\w.]*)\s*-?\}\}|(?i:</?script\b)`)
	})
	// harmlessName matches the names of numbers, dates and what the framework makes.
	harmlessName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(^|[._])(id|pk|count|index|total|number|num|size|page|year|date|at|` +
			`json|js|token|nonce|super)$|^(loop|forloop)\.`)
	})
)

// checkScriptValues reports the variables of a Jinja or Django template that stand in a script as code.
func checkScriptValues(pass *rule.Pass) {
	text := pass.File.Text
	if !bytes.Contains(text, []byte("{{")) || source.RoleOf(pass.File.Path) != source.Product ||
		!strings.Contains("/"+pass.File.Path, "/templates/") {
		return
	}
	inScript := false
	for _, match := range plainValue().FindAllSubmatchIndex(text, -1) {
		switch {
		case match[2] < 0:
			// A script with another type is data or a template for the browser, not code.
			tag, _, _ := bytes.Cut(text[match[0]:min(len(text), match[0]+200)], []byte(">"))
			inScript = tag[1] != '/' && (!bytes.Contains(tag, []byte("type=")) ||
				model.ContainsAny(string(tag), "javascript", "module"))
		case inScript && !harmlessName().Match(text[match[2]:match[3]]) && !isQuoted(pass.File, match[0]):
			pass.Report(rule.Finding{
				Span: source.Span{Start: match[0], End: match[1]}, Confidence: report.Medium,
				Message: "this becomes code in a script, where escaping for HTML does not help",
				Help:    "write it with the filter tojson, or with json_script in Django",
			})
		}
	}
}

func isQuoted(file *source.File, offset int) bool {
	const longestLine = 500
	before := file.Text[max(file.Line(file.LineOf(offset)).Start, offset-longestLine):offset]
	return bytes.Count(before, []byte(`"`))%2 == 1 || bytes.Count(before, []byte("'"))%2 == 1 ||
		bytes.Count(before, []byte("`"))%2 == 1
}
