package change

import (
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	lineDiffTime = 200 * time.Millisecond
	// go-git's diff gives each distinct line a code point, and panics when they run out.
	maxDiffLines = 500_000
)

// Hunk replaces OldCount lines from OldLine with NewCount lines from NewLine, and holds no context.
type Hunk struct{ OldLine, OldCount, NewLine, NewCount int }

// Lines compares two texts. If that takes too long, exact is false and the hunks cover more than has changed.
func Lines(before, after []byte) (hunks []Hunk, exact bool) {
	old, fresh := slices.Collect(strings.Lines(string(before))), slices.Collect(strings.Lines(string(after)))
	oldText, oldNumbers := sharedLines(old, fresh)
	newText, newNumbers := sharedLines(fresh, old)

	nextOld, nextNew := 1, 1
	keep := func(oldLine, newLine int) {
		if oldLine > nextOld || newLine > nextNew {
			hunks = append(hunks, Hunk{nextOld, oldLine - nextOld, nextNew, newLine - nextNew})
		}
		nextOld, nextNew = oldLine+1, newLine+1
	}
	if len(oldNumbers)+len(newNumbers) <= maxDiffLines {
		started := time.Now()
		for _, part := range diff.DoWithTimeout(oldText, newText, lineDiffTime) {
			for range strings.Lines(part.Text) {
				if part.Type == diffmatchpatch.DiffEqual {
					keep(oldNumbers[0], newNumbers[0])
				}
				if part.Type != diffmatchpatch.DiffInsert {
					oldNumbers = oldNumbers[1:]
				}
				if part.Type != diffmatchpatch.DiffDelete {
					newNumbers = newNumbers[1:]
				}
			}
		}
		exact = time.Since(started) < lineDiffTime
	}
	keep(len(old)+1, len(fresh)+1)
	return hunks, exact
}

// sharedLines drops the lines that the other side lacks, as git does: they cannot match, and they make the diff slow.
func sharedLines(lines, other []string) (text string, numbers []int) {
	present := make(map[string]bool, len(other))
	for _, line := range other {
		present[line] = true
	}
	var shared strings.Builder
	for i, line := range lines {
		if present[line] {
			shared.WriteString(line)
			numbers = append(numbers, i+1)
		}
	}
	return shared.String(), numbers
}

// LineAfter returns where a line of the old text stands in the new one, unless a hunk replaces it.
func LineAfter(hunks []Hunk, line int) (_ int, kept bool) {
	shift := 0
	for _, hunk := range hunks {
		if line < hunk.OldLine {
			break
		} else if line < hunk.OldLine+hunk.OldCount {
			return 0, false
		}
		shift += hunk.NewCount - hunk.OldCount
	}
	return line + shift, true
}
