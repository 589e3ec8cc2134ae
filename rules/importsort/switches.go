package importsort

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// switches are the comments that turn a sorter off and on again, or split its work.
type switches struct {
	// toggles holds offsets: sorting is off after the first, on after the second, and so on.
	toggles []int
	cuts    []int
}

// skipMarks turn sorting off for a whole file.
var skipMarks = map[syntax.Language][]string{
	syntax.Python: {": skip_file", ":skip_file"},
	syntax.Rust:   {"#![rustfmt::skip]", "#![cfg_attr(rustfmt, rustfmt_skip)]"},
}

func readSwitches(file *source.File, code *syntax.File) (found switches) {
	for _, mark := range skipMarks[file.Language] {
		if bytes.Contains(file.Text, []byte(mark)) {
			return switches{toggles: []int{-1}}
		}
	}
	for _, comment := range code.Comments {
		text, isOff := strings.ReplaceAll(comment.Text(), ": ", ":"), len(found.toggles)%2 == 1
		switch {
		case !isOff && substring.AnyIn(text, "isort:off", "spotless:off", "formatter:off"), isOff &&
			substring.AnyIn(text, "isort:on", "spotless:on", "formatter:on"):
			found.toggles = append(found.toggles, comment.Start)
			fallthrough
		case substring.AnyIn(text, "isort:split"):
			found.cuts = append(found.cuts, comment.Start)
		}
	}
	return found
}

func (s switches) isOff(offset int) bool {
	passed, _ := slices.BinarySearch(s.toggles, offset)
	return passed%2 == 1
}

func (s switches) splits(from, to int) bool {
	next, _ := slices.BinarySearch(s.cuts, from)
	return next < len(s.cuts) && s.cuts[next] < to
}
