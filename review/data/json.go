package data

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"

	"github.com/vetdiff/vetdiff/review/source"
)

// JSON reads JSON, with the comments and trailing commas that many tools allow.
func JSON(file *source.File) (*Node, error) {
	text := file.String()
	if offset := stackThreat(text); offset >= 0 {
		return nil, tooDeep(file, offset)
	}
	if !gjson.Valid(text) {
		// This turns comments and trailing commas into spaces, so the offsets hold.
		standard, err := hujson.Standardize(append(bytes.Clone(file.Text), '\n'))
		if err != nil {
			line := 1
			_, _ = fmt.Sscanf(err.Error(), "hujson: line %d", &line) // Without a line, the first serves.
			return nil, &Error{Line: min(line, file.LineOf(len(text))), Reason: "this is not valid JSON"}
		}
		text = string(standard)
	}
	reader := jsonReader{file: file}
	root := gjson.Parse(text)
	root.Raw = strings.TrimSpace(root.Raw)
	return reader.node(root, 0), reader.err
}

// stackThreat returns where brackets pile up so high that the recursive parsers could run out of stack, or -1.
func stackThreat(text string) int {
	const harmless = 100_000
	if strings.Count(text, "[")+strings.Count(text, "{") < harmless {
		return -1
	}
	depth, inString := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"' || c == '\n':
			inString = !inString && c == '"'
		case inString:
		case c == '[' || c == '{':
			if depth++; depth == harmless {
				return i
			}
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		}
	}
	return -1
}

type jsonReader struct {
	Builder
	file *source.File
	err  error
}

func (r *jsonReader) node(value gjson.Result, depth int) *Node {
	node := r.New(Node{Kind: Scalar, Span: source.Span{Start: value.Index, End: value.Index + len(value.Raw)}})
	switch {
	case value.Type == gjson.Null:
		node.Kind = Null
	case value.Type == gjson.String:
		node.Value = value.Str
	case value.Type != gjson.JSON:
		node.Value = value.Raw
	case depth == MaxDepth:
		r.err = tooDeep(r.file, value.Index)
	default:
		if node.Kind = Map; value.IsArray() {
			node.Kind = List
		}
		mark := r.Open()
		value.ForEach(func(key, value gjson.Result) bool {
			child := r.node(value, depth+1)
			child.Key, child.KeyStart = key.Str, key.Index
			r.Add(child)
			return r.err == nil
		})
		node.Children = r.Close(mark)
	}
	return node
}
