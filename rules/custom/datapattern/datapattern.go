// Package datapattern matches Semgrep's patterns for YAML, JSON, HCL and Dockerfiles on the trees of package data.
package datapattern

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/generic"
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
	// isValue marks an expression of HCL. If that is a name, it matches the keys and the types of blocks too.
	isValue     bool
	name        string
	format      Format
	expressions map[*data.Node]*generic.Pattern
	regexes     map[*data.Node]*regex.Regex
}

// Format is a language for data.
type Format string

// The formats. In all but YAML, a map may have more keys than a pattern names, even without an ellipsis.
const (
	YAML Format = "yaml"
	JSON Format = "json"
	HCL  Format = "hcl"
)

// Compile reads a pattern. JSON's are read as YAML too, where a metavariable needs no quotes.
func Compile(text string, format Format) (_ *Pattern, err error) {
	p := &Pattern{format: format, regexes: map[*data.Node]*regex.Regex{},
		expressions: map[*data.Node]*generic.Pattern{}}
	if text = strings.TrimSuffix(strings.TrimSpace(text), ",") + "\n"; format == HCL {
		err = p.parseHCL(text)
	} else if roots, _ := data.YAML(source.NewFile("pattern.yml", []byte(spell(text)))); len(roots) == 1 {
		p.root = roots[0]
	} else {
		err = errors.New("the pattern is not one document that can be parsed")
	}
	if err != nil {
		return nil, err
	}
	// One item of YAML may stand in any list.
	if format == YAML && p.root.Is(data.List) && len(p.root.Children) == 1 && text[0] == '-' {
		p.root = p.root.Children[0]
	}
	p.isEntry = len(p.root.Entries()) == 1 && !p.isValue && (format != JSON || text[0] != '{')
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
	if isEllipsis(p.root) && !p.isValue || !p.isValue && format == HCL &&
		!slices.ContainsFunc(p.root.Children, func(n *data.Node) bool { return !isEllipsis(n) }) {
		return nil, pattern.ErrOnlyEllipses
	}
	return p, nil
}

// bracketedEllipsis finds an ellipsis that ends an item in brackets, and the strings in which one is only text.
var bracketedEllipsis = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\.\.\.\s*[,}\]]`)
})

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
	return bracketedEllipsis().ReplaceAllStringFunc(strings.Join(lines, "\n"),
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

type continuation = func(*pattern.Binding) bool

type matcher struct {
	*Pattern
	*pattern.Budget
	file *source.File
}

// Find returns each way in which the pattern matches. A file that does not parse, such as a template, has none.
func (p *Pattern) Find(file *source.File, budget *pattern.Budget) (found []pattern.Match) {
	var roots []*data.Node
	if p.format == HCL {
		roots = []*data.Node{readHCL(file)}
	} else {
		roots, _ = data.Documents(file)
	}
	m := matcher{p, budget, file}
	for _, root := range roots {
		for node := range root.Walk() {
			span := node.Span
			add := func(b *pattern.Binding) bool {
				found = append(found, pattern.Match{Span: ast.Span(span), Bindings: b})
				return false
			}
			if p.name != "" && node.Key == p.name {
				span = source.Span{Start: node.KeyStart, End: node.KeyStart + len(p.name)}
				add(nil)
			} else if !p.isEntry && !p.isValue && p.format == HCL {
				found = append(found, m.inOrder(node.Entries())...)
			} else if !p.isEntry {
				m.value(p.root, node, nil, add)
			} else if span = node.Entry(); node.Key != "" {
				m.entry(p.root.Children[0], node, nil, add)
			}
		}
	}
	return found
}

// inOrder matches the pattern's blocks or attributes among those of one body, as statements are matched.
func (m matcher) inOrder(have []*data.Node) (found []pattern.Match) {
	var match func(want []*data.Node, first, at int, b *pattern.Binding) bool
	match = func(want []*data.Node, first, at int, b *pattern.Binding) bool {
		switch {
		case len(want) == 0:
			span := ast.Span{Start: have[first].Entry().Start, End: have[at-1].Entry().End}
			found = append(found, pattern.Match{Span: ast.Span{Start: span.Start, End: max(span.Start, span.End)},
				Bindings: b})
		case isEllipsis(want[0]) && len(want) == 1:
			match(nil, first, len(have), b)
		case isEllipsis(want[0]):
			for next := at; next < len(have) && m.Spend(); next++ {
				match(want[1:], first, next, b)
			}
		case at < len(have):
			m.entry(want[0], have[at], b, func(b *pattern.Binding) bool { return match(want[1:], first, at+1, b) })
		}
		return false
	}
	for first := range have {
		if match(m.root.Children, first, first, nil); isEllipsis(m.root.Children[0]) {
			break
		}
	}
	return found
}

func bind(name, text string, span source.Span, b *pattern.Binding, then continuation) bool {
	bound, agrees := b.Bind(name, text, ast.Span(span))
	return agrees && then(bound)
}

func (m matcher) entry(want, have *data.Node, b *pattern.Binding, then continuation) bool {
	rest := func(b *pattern.Binding) bool { return m.value(want, have, b, then) }
	if pattern.IsMetavariable(want.Key) {
		start := have.KeyStart + max(0, strings.Index(m.file.Source(have.Entry()), have.Key))
		return bind(want.Key, have.Key, source.Span{Start: start, End: start + len(have.Key)}, b, rest)
	}
	return (want.Key == have.Key || want.Key == "...") && rest(b)
}

func (m matcher) value(want, have *data.Node, b *pattern.Binding, then continuation) bool {
	switch {
	case !m.Spend():
		return false
	case m.expressions[want] != nil:
		written := m.file.Source(have.Span)
		return slices.ContainsFunc(m.expressions[want].Find(generic.NewTarget(written), m.Budget),
			func(in pattern.Match) bool {
				merged, agree := b.Merged(in.Bindings.Moved(func(ast.Span) ast.Span { return ast.Span(have.Span) }))
				return in.Span == ast.Span{End: len(written)} && agree && then(merged)
			})
	case want.Value == "..." && m.format == HCL:
		return (have.Is(data.Scalar) || strings.HasPrefix(m.file.Source(have.Span), `"`)) && then(b)
	case want.Value == "..." || strings.HasPrefix(want.Value, dots),
		m.format == YAML && len(want.Entries()) == 1 && isEllipsis(want.Children[0]):
		return then(b)
	case pattern.IsMetavariable(want.Value) && have.Is(data.Scalar):
		return bind(want.Value, have.Value, have.Span, b, then)
	case pattern.IsMetavariable(want.Value):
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
		isOpen := m.format != YAML || len(named) < len(want.Children)
		if m.format == HCL && len(named) < len(want.Children) {
			return m.entries(named, withNested(have), b, then)
		}
		return (isOpen || len(named) == len(have.Children)) && m.entries(named, have.Children, b, then)
	case want.Is(data.List):
		return m.items(want.Children, have.Children, b, then)
	}
	return want.Value == have.Value && then(b)
}

// withNested returns a body's entries with those of the blocks in it, into which an ellipsis reaches.
func withNested(body *data.Node) (all []*data.Node) {
	for _, entry := range body.Entries() {
		if all = append(all, entry); entry.KeyStart == entry.Span.Start {
			all = append(all, withNested(entry)...)
		}
	}
	return all
}

// Is reports whether the pattern is just a text.
func (p *Pattern) Is(text string) bool { return p.root.Is(data.Scalar) && p.root.Value == text }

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
