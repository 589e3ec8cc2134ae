package pattern

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func (m *matcher) node(p *part, n *ast.Node, b *Binding, then continuation) bool {
	if n == nil || !m.Spend() {
		return false
	}
	return m.written(p, n, b, then) || m.options.Symbolic && p.form == literal && m.symbolic(p, n, b, then)
}

// symbolic matches the expression that a variable was assigned.
func (m *matcher) symbolic(p *part, n *ast.Node, b *Binding, then continuation) bool {
	const longestChain = 4
	if !n.Is(ast.Identifier) || n.Role == ast.AsTarget || m.followed == longestChain {
		return false
	}
	m.followed++
	defer func() { m.followed-- }()
	return m.node(p, m.code.Lookup(n).Value(), b, then)
}

// written matches the code as it is written.
func (m *matcher) written(p *part, n *ast.Node, b *Binding, then continuation) bool {
	switch {
	case p.form == anything:
		return bind(p.name, n.Text(), n.Span, b, then)
	case p.form == metavariable:
		if n.Is(ast.Statement) {
			n = n.First
		}
		isKeyword := n.Is(ast.Pair) && n.Role == ast.AsArgument
		if n == nil || isKeyword && m.code.Language != syntax.Ruby ||
			n.Is(ast.Text) != p.Is(ast.Text) && m.code.Language != syntax.PHP ||
			p.Text()[0] == ':' && !n.Is(ast.Word) {
			return false
		}
		return m.typed(n, p.written, b, func(b *Binding) bool { return m.bindNode(p.name, n, b, then) })
	case p.form == anyRegex:
		end := strings.LastIndexByte(n.Text(), '/')
		return n.Is(ast.Regex) && end > 0 &&
			bind(p.name, n.Text()[1:end], ast.Span{Start: n.Start + 1, End: n.Start + end}, b, then)
	case p.form == within:
		return m.somewhere(p.only(ast.AsArgument), n, b, then)
	case p.Is(ast.String, ast.Number, ast.Boolean):
		return m.constant(p, n, b, then)
	case p.Is(ast.Member) && p.only(ast.AsName) != nil && p.only(ast.AsName).form == anything:
		return m.chain(p.only(ast.AsObject), n, b, then)
	case m.isOpenCall(p, ast.AsArgument) && len(p.byRole[ast.AsArgument]) == 0 && strings.HasSuffix(p.Text(), dots):
		// In Ruby, the members of a chain are calls.
		return m.chain(p.only(ast.AsCallee).only(ast.AsObject), n, b, then)
	case p.isImported() && n.Is(ast.Identifier):
		return n.Role != ast.AsTarget && slices.ContainsFunc(m.fullNames(n), func(name string) bool {
			module, isNamed := strings.CutSuffix(name, "."+p.only(ast.AsName).Text())
			return isNamed && m.code.Resolve(n).Imported && bind(p.only(ast.AsObject).name, module, n.Span, b, then)
		})
	case p.dotted != nil && n.Is(ast.Identifier, ast.Member):
		return m.same(p, n, b, then) || m.resolved(p, n, b, then)
	case p.Is(ast.Statement) && p.only(ast.AsValue) != nil:
		// An expression that is written as a statement may stand anywhere within one.
		return m.somewhere(p.only(ast.AsValue), n, b, then)
	case p.Is(ast.Block) && !n.Is(ast.Block):
		return m.statements(p.byRole[ast.NoRole], []*ast.Node{n}, false, false, b, then)
	case p.Is(ast.Loop) && p.only(ast.AsCondition) != nil && p.only(ast.AsCondition).form == anything &&
		strings.HasPrefix(p.Text(), "for"):
		return n.Is(ast.Loop) && strings.HasPrefix(n.Text(), "for") &&
			m.children(p, ast.AsBody, slices.Collect(n.All(ast.AsBody)), b, then)
	case p.Is(ast.Import):
		return n.Is(ast.Import) && m.imported(p, n, b, then)
	case n.Is(ast.Export) && !p.Is(ast.Export), n.Type() == "generic_type" && p.dotted != nil:
		return m.node(p, wrapped(n), b, then)
	case p.Is(ast.Define, ast.Assign) && n.Is(ast.Declaration):
		return m.subset([]*part{p}, slices.Collect(n.All(ast.NoRole)), b, then)
	}
	return m.same(p, n, b, then)
}

// isImported reports whether the part is $MODULE.name, which matches a name that was imported by itself too.
func (p *part) isImported() bool {
	object, name := p.only(ast.AsObject), p.only(ast.AsName)
	return p.Is(ast.Member) && object != nil && name != nil && object.form == metavariable && object.written == "" &&
		name.form == literal
}

// wrapped returns what an export declares, or the type that a generic type is made from.
func wrapped(n *ast.Node) *ast.Node {
	if n.Is(ast.Export) {
		return n.Child(ast.AsValue)
	}
	return n.First
}

// somewhere matches a node or any expression within it, but not within its blocks.
func (m *matcher) somewhere(p *part, n *ast.Node, b *Binding, then continuation) bool {
	if p.form == within {
		p = p.only(ast.AsArgument)
	}
	if !n.Is(ast.Statement) && m.node(p, n, b, then) {
		return true
	}
	for child := range n.Children() {
		if !child.Is(ast.Block, ast.Case, ast.Arm, ast.Word) && !child.IsStatement() && m.somewhere(p, child, b, then) {
			return true
		}
	}
	return false
}

// chain matches `start. ... ` : the start, followed by any members and calls.
func (m *matcher) chain(start *part, n *ast.Node, b *Binding, then continuation) bool {
	for ; n != nil && start != nil; n = cmp.Or(n.Child(ast.AsObject), n.Receiver()) {
		if m.node(start, n, b, then) {
			return true
		}
	}
	return false
}

// sameName ignores the case of PHP's functions and classes, and the colon of Ruby's symbols.
func (m *matcher) sameName(a, b string) bool {
	switch m.code.Language {
	case syntax.PHP:
		return a == b || a[0] != '$' && strings.EqualFold(a, b)
	case syntax.Ruby:
		return strings.TrimPrefix(a, ":") == strings.TrimPrefix(b, ":")
	}
	return a == b
}

// isComparable reports whether two nodes are the same construct.
func (m *matcher) isComparable(p *part, n *ast.Node) bool {
	switch p.Kind {
	case ast.Identifier, ast.Word:
		return n.Is(ast.Identifier, ast.Word) && m.sameName(p.Text(), n.Text())
	case ast.Token, ast.Text, ast.Regex:
		return p.Kind == n.Kind && strings.TrimSpace(p.Text()) == strings.TrimSpace(n.Text())
	case ast.Assign:
		return n.Is(ast.Assign, ast.Define) && (p.Type() == "as_pattern") == (n.Type() == "as_pattern")
	case ast.Other:
		return p.Type() == n.Type() && (p.First != nil || n.First != nil || p.Text() == n.Text())
	case ast.List:
		// Python's {...} is a set or a dictionary.
		if p.Text() == "{"+dots+"}" && n.Is(ast.Map) {
			return true
		}
		return n.Is(ast.List) && (p.Text()[0] == n.Text()[0] ||
			!strings.ContainsAny(p.Text()[:1], "[{") && !strings.ContainsAny(n.Text()[:1], "[{"))
	case ast.Switch, ast.Spread:
		return p.Type() == n.Type()
	case ast.Class:
		return n.Is(ast.Class) && (p.Type() == "interface_declaration") == (n.Type() == "interface_declaration" ||
			n.Type() == "annotation_type_declaration")
	}
	return p.Kind == n.Kind
}

// same matches two nodes of one construct, role by role.
func (m *matcher) same(p *part, n *ast.Node, b *Binding, then continuation) bool {
	if !m.isComparable(p, n) || p.Is(ast.Binary, ast.Unary, ast.Assign) && p.Operator() != n.Operator() {
		return false
	}
	if p.Is(ast.Identifier, ast.Word, ast.Token, ast.Text) {
		return then(b)
	}
	// Most calls differ in their name, which is cheap to compare.
	if name := p.only(ast.AsCallee); name != nil && name.Is(ast.Member) && n.Child(ast.AsCallee).Is(ast.Member) {
		if name = name.only(ast.AsName); name != nil && name.form == literal && !m.sameName(name.Text(), n.Name()) {
			return false
		}
	}
	return m.roles(p, n, ast.RoleCount-1, b, then)
}

// rolesInOrder is matched from its end, where the roles stand that fail early or bind what the others need.
var rolesInOrder = [ast.RoleCount]ast.Role{
	ast.NoRole, ast.AsFinally, ast.AsElse, ast.AsBody, ast.AsThen, ast.AsElement, ast.AsArgument, ast.AsUpdate,
	ast.AsValue, ast.AsRight, ast.AsLeft, ast.AsCondition, ast.AsInit, ast.AsLabel, ast.AsParameter, ast.AsReceiver,
	ast.AsType, ast.AsTarget, ast.AsKey, ast.AsObject, ast.AsDecorator, ast.AsModifier, ast.AsName, ast.AsCallee,
	ast.AsOperator,
}

// roles matches the children in the roles up to an index of rolesInOrder.
func (m *matcher) roles(p *part, n *ast.Node, index ast.Role, b *Binding, then continuation) bool {
	role := rolesInOrder[index]
	for len(p.byRole[role]) == 0 {
		if n.Child(role) != nil && !mayBeLeftOut(p, role) && !m.isOpenCall(p, role) {
			return false
		}
		if index == 0 {
			return then(b)
		}
		index--
		role = rolesInOrder[index]
	}
	rest := then
	if index > 0 {
		rest = func(b *Binding) bool { return m.roles(p, n, index-1, b, then) }
	}
	var children []*ast.Node
	for child := range n.Children() {
		if roleOf(child) == role {
			children = append(children, child)
		}
	}
	return m.children(p, role, children, b, rest)
}

// isOpenCall reports whether a Ruby call may have more than the pattern: a block, or arguments if it shows none.
func (m *matcher) isOpenCall(p *part, role ast.Role) bool {
	return m.code.Language == syntax.Ruby && p.Is(ast.Call) &&
		(role == ast.AsBody || role == ast.AsArgument && !strings.HasSuffix(p.Text(), ")"))
}

// mayBeLeftOut reports whether a pattern that has nothing in a role matches code that has something.
func mayBeLeftOut(p *part, role ast.Role) bool {
	switch role {
	case ast.AsDecorator, ast.AsModifier, ast.AsElse, ast.AsFinally:
		return true
	case ast.AsType:
		return !p.Is(ast.Map)
	case ast.AsInit:
		// Among statements in a row, Go's `if init; test` is not the same as `if test`.
		return p.Is(ast.If) && p.Parent.First == p.Node && p.Next == nil
	case ast.AsReceiver:
		return len(p.byRole[ast.AsParameter]) > 0
	case ast.AsBody:
		return p.Is(ast.Function, ast.Class, ast.New, ast.Element)
	case ast.AsValue:
		return p.Is(ast.Define, ast.Parameter)
	case ast.NoRole:
		return p.Is(ast.Function, ast.Class, ast.Call, ast.New, ast.Define)
	case ast.AsArgument:
		return p.Is(ast.Element)
	case ast.AsName:
		return p.Is(ast.Function) && strings.Contains(p.Text(), "function")
	case ast.AsParameter:
		return p.Is(ast.Class)
	}
	return false
}

func (m *matcher) children(p *part, role ast.Role, children []*ast.Node, b *Binding, then continuation) bool {
	parts := p.byRole[role]
	switch {
	case len(children) == 0 && (role == ast.AsType && parts[0].name == "$_" ||
		role == ast.AsName && parts[0].form == anything):
		return then(b)
	case role == ast.AsModifier:
		parts = slices.DeleteFunc(slices.Clone(parts), func(modifier *part) bool {
			return modifier.Text() == "var" || modifier.Text() == "let"
		})
		return m.subset(parts, children, b, then)
	case role == ast.AsDecorator, role == ast.AsType && p.Is(ast.Class),
		role == ast.NoRole && p.Is(ast.Declaration, ast.Try, ast.Switch),
		role == ast.NoRole && p.Is(ast.Block) && p.Parent.Is(ast.Class) && m.code.Language != syntax.Python &&
			m.code.Language != syntax.Ruby,
		role == ast.AsElement && p.Is(ast.Map) && m.code.Language.Family() == syntax.JavaScript,
		role == ast.AsArgument && p.Is(ast.Element):
		// In these lists the order does not count, and the code may have more than the pattern.
		return m.subset(parts, children, b, then)
	case len(children) == 0 && (role == ast.AsBody && p.Is(ast.Function) ||
		role == ast.AsThen && parts[0].Is(ast.Block)):
		return len(parts[0].byRole[ast.NoRole]) == 1 && parts[0].byRole[ast.NoRole][0].form == anything && then(b)
	case role == ast.NoRole && p.Is(ast.Block), role == ast.AsBody && p.Is(ast.Case, ast.Arm):
		return m.statements(parts, children, false, false, b, then)
	case role == ast.AsBody && p.Is(ast.Element):
		parts = slices.DeleteFunc(slices.Clone(parts), func(text *part) bool {
			return strings.TrimSpace(text.Text()) == ""
		})
		return m.subset(parts, children, b, then)
	case role == ast.AsArgument, role == ast.AsElement:
		return m.keyed(parts, children, b, then)
	}
	return m.sequence(parts, children, b, then)
}
