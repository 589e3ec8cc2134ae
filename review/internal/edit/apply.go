// Package edit applies fixes to files as they are saved.
package edit

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// Compatible returns, in file order, the edits of as many fixes as touch no line twice.
func Compatible(fixes []*report.Fix) (edits []report.Edit, count int) {
	taken := map[int]bool{}
	for _, fix := range fixes {
		var lines []int
		for _, each := range fix.Edits {
			for line := each.Line; line <= each.EndLine; line++ {
				lines = append(lines, line)
			}
		}
		if slices.ContainsFunc(lines, func(line int) bool { return taken[line] }) {
			continue
		}
		for _, line := range lines {
			taken[line] = true
		}
		edits, count = append(edits, fix.Edits...), count+1
	}
	slices.SortFunc(edits, func(a, b report.Edit) int { return a.Line - b.Line })
	return edits, count
}

// Apply edits saved content. It keeps the encoding, the byte-order mark, each line's end and a missing last one.
func Apply(saved []byte, edits []report.Edit) ([]byte, error) {
	mark, body, encoding := textfile.Split(saved)
	text, err := encoding.NewDecoder().Bytes(body)
	if again, _ := encoding.NewEncoder().Bytes(text); err != nil || !bytes.Equal(again, body) {
		return nil, errors.New("its encoding is damaged, so saving it would change more than the fix")
	}
	usesCR := textfile.EndsLinesWithCR(text)
	if usesCR {
		text = textfile.UnixLines(text)
	}
	lines := slices.Collect(strings.Lines(string(text)))
	var out []byte
	done := 0
	for _, each := range edits {
		out = append(out, strings.Join(lines[done:min(each.Line-1, len(lines))], "")...)
		done = min(each.EndLine, len(lines))
		replacement := each.Text
		if usesCRLF(lines, each.Line) {
			replacement = strings.ReplaceAll(replacement, "\n", "\r\n")
		}
		out = append(out, replacement...)
	}
	out = append(out, strings.Join(lines[done:], "")...)
	if !bytes.HasSuffix(text, []byte("\n")) && bytes.HasSuffix(out, []byte("\n")) {
		out = bytes.TrimSuffix(out[:len(out)-1], []byte("\r"))
	}
	if usesCR {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r"))
	}
	encoded, err := encoding.NewEncoder().Bytes(out)
	return slices.Concat(mark, encoded), err
}

// usesCRLF goes by the line itself or, if it has no end, by the one above.
func usesCRLF(lines []string, number int) bool {
	for _, line := range slices.Backward(lines[:min(number, len(lines))]) {
		if strings.HasSuffix(line, "\n") {
			return strings.HasSuffix(line, "\r\n")
		}
	}
	return false
}

// LinesAfter returns the lines on which a line's text may stand once the edits are applied.
func LinesAfter(edits []report.Edit, line int) (first, last int) {
	shift := 0
	for _, each := range edits {
		added := strings.Count(each.Text, "\n")
		if line < each.Line {
			break
		} else if line <= each.EndLine {
			return each.Line + shift, each.Line + shift + added - 1
		}
		shift += added - (each.EndLine - each.Line + 1)
	}
	return line + shift, line + shift
}
