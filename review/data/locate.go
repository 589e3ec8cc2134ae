package data

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// Locate returns where a part of a Scalar's Value is written. It lines the two texts up by their visible characters,
// since quotes, escapes and indentation make them differ.
func (n *Node) Locate(file *source.File, part source.Span) source.Span { return n.Locator(file)(part) }

// Locator is Locate for many parts of one value. If they are asked for in order, the value is read only once.
func (n *Node) Locator(file *source.File) func(part source.Span) source.Span {
	written := file.String()[:n.Span.End]
	// A place in the Value, with the offset from which its character is looked for in the file.
	type place struct{ inValue, inFile int }
	first := place{0, n.Span.Start}
	if header, _, isBlock := strings.Cut(written[n.Span.Start:], "\n"); isBlock && strings.IndexAny(header, "|>") == 0 {
		first.inFile += len(header)
	}
	last := first
	return func(part source.Span) source.Span {
		if part.Start < last.inValue {
			last = first
		}
		found, at := source.Span{Start: -1}, last.inFile
		for i := last.inValue; i < min(part.End, len(n.Value)); i++ {
			if i == part.Start {
				last = place{i, at}
			}
			if n.Value[i] <= ' ' {
				continue
			}
			next := strings.IndexByte(written[at:], n.Value[i])
			if next < 0 {
				return n.Span
			} else if at += next + 1; i >= part.Start && found.Start < 0 {
				found.Start = at - 1
			}
		}
		if found.End = at; found.Start < 0 {
			return n.Span
		}
		return found
	}
}
