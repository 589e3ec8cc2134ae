// Package document reads and masks a file, and turns spans of it into the places and excerpts of a report.
package document

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/internal/mask"
	"github.com/vetdiff/vetdiff/review/internal/suppress"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// Document is a masked file, or a window of a large one, with what the engine alone knows of it.
type Document struct {
	*source.File
	// shown is the text as people see it.
	shown   []byte
	Secrets []mask.Secret

	// start is where a window begins in its file.
	start position
}

type documentKey struct{}

// New masks decoded text.
func New(masker *mask.Masker, path string, raw []byte) *Document {
	masked := masker.Apply(path, raw)
	file := source.NewFile(path, masked.ForRules)
	return source.Remember(&file.Memo, documentKey{}, func() *Document {
		return &Document{File: file, shown: masked.ForPeople, Secrets: masked.Secrets}
	})
}

// Of returns the document whose file a rule hands back.
func Of(file *source.File) *Document {
	return source.Remember(&file.Memo, documentKey{}, func() *Document {
		return &Document{File: file, shown: file.Text}
	})
}

type forModelsKey struct{}

// ForModels returns a file as a model may read it, without the plain values that only rules see. The file may be nil.
func ForModels(file *source.File) *source.File {
	if file == nil || bytes.Equal(file.Text, Of(file).shown) {
		return file
	}
	return source.Remember(&file.Memo, forModelsKey{}, func() *source.File {
		hidden := source.NewFile(file.Path, mask.ForModels(file.Text, Of(file).shown))
		source.Remember(&hidden.Memo, documentKey{}, func() *Document { return Of(file) })
		return hidden
	})
}

func (d *Document) keepSecrets(starting source.Span) {
	d.Secrets = slices.DeleteFunc(d.Secrets, func(s mask.Secret) bool {
		return s.Start < starting.Start || s.Start >= starting.End
	})
}

type commentsKey struct{}

// Dismissal returns the reason that a comment gives for dismissing a rule's issue, or nothing.
func (d *Document) Dismissal(by *rule.Rule, isSecret bool, at report.Location) string {
	comments := source.Remember(&d.Memo, commentsKey{}, func() *suppress.Comments { return suppress.Read(d.File) })
	reason, _ := comments.Dismiss(by, isSecret, at.Line-d.start.lines, at.EndLine-d.start.lines)
	return reason
}

// Locate gives a span's lines and columns.
func (d *Document) Locate(span source.Span) report.Location {
	at := report.Location{Path: d.Path}
	at.Line, at.Column = d.lineAndColumn(span.Start)
	// A span that takes in its last line break still ends on that line.
	if span.End > span.Start && d.Text[span.End-1] == '\n' {
		span.End--
	}
	at.EndLine, at.EndColumn = d.lineAndColumn(span.End)
	return at
}

func (d *Document) lineAndColumn(offset int) (line, column int) {
	line = d.LineOf(offset)
	column = d.charactersBetween(d.Line(line).Start, offset) + 1
	if line == 1 {
		column += d.start.characters
	}
	return line + d.start.lines, column
}

type blockCountsKey struct{}

// charactersBetween counts by blocks on a long line, where many issues would otherwise each count from its start.
func (d *Document) charactersBetween(from, to int) int {
	const block = 4096
	if to-from <= block {
		return utf8.RuneCount(d.Text[from:to])
	}
	counts := source.Remember(&d.Memo, blockCountsKey{}, func() []int {
		counts := []int{0}
		for chunk := range slices.Chunk(d.Text, block) {
			counts = append(counts, counts[len(counts)-1]+characterStarts(chunk))
		}
		return counts
	})
	before := func(offset int) int { return counts[offset/block] + characterStarts(d.Text[offset/block*block:offset]) }
	return before(to) - before(from)
}

func characterStarts(text []byte) (count int) {
	for _, c := range text {
		if utf8.RuneStart(c) {
			count++
		}
	}
	return count
}

// Excerpt returns the line at an offset, cut to a window if it is long, and the characters cut from its start.
func (d *Document) Excerpt(offset int) (text string, cut int) {
	const longest, lead = 240, 60
	line := d.Line(d.LineOf(offset))
	if line.End-line.Start > longest {
		line.Start = max(line.Start, offset-lead)
		for line.Start < offset && !utf8.RuneStart(d.Text[line.Start]) {
			line.Start++
		}
		line.End = min(line.End, line.Start+longest)
	}
	_, column := d.lineAndColumn(line.Start)
	return string(bytes.Runes(d.shown[line.Start:line.End])), column - 1
}

// LineEdits turns a rule's edits into edits of whole lines. It returns nil if one of those lines holds a secret.
func (d *Document) LineEdits(edits []rule.Edit) (lines []report.Edit) {
	edits = slices.SortedFunc(slices.Values(edits), func(a, b rule.Edit) int { return a.Start - b.Start })
	for len(edits) > 0 {
		first, last := d.LineOf(edits[0].Start), 0
		start := d.Line(first).Start
		var text []byte
		done := start
		for ; len(edits) > 0 && d.LineOf(edits[0].Start) <= max(first, last); edits = edits[1:] {
			edit := edits[0]
			text = append(append(text, d.Text[done:edit.Start]...), edit.Text...)
			done, last = edit.End, d.LineOf(edit.End)
			endsLine := len(text) == 0 || text[len(text)-1] == '\n'
			if endsLine && edit.End > edit.Start && d.Text[edit.End-1] == '\n' {
				last--
			}
		}
		end := min(d.Line(last).End+1, len(d.Text))
		if !bytes.Equal(d.Text[start:end], d.shown[start:end]) {
			return nil
		}
		if text = append(text, d.Text[done:end]...); len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, '\n')
		}
		lines = append(lines, report.Edit{Line: first, EndLine: last, Text: string(text)})
	}
	return lines
}
