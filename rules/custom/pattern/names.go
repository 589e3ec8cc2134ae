package pattern

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// fullNames lists what a name may stand for, given the file's imports. A Go package goes by its last name.
func (m *matcher) fullNames(n *ast.Node) (names []string) {
	name := m.code.Resolve(n)
	switch {
	case name.Imported && m.code.Language == syntax.Go:
		return []string{path.Base(name.Path)}
	case name.Imported:
		return []string{name.Path}
	case name.Shadowed:
		return nil
	}
	for _, module := range m.code.Wildcards() {
		names = append(names, module+"."+name.Path)
	}
	return names
}

// resolved matches a dotted name against what a name in the code stands for.
func (m *matcher) resolved(p *part, n *ast.Node, b *Binding, then continuation) bool {
	if n.Role == ast.AsTarget || len(p.dotted) == 1 && !n.Is(ast.Identifier) {
		return false
	}
	for _, name := range m.fullNames(n) {
		if name != n.Text() && strings.Count(name, ".") == len(p.dotted)-1 &&
			matchSegments(p.dotted, strings.Split(name, "."), n.Span, b, then) {
			return true
		}
	}
	return false
}

func matchSegments(parts []*part, names []string, span ast.Span, b *Binding, then continuation) bool {
	if len(parts) == 0 {
		return then(b)
	}
	return (parts[0].form != literal || parts[0].Text() == names[0]) &&
		bind(parts[0].name, names[0], span, b, func(b *Binding) bool {
			return matchSegments(parts[1:], names[1:], span, b, then)
		})
}

// typed goes on if an expression has a type, which may be a metavariable, or empty for any.
func (m *matcher) typed(n *ast.Node, want string, b *Binding, then continuation) bool {
	if strings.HasPrefix(want, "$") {
		written, _ := m.typeOf(n)
		return written != nil && bind(want, written.Text(), written.Span, b, then)
	}
	want, _, _ = strings.Cut(want, "<$")
	return (want == "" || m.hasType(n, want)) && then(b)
}

// typeOf returns the type that an expression is declared with or made by, and the expression that it stands for.
func (m *matcher) typeOf(n *ast.Node) (_, value *ast.Node) {
	var written *ast.Node
	if n.Is(ast.Member) && n.Child(ast.AsObject).Text() == "this" {
		written = m.code.Declared(n.Enclosing(ast.Class), n.Name()).Type()
	} else if n.Is(ast.Identifier) {
		binding := m.code.Lookup(n)
		if written = binding.Type(); written == nil || written.Text() == "var" {
			n, written = binding.Value(), nil
		}
	}
	switch {
	case written != nil:
	case n.Is(ast.New):
		written = n.Child(ast.AsCallee)
	case n.Is(ast.Cast, ast.Map):
		written = n.Child(ast.AsType)
	}
	return written, n
}

// hasType reports whether an expression is declared with a type, or made by its constructor.
func (m *matcher) hasType(n *ast.Node, want string) bool {
	written, value := m.typeOf(n)
	if written == nil && value.Is(ast.String) {
		return strings.EqualFold(want, "string")
	}
	if text := strings.ReplaceAll(written.Text(), " ", ""); written == nil || text == want ||
		strings.HasPrefix(text, want+"<") {
		return written != nil
	}
	for _, name := range m.fullNames(syntax.TypeName(written)) {
		if name == want && (written.Is(ast.Identifier, ast.Member) ||
			strings.HasPrefix(written.Text(), name[strings.LastIndexByte(name, '.')+1:]+"<")) {
			return true
		}
	}
	return false
}

// imported matches import statements by what they import, however that is written.
func (m *matcher) imported(p *part, n *ast.Node, b *Binding, then continuation) bool {
	if len(p.imports) == 0 {
		return false
	}
	want := p.imports[0]
	for _, have := range m.code.ImportsOf(n) {
		module := have.Module
		// `import a` covers all that lies below a.
		if !want.From && len(want.Names) == 0 && strings.HasPrefix(module, want.Module+".") {
			module = want.Module
		}
		isMember := func(name ast.ImportedName) bool { return module+"."+name.Name == want.Module }
		if !want.From && slices.ContainsFunc(have.Names, isMember) {
			module = want.Module
		}
		if want.Alias != "" && have.Alias == "" || want.Wildcard && !have.Wildcard {
			continue
		}
		if matchName(want.Module, module, n.Span, b, func(b *Binding) bool {
			return matchName(want.Alias, have.Alias, n.Span, b, func(b *Binding) bool {
				return matchMembers(want.Names, have.Names, b, then)
			})
		}) {
			return true
		}
	}
	return false
}

func matchName(want, have string, span ast.Span, b *Binding, then continuation) bool {
	if name, found := strings.CutPrefix(want, variableMark); found {
		return bind("$"+name, have, span, b, then)
	}
	if strings.HasPrefix(want, "$") {
		return bind(want, have, span, b, then)
	}
	return (want == "" || want == "..." || want == have) && then(b)
}

func matchMembers(want, have []ast.ImportedName, b *Binding, then continuation) bool {
	if len(want) == 0 {
		return then(b)
	}
	rest := func(b *Binding) bool { return matchMembers(want[1:], have, b, then) }
	if want[0].Name == dots {
		return rest(b)
	}
	for _, name := range have {
		if matchName(want[0].Name, name.Name, name.Span, b, func(b *Binding) bool {
			return matchName(want[0].Alias, cmp.Or(name.Alias, name.Name), name.Span, b, rest)
		}) {
			return true
		}
	}
	return false
}
