package render

import (
	"fmt"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
)

// Reference is the rules' documentation in Markdown. Rules that differ only in their summary share a section.
func Reference(rules []report.Rule) string {
	var texts []string
	sharing := map[string][]report.Rule{}
	for _, each := range rules {
		text := "Severity: " + each.Severity.String() + "."
		if each.CWE != 0 {
			text += fmt.Sprintf(" CWE-%d.", each.CWE)
		}
		text = strings.TrimSpace(text + "\n\n" + strings.TrimSpace(each.Explanation))
		if sharing[text] == nil {
			texts = append(texts, text)
		}
		sharing[text] = append(sharing[text], each)
	}
	var sections []string
	for _, text := range texts {
		first, others := sharing[text][0], sharing[text][1:]
		section := fmt.Sprintf("## %s\n\n%s. %s\n", first.ID, strings.TrimSuffix(first.Summary, "."), text)
		if len(others) > 0 {
			section += "\nThe same holds for:\n\n"
		}
		for _, each := range others {
			section += fmt.Sprintf("- `%s`: %s\n", each.ID, each.Summary)
		}
		sections = append(sections, section)
	}
	return strings.Join(sections, "\n")
}
