package importsort

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// rewrite returns the edit that puts a unit in order. Its text starts and ends as the unit's lines do.
func rewrite(file *source.File, d disorder) rule.Edit {
	sorted := d.sorted()
	var text strings.Builder
	for i, e := range sorted {
		switch {
		case i == 0:
		case d.Gap != nil:
			text.WriteString(strings.Repeat("\n", 1+d.Gap(sorted[i-1].Import, e.Import)))
		default:
			text.Write(file.Text[d.unit[i-1].lines.End:d.unit[i].lines.Start])
		}
		// Python's sorters put a blank line above a comment.
		if i > 0 && d.Gap != nil && file.Language == syntax.Python &&
			e.lines.Start < file.Line(file.LineOf(e.Node.Start)).Start && d.Gap(sorted[i-1].Import, e.Import) == 0 {
			text.WriteString("\n")
		}
		from := e.lines.Start
		for at, name := range sortedNames(e, d.Convention) {
			text.Write(file.Text[from:e.Names[at].Start])
			text.Write(file.Text[name.Start:name.End])
			from = e.Names[at].End
		}
		text.Write(file.Text[from:e.lines.End])
	}
	return rule.Edit{Span: source.Span{Start: d.unit[0].lines.Start, End: d.unit[len(d.unit)-1].lines.End},
		Text: text.String()}
}

// sorted compares statements as they will be written, with their names in order.
func (d disorder) sorted() unit {
	return slices.SortedStableFunc(slices.Values(d.unit), func(a, b entry) int {
		first, second := *a.Import, *b.Import
		first.Names, second.Names = sortedNames(a, d.Convention), sortedNames(b, d.Convention)
		return d.Order(&first, &second)
	})
}

// isCertain is false if the sorter may put one of the imports elsewhere than the fix does.
func (d disorder) isCertain() bool {
	return d.Unsure == nil || !slices.ContainsFunc(d.unit, func(e entry) bool { return d.Unsure(e.Import) })
}

// keepsMeaning is false if two imports may define one name, because in Python the later one wins.
func keepsMeaning(file *source.File, u unit) bool {
	if file.Language != syntax.Python {
		return true
	}
	defined := map[string]string{}
	for _, e := range u {
		for _, bind := range e.Binds {
			if earlier, seen := defined[bind.Local]; seen && earlier != bind.Path {
				return false
			}
			defined[bind.Local] = bind.Path
		}
	}
	return true
}
