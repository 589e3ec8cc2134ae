package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/vetdiff/vetdiff/review/source"
)

// YAML returns the documents that are not empty, with aliases and merge keys resolved.
// After an error it returns those that came before.
func YAML(file *source.File) (roots []*Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(AsUTF8(file.Text)))
	r := yamlReader{file: file, anchors: map[*yaml.Node]anchor{}}
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			// The library's own words may quote the file.
			line := 1
			_, _ = fmt.Sscanf(err.Error(), "yaml: line %d", &line) // Without a line, the first serves.
			if strings.Contains(err.Error(), "exceeded max depth") {
				return roots, tooDeep(file, file.Line(line).Start)
			}
			return roots, &Error{Line: line, Reason: "this is not valid YAML"}
		}
		if root := r.node(document.Content[0], 0); r.err != nil {
			return roots, r.err
		} else if root.Kind != Null {
			roots = append(roots, root)
		}
	}
}

type yamlReader struct {
	Builder
	file    *source.File
	anchors map[*yaml.Node]anchor
	values  int
	err     error
	// last is the position that was looked up last, from which the next on a long line is counted.
	last struct{ line, column, offset int }
}

// anchor is a finished value with the number of values in it.
type anchor struct {
	node   *Node
	values int
}

func (r *yamlReader) node(from *yaml.Node, depth int) *Node {
	start, before := r.offset(from), r.values
	node := r.New(Node{Span: source.Span{Start: start, End: start}})
	switch r.values++; {
	case r.values > MaxValues:
		r.err = LimitAt(r.file, start, fmt.Sprintf("the aliases expand past the limit of %d values", MaxValues))
	case depth > MaxDepth:
		r.err = tooDeep(r.file, start)
	case from.Kind == yaml.AliasNode:
		// An alias inside its own anchor finds nothing, and stays Null.
		if target, finished := r.anchors[from.Alias]; finished {
			*node, r.values = *target.node, r.values+target.values
			node.Key = ""
		}
	case from.Kind == yaml.MappingNode:
		node.Kind, node.Children = Map, r.entries(from, depth)
	case from.Kind == yaml.SequenceNode:
		mark := r.Open()
		for _, item := range from.Content {
			r.Add(r.node(item, depth+1))
		}
		node.Kind, node.Children = List, r.Close(mark)
	case from.Tag != "!!null":
		node.Kind, node.Value, node.Span = Scalar, from.Value, scalarSpan(r.file.String(), start, from)
	}
	if from.Kind != yaml.AliasNode {
		for _, child := range node.Children {
			node.Span.End = max(node.Span.End, child.Span.End, child.KeyStart)
		}
		if from.Style&yaml.FlowStyle != 0 {
			node.Span.End = pastClosingBracket(r.file.String(), node)
		}
	}
	if from.Anchor != "" {
		r.anchors[from] = anchor{node, r.values - before}
	}
	return node
}

func (r *yamlReader) entries(mapping *yaml.Node, depth int) []*Node {
	mark := r.Open()
	var merged []*Node
	for i := 0; i+1 < len(mapping.Content) && r.err == nil; i += 2 {
		key := mapping.Content[i]
		keyStart := r.offset(key)
		value := r.node(mapping.Content[i+1], depth+1)
		if key.Tag == "!!merge" {
			merged = append(merged, value.Items()...)
			continue
		}
		value.Key, value.KeyStart = key.Value, keyStart
		r.Add(value)
	}
	entries := r.Close(mark)
	if merged == nil || r.err != nil {
		return entries
	}
	// A mapping's own keys win, and then those of the earlier merged ones.
	taken := map[string]bool{}
	for _, entry := range entries {
		taken[entry.Key] = true
	}
	for _, other := range merged {
		for _, entry := range other.Entries() {
			if !taken[entry.Key] {
				entries, taken[entry.Key] = append(entries, entry), true
			}
		}
	}
	return entries
}

// offset turns the library's line and column, which counts characters, into a byte offset.
func (r *yamlReader) offset(node *yaml.Node) int {
	line, at := r.file.Line(node.Line), &r.last
	if at.line != node.Line || at.column > node.Column {
		at.line, at.column, at.offset = node.Line, 1, line.Start
	}
	for ; at.column < node.Column && at.offset < line.End; at.column++ {
		_, size := utf8.DecodeRune(r.file.Text[at.offset:line.End])
		at.offset += size
	}
	return at.offset
}

// pastClosingBracket finds the end of a list or a map in brackets, which the library does not record. A pair that is
// an item of a list has no brackets of its own.
func pastClosingBracket(text string, node *Node) int {
	closer, rest := "]", text[node.Span.End:]
	if node.Kind == Map {
		closer = "}"
	}
	if len(node.Children) == 0 && rest != "" {
		rest = rest[1:]
	}
	const filler = ", \t\n"
	for rest = strings.TrimLeft(rest, filler); strings.HasPrefix(rest, "#"); rest = strings.TrimLeft(rest, filler) {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	if !strings.HasPrefix(rest, closer) {
		return node.Span.End
	}
	return len(text) - len(rest) + len(closer)
}

// scalarSpan finds the end of a scalar, which the library does not record, and leaves out its anchor and tag.
func scalarSpan(text string, start int, scalar *yaml.Node) source.Span {
	for start < len(text) && (text[start] == '&' || text[start] == '!') {
		rest := text[start:]
		start = len(text) - len(strings.TrimLeft(rest[max(strings.IndexAny(rest, " \n"), 1):], " \n"))
	}
	end := start
	if scalar.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && start < len(text) {
		return source.Span{Start: start, End: endOfQuoted(text, start)}
	} else if scalar.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		end += max(strings.IndexByte(text[start:], '\n'), 0)
	}
	// Other scalars have no escapes: they differ from their text only in white space.
	for word := range strings.FieldsSeq(scalar.Value) {
		rest := strings.TrimLeftFunc(text[end:], unicode.IsSpace)
		if !strings.HasPrefix(rest, word) {
			break
		}
		end = len(text) - len(rest) + len(word)
	}
	return source.Span{Start: start, End: end}
}

func endOfQuoted(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		if quote == '"' && text[i] == '\\' || quote == '\'' && strings.HasPrefix(text[i:], "''") {
			i++
		} else if text[i] == quote {
			return i + 1
		}
	}
	return len(text)
}
