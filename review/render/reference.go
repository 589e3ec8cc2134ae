package render

import (
	"fmt"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// Reference is the rules' documentation in Markdown.
func Reference(rules []report.Rule) string {
	var sections []string
	for _, each := range rules {
		facts := "Severity: " + each.Severity.String() + "."
		if each.CWE != 0 {
			facts += fmt.Sprintf(" CWE-%d.", each.CWE)
		}
		section := fmt.Sprintf("## %s\n\n%s. %s\n", each.ID, strings.TrimSuffix(each.Summary, "."), facts)
		if explanation := strings.TrimSpace(each.Explanation); explanation != "" {
			section += "\n" + explanation + "\n"
		}
		sections = append(sections, section)
	}
	return strings.Join(sections, "\n")
}
