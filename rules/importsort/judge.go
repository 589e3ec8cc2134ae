package importsort

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/importsort/convention"
)

// flaw is one place where a unit breaks a convention.
type flaw struct {
	at      entry
	message string
}

// disorder is a unit that no convention accepts, with the convention that its fix follows.
type disorder struct {
	unit
	*convention.Convention
	first flaw
}

func judge(all []unit, policy convention.Policy) (disorders []disorder) {
	for _, u := range all {
		var nearest disorder
		fewest := -1
		for i := 0; i < len(policy.Conventions) && fewest != 0; i++ {
			found := flaws(u, &policy.Conventions[i])
			switch {
			case len(found) == 0:
				fewest = 0
			case i == 0, len(found) < fewest && policy.Source == "":
				nearest, fewest = disorder{u, &policy.Conventions[i], found[0]}, len(found)
			}
		}
		if fewest > 0 {
			disorders = append(disorders, nearest)
		}
	}
	return disorders
}

func flaws(u unit, c *convention.Convention) (found []flaw) {
	var before *convention.Import
	for _, e := range u {
		if c.Unsure == nil || !c.Unsure(e.Import) {
			switch {
			case before == nil:
			case c.Order(before, e.Import) > 0:
				found = append(found, flaw{
					e, fmt.Sprintf("%s belongs before %s", describe(e.Import, before), describe(before, e.Import)),
				})
			case c.NeedsGap && !e.blankAbove && c.Gap(before, e.Import) > 0:
				found = append(found, flaw{e, describe(e.Import, before) + " starts another group, after a blank line"})
			}
			before = e.Import
		}
		if !slices.Equal(e.Names, sortedNames(e, c)) {
			found = append(found, flaw{e, "the names from `" + e.Module + "` are out of order"})
		}
	}
	return found
}

// describe names an import so that it differs from another.
func describe(statement, other *convention.Import) string {
	if statement.Module == other.Module && len(statement.Names) > 0 {
		return "`" + statement.Names[0].Name + "`"
	}
	return "`" + statement.Module + "`"
}

// sortedNames leaves a statement with a comment inside as it is, because that may belong to one of the names.
func sortedNames(e entry, c *convention.Convention) []ast.ImportedName {
	if c.Names == nil || len(e.Names) < 2 || strings.Contains(e.Node.Text(), "#") {
		return e.Names
	}
	return slices.SortedStableFunc(slices.Values(e.Names), c.Names)
}
