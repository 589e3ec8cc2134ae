// Package embedded takes the code out of files that are mostly something else: notebooks, pages and templates.
//
// The pieces are joined into a program that an ordinary parser can read. For the template
//
//	<p>{{ total($cart) }}</p>
//
// that is `<?php total($cart) ;`, where `<?php` and `;` are glue. Relocate then moves the nodes of the parsed
// tree to the offsets that their text has in the file, so that rules need not know that it was embedded.
package embedded

import (
	"bytes"
	"sort"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Code is the program in a file.
type Code struct {
	// Text is what is parsed.
	Text []byte
	// Dialect is the `lang` of a page's scripts, such as "ts".
	Dialect string

	file []byte
	// shown is the file with all but its code blanked.
	shown  []byte
	pieces []piece
}

// piece is a stretch of Text from an offset on, and its place in the file. Glue has an empty place.
type piece struct {
	offset int
	ast.Span
}

func newCode(file []byte) *Code {
	return &Code{file: file, shown: blanked(file)}
}

// blanked returns as many spaces as the text has bytes, but keeps its line breaks.
func blanked(text []byte) []byte {
	blank := bytes.Repeat([]byte{' '}, len(text))
	for at, c := range text {
		if c == '\n' {
			blank[at] = c
		}
	}
	return blank
}

// keep adds a stretch of the file to the code.
func (c *Code) keep(start, end int) { c.put(start, c.file[start:max(start, end)]) }

// put adds a text that stands for as many bytes of the file.
func (c *Code) put(at int, text []byte) {
	if len(text) > 0 {
		c.pieces = append(c.pieces, piece{len(c.Text), ast.Span{Start: at, End: at + len(text)}})
		c.Text = append(c.Text, text...)
		copy(c.shown[at:], text)
	}
}

// glue adds a text that only the parser needs.
func (c *Code) glue(text string) {
	at := 0
	if len(c.pieces) > 0 {
		at = c.pieces[len(c.pieces)-1].End
	}
	c.pieces = append(c.pieces, piece{len(c.Text), ast.Span{Start: at, End: at}})
	c.Text = append(c.Text, text...)
}

// Relocate gives the tree of Text, and its comments, the file's offsets.
func (c *Code) Relocate(root *ast.Node, comments []*ast.Node) {
	for _, top := range append([]*ast.Node{root}, comments...) {
		for node := range top.Walk() {
			start := c.place(node.Start).Start
			node.Span = ast.Span{Start: start, End: max(start, c.place(node.End-1).End)}
		}
	}
	root.Span, root.Source.Text = ast.Span{End: len(c.file)}, string(c.shown)
}

// place returns where a byte of Text stands in the file.
func (c *Code) place(offset int) ast.Span {
	i := sort.Search(len(c.pieces), func(i int) bool { return c.pieces[i].offset > offset }) - 1
	if i < 0 {
		return ast.Span{}
	}
	at := c.pieces[i].Start + offset - c.pieces[i].offset
	return ast.Span{Start: min(at, c.pieces[i].End), End: min(at+1, c.pieces[i].End)}
}

func has(text []byte, at int, mark string) bool {
	return at <= len(text) && bytes.HasPrefix(text[at:], []byte(mark))
}

// find returns the offset of the next mark, or the end of the text.
func find(text []byte, from int, mark string) int {
	if from <= len(text) {
		if i := bytes.Index(text[from:], []byte(mark)); i >= 0 {
			return from + i
		}
	}
	return len(text)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func skipLetters(text []byte, at int) int {
	for at < len(text) && isLetter(text[at]) {
		at++
	}
	return at
}

// closing returns the offset of the bracket that closes the one at an offset, or the end of the text.
func closing(text []byte, at int) int {
	var quote byte
	for depth := 0; at < len(text); at++ {
		switch c := text[at]; {
		case quote != 0 && c == '\\':
			at++
		case quote != 0:
			// An apostrophe in a comment opens no string.
			if c == quote || c == '\n' && quote != '`' {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			if depth--; depth == 0 {
				return at
			}
		}
	}
	return len(text)
}
