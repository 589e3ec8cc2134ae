// Package generic matches Semgrep's patterns for text in any language. A text is a row of words and single marks,
// and white space does not count. $X stands for a word, and "..." or $...X for anything within a few lines.
package generic

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
)

// DefaultSpan is how many line breaks an ellipsis may pass.
const DefaultSpan = 10

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	// Words are those that a text must hold.
	Words []string
	parts []part
}

type part struct {
	// text is what must stand there, and name the metavariable that it binds instead.
	text, name string
	isEllipsis bool
	span       int
}

func (p part) isBareEllipsis() bool { return p.isEllipsis && p.name == "" }

type token struct {
	ast.Span
	line, indent int
	// closedBy is the index of the bracket that closes this one on its line, or 0. closes marks that other one.
	closedBy int
	closes   bool
}

// Target is a text that is ready to be searched.
type Target struct {
	text   string
	tokens []token
}

func isWord(c byte) bool {
	return c == '_' || c > 127 || '0' <= c && c <= '9' || 'a' <= c|32 && c|32 <= 'z'
}

func tokenLength(text string) (length int) {
	for length < len(text) && isWord(text[length]) {
		length++
	}
	return max(1, length)
}

// NewTarget splits a text.
func NewTarget(text string) *Target {
	t := &Target{text: text}
	var open []int
	for at, line, lineStart, indent := 0, 0, 0, -1; at < len(text); {
		c := text[at]
		if c == '\n' {
			line, lineStart, indent, open = line+1, at+1, -1, nil
		}
		if c <= ' ' {
			at++
			continue
		}
		if indent < 0 {
			indent = at - lineStart
		}
		next := token{Span: ast.Span{Start: at, End: at + tokenLength(text[at:])}, line: line, indent: indent}
		if kind := strings.IndexByte(")]}", c); strings.IndexByte("([{", c) >= 0 {
			open = append(open, len(t.tokens))
		} else if last := len(open) - 1; kind >= 0 && last >= 0 && text[t.tokens[open[last]].Start] == "([{"[kind] {
			t.tokens[open[last]].closedBy, next.closes, open = len(t.tokens), true, open[:last]
		}
		t.tokens, at = append(t.tokens, next), next.End
	}
	return t
}

// Compile reads a pattern whose ellipses may each pass a number of line breaks.
func Compile(text string, span int) (*Pattern, error) {
	p := &Pattern{}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		next, length := part{span: span}, tokenLength(text)
		name := strings.TrimPrefix(text[1:], "...")
		name = name[:pattern.NameLength(name)]
		switch {
		case text[0] == '$' && name != "":
			length = strings.Index(text, name) + len(name)
			next.name, next.isEllipsis = text[:length], text[1] == '.'
		case strings.HasPrefix(text, "..."):
			next.isEllipsis, length = true, 3
		default:
			if next.text = text[:length]; isWord(text[0]) {
				p.Words = append(p.Words, next.text)
			}
		}
		// Ellipses in a row are one that reaches further.
		if last := len(p.parts) - 1; last >= 0 && next.isBareEllipsis() && p.parts[last].isBareEllipsis() {
			p.parts[last].span += span
		} else {
			p.parts = append(p.parts, next)
		}
		text = text[length:]
	}
	if !slices.ContainsFunc(p.parts, func(each part) bool { return !each.isBareEllipsis() }) {
		return nil, pattern.ErrOnlyEllipses
	}
	return p, nil
}

// Find returns the shortest match from each place. Of those that end together, it keeps the one that starts last,
// or first if the pattern opens with an ellipsis.
func (p *Pattern) Find(t *Target, budget *pattern.Budget) (found []pattern.Match) {
	for start := range t.tokens {
		end, bindings := t.match(p.parts, start, nil, budget)
		if end <= start {
			continue
		}
		span := ast.Span{Start: t.tokens[start].Start, End: t.tokens[end-1].End}
		if last := len(found) - 1; last >= 0 && found[last].End == span.End {
			if p.parts[0].isEllipsis {
				continue
			}
			found = found[:last]
		}
		found = append(found, pattern.Match{Span: span, Bindings: bindings})
	}
	return found
}

// match returns the index after the last token that the parts take, or -1.
func (t *Target) match(parts []part, at int, b *pattern.Binding, budget *pattern.Budget) (int, *pattern.Binding) {
	for ; len(parts) > 0 && !parts[0].isEllipsis; parts, at = parts[1:], at+1 {
		if at == len(t.tokens) {
			return -1, nil
		}
		text := t.text[t.tokens[at].Start:t.tokens[at].End]
		var agrees bool
		if parts[0].name == "" {
			agrees = text == parts[0].text
		} else if b, agrees = t.bind(parts[0].name, at, at+1, b); !isWord(text[0]) {
			agrees = false
		}
		if !agrees {
			return -1, nil
		}
	}
	if len(parts) == 0 {
		return at, b
	}
	// An ellipsis takes a pair of brackets whole, and does not leave the pair or the indented block that it starts in.
	from := t.tokens[max(0, at-1)]
	for end := at; budget.Spend(); end = max(end, t.tokens[end].closedBy) + 1 {
		isOutOfReach := end == len(t.tokens) || t.tokens[end].line > from.line+parts[0].span
		isLast := isOutOfReach || len(parts) == 1 && (t.tokens[end].closes || t.tokens[end].indent < from.indent)
		// A last ellipsis takes all that it can. Any other needs the next word or mark within its reach.
		mayStop := isLast
		if len(parts) > 1 {
			mayStop = !isOutOfReach || parts[1].isEllipsis
		}
		if bound, agrees := t.bind(parts[0].name, at, end, b); agrees && mayStop {
			if after, all := t.match(parts[1:], end, bound, budget); after >= 0 {
				return after, all
			}
		}
		if isLast {
			break
		}
	}
	return -1, nil
}

func (t *Target) bind(name string, from, to int, b *pattern.Binding) (*pattern.Binding, bool) {
	var span ast.Span
	if to > from {
		span = ast.Span{Start: t.tokens[from].Start, End: t.tokens[to-1].End}
	}
	return b.Bind(name, t.text[span.Start:span.End], span)
}
