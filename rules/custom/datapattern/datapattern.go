// Package datapattern matches Semgrep's patterns for YAML and JSON on the trees of package data.
package datapattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/custom/regex"
)

// dots is how an ellipsis is spelled for the parser.
const dots = "__dots"

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	// Words are keys that a file must hold.
	Words []string
	root  *data.Node
	// isEntry says that the pattern is one key with its value, which may stand in any map.
	isEntry bool
	// isJSON says that a map may have more keys than the pattern names, even without an ellipsis.
	isJSON  bool
	regexes map[*data.Node]*regex.Regex
}

// Compile reads a pattern. JSON's are read as YAML too, where a metavariable needs no quotes.
func Compile(text string, isJSON bool) (*Pattern, error) {
	p := &Pattern{isJSON: isJSON, regexes: map[*data.Node]*regex.Regex{}}
	text = strings.TrimSpace(text) + "\n"
	roots, err := data.YAML(source.NewFile("pattern.yml", []byte(spell(text))))
	if err != nil || len(roots) != 1 {
		return nil, fmt.Errorf("the pattern is not one document that can be parsed")
	}
	p.root = roots[0]
	p.isEntry = len(p.root.Entries()) == 1 && text[0] != '{'
	for node := range p.root.Walk() {
		if !isEllipsis(node) && node.Key != "" && !strings.ContainsAny(node.Key, "$'\"\\") && node.Key != "..." {
			p.Words = append(p.Words, node.Key)
		}
		if rest, isRegex := strings.CutPrefix(node.Value, "=~/"); isRegex && strings.Contains(rest, "/") {
			end := strings.LastIndexByte(rest, '/')
			if p.regexes[node], err = regex.Compile("(?m" + rest[end+1:] + ")" + rest[:end]); err != nil {
				return nil, err
			}
		}
	}
	if isEllipsis(p.root) {
		return nil, errors.New(`a pattern of nothing but "..." matches everywhere`)
	}
	return p, nil
}

// spell makes each ellipsis that stands alone on its line an entry, or an item if its neighbours are.
func spell(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		indent, rest, found := strings.Cut(line, "...")
		if !found || strings.Trim(indent, " -") != "" || strings.TrimSpace(rest) != "" {
			continue
		}
		isItem := func(at int) bool { return at >= 0 && at < len(lines) && strings.HasPrefix(lines[at], indent+"- ") }
		if lines[i] = fmt.Sprintf("%s%s%d: %s", indent, dots, i, dots); isItem(i-1) || isItem(i+1) {
			lines[i] = indent + "- " + dots
		}
		if inBraces := strings.Join(lines[:i], ""); strings.Count(inBraces, "{")+strings.Count(inBraces, "[") >
			strings.Count(inBraces, "}")+strings.Count(inBraces, "]") {
			lines[i] = line
		}
	}
	count := 0
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\.\.\.\s*[,}\]]`).ReplaceAllStringFunc(strings.Join(lines, "\n"),
		func(found string) string {
			if count++; found[0] == '"' {
				return found
			}
			return fmt.Sprintf("%s_%d%s", dots, count, found[3:])
		})
}

func isEllipsis(n *data.Node) bool {
	return strings.HasPrefix(n.Key, dots) || n.Key == "" && (strings.HasPrefix(n.Value, dots) || n.Value == "..." ||
		len(n.Entries()) == 1 && strings.HasPrefix(n.Children[0].Key, dots))
}

func isVariable(text string) bool {
	return len(text) > 1 && text[0] == '$' && pattern.NameLength(text[1:]) == len(text)-1
}

type continuation = func(*pattern.Binding) bool

type matcher struct {
	*Pattern
	*pattern.Budget
	file *source.File
}

// Find returns each way in which the pattern matches. A file that does not parse, such as a template, has none.
func (p *Pattern) Find(file *source.File, budget *pattern.Budget) (found []pattern.Match) {
	roots, _ := data.Documents(file)
	m := matcher{p, budget, file}
	for _, root := range roots {
		for node := range root.Walk() {
			span := node.Span
			add := func(b *pattern.Binding) bool {
				found = append(found, pattern.Match{Span: ast.Span(span), Bindings: b})
				return false
			}
			if !p.isEntry {
				m.value(p.root, node, nil, add)
			} else if span = node.Entry(); node.Key != "" {
				m.entry(p.root.Children[0], node, nil, add)
			}
		}
	}
	return found
}

func bind(name, text string, span source.Span, b *pattern.Binding, then continuation) bool {
	if name == "$_" {
		return then(b)
	}
	merged, agree := b.Merged((*pattern.Binding)(nil).With(name, text, ast.Span(span)))
	return agree && then(merged)
}

func (m matcher) entry(want, have *data.Node, b *pattern.Binding, then continuation) bool {
	rest := func(b *pattern.Binding) bool { return m.value(want, have, b, then) }
	if isVariable(want.Key) {
		start := have.KeyStart + max(0, strings.Index(m.file.Source(have.Entry()), have.Key))
		return bind(want.Key, have.Key, source.Span{Start: start, End: start + len(have.Key)}, b, rest)
	}
	return (want.Key == have.Key || want.Key == "...") && rest(b)
}

func (m matcher) value(want, have *data.Node, b *pattern.Binding, then continuation) bool {
	switch {
	case !m.Spend():
		return false
	case want.Value == "..." || strings.HasPrefix(want.Value, dots),
		!m.isJSON && len(want.Entries()) == 1 && isEllipsis(want.Children[0]):
		return then(b)
	case isVariable(want.Value) && have.Is(data.Scalar):
		return bind(want.Value, have.Value, have.Span, b, then)
	case isVariable(want.Value):
		return bind(want.Value, m.file.Source(have.Span), have.Span, b, then)
	case want.Kind != have.Kind:
		return false
	case m.regexes[want] != nil:
		matches, err := m.regexes[want].Find(have.Value, 1)
		if err != nil {
			m.Err = err
		}
		return matches != nil && then(b)
	case want.Is(data.Map):
		named := slices.DeleteFunc(slices.Clone(want.Children), isEllipsis)
		isOpen := m.isJSON || len(named) < len(want.Children)
		return (isOpen || len(named) == len(have.Children)) && m.entries(named, have.Children, b, then)
	case want.Is(data.List):
		return m.items(want.Children, have.Children, b, then)
	}
	return want.Value == have.Value && then(b)
}

// entries matches each wanted entry with another one of a map, in any order.
func (m matcher) entries(want, have []*data.Node, b *pattern.Binding, then continuation) bool {
	if len(want) == 0 {
		return then(b)
	}
	for i, each := range have {
		if m.entry(want[0], each, b, func(b *pattern.Binding) bool {
			return m.entries(want[1:], slices.Delete(slices.Clone(have), i, i+1), b, then)
		}) {
			return true
		}
	}
	return false
}

func (m matcher) items(want, have []*data.Node, b *pattern.Binding, then continuation) bool {
	if len(want) == 0 {
		return len(have) == 0 && then(b)
	}
	if !isEllipsis(want[0]) {
		rest := func(b *pattern.Binding) bool { return m.items(want[1:], have[1:], b, then) }
		return len(have) > 0 && m.value(want[0], have[0], b, rest)
	}
	for taken := 0; taken <= len(have) && m.Spend(); taken++ {
		if m.items(want[1:], have[taken:], b, then) {
			return true
		}
	}
	return false
}
