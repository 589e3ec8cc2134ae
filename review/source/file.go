// Package source holds what is reviewed: a masked file, places in it, its role, and the tree that it belongs to.
package source

import (
	"bytes"
	"cmp"
	"sort"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/syntax"
)

// Span is the bytes Start to End of a file's text, End excluded.
type Span struct{ Start, End int }

// File is a text file as rules see it: with "\n" line ends, no byte-order mark, and the
// bytes of each secret replaced by "X". The text is UTF-8, or a legacy encoding left as it was.
type File struct {
	Path     string
	Text     []byte
	Language syntax.Language
	// Memo holds what rules have worked out about this file.
	Memo Memo
}

// NewFile wraps masked text and recognises its language.
func NewFile(path string, text []byte) *File {
	return &File{Path: path, Text: text, Language: syntax.Detect(path, text)}
}

// Source returns the text of a span.
func (f *File) Source(span Span) string { return string(f.Text[span.Start:span.End]) }

type lineStartsKey struct{}

func (f *File) lineStarts() []int {
	return Remember(&f.Memo, lineStartsKey{}, func() []int {
		starts := []int{0}
		for line := range bytes.Lines(f.Text) {
			if line[len(line)-1] == '\n' {
				starts = append(starts, starts[len(starts)-1]+len(line))
			}
		}
		return starts
	})
}

// LineOf returns the number, from 1, of the line that holds an offset.
func (f *File) LineOf(offset int) int { return sort.SearchInts(f.lineStarts(), offset+1) }

// Line returns the span of a line without its line break. Outside the file it is empty.
func (f *File) Line(number int) Span {
	starts := f.lineStarts()
	switch {
	case number < 1:
		return Span{}
	case number < len(starts):
		return Span{starts[number-1], starts[number] - 1}
	case number == len(starts):
		return Span{starts[number-1], len(f.Text)}
	}
	return Span{len(f.Text), len(f.Text)}
}

// SpanAt turns another program's lines and columns into a span. They start at 1 and count characters,
// and any but the first may be 0 for the whole line. What lies outside the file moves to its edge.
func (f *File) SpanAt(line, column, endLine, endColumn int) Span {
	offset := func(line, column int) int {
		span := f.Line(max(line, 1))
		for ; column > 1 && span.Start < span.End; column-- {
			_, size := utf8.DecodeRune(f.Text[span.Start:span.End])
			span.Start += size
		}
		return span.Start
	}
	span := Span{offset(line, column), f.Line(cmp.Or(endLine, line)).End}
	if endColumn > 0 {
		span.End = offset(cmp.Or(endLine, line), endColumn)
	}
	return Span{span.Start, max(span.Start, span.End)}
}
