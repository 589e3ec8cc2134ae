package agent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// anchor recognises the code of a claim in a later push, wherever it has moved within its file.
type anchor struct {
	kind string
	// firstLine and whole are short digests of the first line and of all of them.
	firstLine, whole string
	// copies is how often the code stood in the file, so that fixing one of two equal lines counts.
	lines, copies int
}

const mostAnchorLines = 12

func (a anchor) String() string {
	return fmt.Sprintf("%s.%s.%s.%d.%d", a.kind, a.firstLine, a.whole, a.lines, a.copies)
}

func parseAnchor(text string) (a anchor, ok bool) {
	_, err := fmt.Sscan(strings.ReplaceAll(text, ".", " "), &a.kind, &a.firstLine, &a.whole, &a.lines, &a.copies)
	return a, err == nil && 0 < a.lines && a.lines <= mostAnchorLines && (a.kind == "bug" || a.kind == "security")
}

func anchorAt(file *source.File, first, last int) anchor {
	a := anchor{lines: min(last-first+1, mostAnchorLines), firstLine: codeDigest(file, first, 1)}
	a.whole = codeDigest(file, first, a.lines)
	a.copies = a.copiesIn(file)
	return a
}

func codeDigest(file *source.File, first, lines int) string {
	return digest(squeezed(file.Source(source.Span{
		Start: file.Line(first).Start, End: file.Line(first + lines - 1).End,
	})))[:10]
}

func (a anchor) copiesIn(file *source.File) (copies int) {
	for line := range file.LineOf(len(file.Text)) {
		if codeDigest(file, line+1, 1) == a.firstLine && codeDigest(file, line+1, a.lines) == a.whole {
			copies++
		}
	}
	return copies
}

// standing returns the fingerprints of the earlier issues whose code has not changed. The model has no say in it.
func standing(change *Change, earlier []Earlier) (fingerprints []string) {
	for _, issue := range earlier {
		a, readable := parseAnchor(issue.Anchor)
		holds := func(file *source.File) bool { return file != nil && (!readable || a.copiesIn(file) >= a.copies) }
		file := change.Tree.File(issue.Path)
		// A file that is gone may have been renamed.
		if holds(file) || file == nil && readable &&
			slices.ContainsFunc(change.Files, func(f ChangedFile) bool { return holds(f.Head) }) {
			fingerprints = append(fingerprints, issue.Fingerprint)
		}
	}
	return fingerprints
}
