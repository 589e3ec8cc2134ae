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
			Explanation: "Imports in a fixed order are quick to read and seldom conflict in a merge. " +
				"Where the project configures a sorter, such as ruff, isort, gci, Biome or rustfmt, its order holds. " +
				"Elsewhere a run of adjacent imports is reported only if no known convention accepts it, " +
				"and is only a note if the project's other files keep no order either.\n\n" +
				"`vetdiff fix` sorts them. Comments move with their import, and nothing crosses code or a " +
				"side-effect import. In Python and JavaScript importing runs code, so without a sorter of the " +
				"project's that takes `--unsafe`.",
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
