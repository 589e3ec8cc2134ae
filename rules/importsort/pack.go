// Package importsort finds imports that the project's own sorter would move or, where it has none,
// that no known convention accepts.
package importsort

import (
	"context"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/importsort/convention"
)

// Pack returns the import-sort pack.
func Pack() rule.Pack {
	open := func(_ context.Context, setup rule.Setup) (rule.Set, error) {
		finder, err := convention.NewFinder(rule.SettingsOf[convention.Settings](setup.Settings))
		return rule.Set{Rules: []*rule.Rule{orderRule(finder)}}, err
	}
	section := rule.Section{
		Key: "import-sort", Zero: convention.Settings(nil),
		Doc: "Import conventions, for projects that configure no sorter.",
	}
	return rule.Pack{Name: "import-sort", Sections: []rule.Section{section}, Open: open}
}

func orderRule(finder convention.Finder) *rule.Rule {
	return &rule.Rule{
		ID:       "import-sort/order",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "Imports out of order",
			Explanation: "```\nimport sys\nimport os\n```\n\n" +
				"Sorted imports are quick to read and seldom conflict in a merge. If the project configures a " +
				"sorter, such as ruff, isort, gci, Biome or rustfmt, vetdiff checks that sorter's order. Otherwise " +
				"it reports only an order that no known convention accepts, and that is only a note if the project's " +
				"other files are unsorted too.\n\n" +
				"Remedy: run `vetdiff fix`, which moves no import past other code or a side-effect import. In Python " +
				"and JavaScript the order can change what a program does, so a project with no sorter needs " +
				"`--unsafe`.",
		},
		Languages: convention.Languages(),
		Triggers:  []string{"import", "use ", "using "},
		TopLevel:  true,
		AllowedBy: []string{
			"I001", "I", "unsorted-imports", "wrong-import-order", "gci", "goimports", "import/order", "import-x/order",
			"simple-import-sort/imports", "sort-imports", "organizeImports", "ImportOrdering",
			"ktlint:standard:import-ordering",
		},
		Check: func(pass *rule.Pass) error { return check(pass, finder) },
	}
}
