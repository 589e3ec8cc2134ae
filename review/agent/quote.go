package agent

import (
	"slices"
	"strings"
)

// locate finds a quote in the changed code, whatever its spacing, and returns the first and last changed
// line of the head that it covers. Removed code is placed where it stood. The lines are zero if it is not there.
func (f *hotFile) locate(quote string) (first, last int) {
	for _, wanted := range []string{
		squeezed(quote), squeezed(withoutMarks(quote, "+")), squeezed(withoutMarks(quote, "-")),
	} {
		if len(wanted) < shortestQuote || len(f.head) == 0 {
			continue
		}
		for _, hunk := range f.Hunks {
			if first, last = findInChanged(f.head, hunk.NewLine, hunk.NewCount, wanted); first > 0 {
				return first, last
			}
		}
		for _, hunk := range f.Hunks {
			if removed, _ := findInChanged(f.base, hunk.OldLine, hunk.OldCount, wanted); removed > 0 {
				line := min(hunk.NewLine, len(f.head))
				for line < len(f.head) && squeezed(f.head[line-1]) == "" {
					line++
				}
				return line, line
			}
		}
	}
	return 0, 0
}

// findInChanged finds text that touches a run of changed lines, and returns those of them that it covers.
func findInChanged(lines []string, start, count int, wanted string) (first, last int) {
	const reach = 8
	from := max(1, start-reach)
	var text strings.Builder
	// ends holds where each line ends in the squeezed text.
	var ends []int
	for number := from; count > 0 && number <= min(len(lines), start+count+reach); number++ {
		text.WriteString(squeezed(lines[number-1]))
		ends = append(ends, text.Len())
	}
	lineAt := func(offset int) int {
		index, _ := slices.BinarySearch(ends, offset+1)
		return from + index
	}
	for at := 0; ; at++ {
		offset := strings.Index(text.String()[at:], wanted)
		if offset < 0 {
			return 0, 0
		}
		at += offset
		if first, last = max(start, lineAt(at)), min(start+count-1, lineAt(at+len(wanted)-1)); first <= last {
			return first, last
		}
	}
}

func squeezed(text string) string { return strings.Join(strings.Fields(text), "") }

// withoutMarks reads a quote that was copied from the diff as one side of it.
func withoutMarks(quote, side string) string {
	var kept strings.Builder
	for line := range strings.Lines(quote) {
		if rest, isSide := strings.CutPrefix(line, side); isSide || line[0] != '+' && line[0] != '-' {
			kept.WriteString(rest)
		}
	}
	return kept.String()
}
