package lockfile

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

// generatedYAML reads the plain YAML that pnpm and yarn write, many times faster than a full parser.
// It hands anything else to one, which also names the place of a fault.
func generatedYAML(file *source.File) ([]*data.Node, error) {
	if root, stop := outline(file.String(), ':'); stop < 0 {
		return []*data.Node{root}, nil
	}
	return data.YAML(file)
}

// outline reads indented lines of keys and values, parted by ':' in YAML and by ' ' in yarn's classic format.
// Stop is the offset of the first line that is not that simple, or -1.
func outline(text string, separator byte) (root *data.Node, stop int) {
	r := outlineReader{text: text, separator: separator}
	r.advance()
	root = r.New(data.Node{})
	if !r.block(root, 0, 0) || r.line != "" {
		return nil, r.start
	}
	return root, -1
}

type outlineReader struct {
	data.Builder
	text      string
	separator byte
	// line is the current one without its indentation, and is empty at the end of the text. It begins at start.
	line                string
	start, indent, next int
}

func (r *outlineReader) advance() {
	for r.line = ""; r.line == "" && r.next < len(r.text); {
		whole, _, _ := strings.Cut(r.text[r.next:], "\n")
		line := strings.TrimLeft(whole, " ")
		r.indent = len(whole) - len(line)
		r.start, r.next = r.next+r.indent, r.next+len(whole)+1
		if !strings.HasPrefix(line, "#") {
			r.line = strings.TrimRight(line, " ")
		}
	}
}

// block reads the lines at one indentation into a node.
func (r *outlineReader) block(node *data.Node, indent, depth int) bool {
	const deepest = 20
	if node.Kind = data.Map; strings.HasPrefix(r.line, "- ") {
		node.Kind = data.List
	}
	mark := r.Open()
	for r.line != "" && r.indent == indent {
		child := r.New(data.Node{KeyStart: r.start, Span: source.Span{Start: r.start, End: r.start + len(r.line)}})
		value, ok := strings.CutPrefix(r.line, "- ")
		if node.Kind == data.Map {
			child.Key, value, ok = r.splitEntry(r.line)
		}
		if !ok || value != "" && !r.inline(child, value) {
			return false
		}
		r.Add(child)
		if r.advance(); r.line != "" && r.indent > indent {
			if value != "" || depth == deepest || !r.block(child, r.indent, depth+1) {
				return false
			}
		}
	}
	node.Children = r.Close(mark)
	return r.line == "" || r.indent < indent
}

func (r *outlineReader) splitEntry(line string) (key, value string, ok bool) {
	if r.separator == ' ' {
		if key, opensBlock := strings.CutSuffix(line, ":"); opensBlock {
			return strings.ReplaceAll(key, `"`, ""), "", true
		}
		key, value, ok = strings.Cut(line, " ")
		return strings.Trim(key, `":`), value, ok && !isConflictMarker(line)
	}
	if key, value, ok = strings.Cut(line, ": "); !ok {
		key, ok = strings.CutSuffix(line, ":")
	}
	key, isSimple := simpleScalar(key)
	return key, value, ok && isSimple && key != "<<"
}

// inline reads a scalar, or a list or map of scalars on one line.
func (r *outlineReader) inline(node *data.Node, value string) (ok bool) {
	first, last := value[0], value[len(value)-1]
	if r.separator == ' ' {
		node.Kind, node.Value = data.Scalar, strings.Trim(value, `"`)
		return first != '"' || last == '"'
	} else if first != '{' && first != '[' {
		node.Kind = data.Scalar
		node.Value, ok = simpleScalar(value)
		return ok
	}
	inner := value[1:max(1, len(value)-1)]
	if node.Kind = data.Map; first == '[' {
		node.Kind = data.List
	}
	mark := r.Open()
	for item := range strings.SplitSeq(inner, ", ") {
		if inner == "" {
			break
		}
		child := r.New(data.Node{Kind: data.Scalar, KeyStart: node.KeyStart, Span: node.Span})
		if strings.ContainsAny(item, "[]{},?") {
			return false
		} else if first == '{' {
			if child.Key, item, ok = r.splitEntry(item); !ok {
				return false
			}
		}
		if child.Value, ok = simpleScalar(item); !ok {
			return false
		}
		r.Add(child)
	}
	node.Children = r.Close(mark)
	return first == '{' && last == '}' || first == '[' && last == ']'
}

// simpleScalar refuses all text in which YAML would see more than its letters.
func simpleScalar(text string) (value string, ok bool) {
	if text == "" {
		return "", false
	}
	first, last := text[0], text[len(text)-1]
	if first == '\'' || first == '"' {
		value = text[1:max(1, len(text)-1)]
		return value, len(text) > 1 && last == first && strings.IndexByte(value, first) < 0 && isPrintable(value)
	}
	hasMarkup := strings.IndexByte(text, ' ') >= 0 && (strings.Contains(text, " #") || strings.Contains(text, ": "))
	return text, strings.IndexByte("-?:,[]{}#&*!|>%@` ", first) < 0 && last != ':' && last != ' ' && !hasMarkup &&
		isPrintable(text) && text != "~" && !strings.EqualFold(text, "null") && !strings.HasPrefix(text, "...")
}

// isPrintable reports whether a text has no escape, control character or line separator.
func isPrintable(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '\\' || c == 0x7f {
			return false
		} else if c > 0x7f {
			return utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool {
				return r == '\\' || !unicode.IsGraphic(r)
			})
		}
	}
	return true
}
