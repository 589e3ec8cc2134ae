package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func (b *builder) assignment(node *ast.Node) *ir.Node {
	targets, values := slices.Collect(node.All(ast.AsTarget)), b.all(nil, node, ast.AsValue)
	if operator := node.Operator(); operator != "" && len(targets) == 1 && len(values) == 1 {
		operator = strings.TrimSuffix(operator, "=")
		return b.bind(node, targets[0], b.operation(node, operator, b.lower(targets[0]), values[0]))
	}
	declared := b.declaredType(node)
	var steps []*ir.Node
	if len(values) == 1 && len(targets) > 1 {
		keep, results := b.temporary(node, values[0])
		steps, values = append(steps, keep), nil
		for i, target := range targets {
			result := b.node(ir.Result, node, results(), b.number(node, i), b.number(node, len(targets)))
			if i == len(targets)-1 && b.isOutcome(target) {
				result.Text = ir.Outcome
			}
			values = append(values, result)
		}
	}
	for i, target := range targets {
		if node.Kind == ast.Define {
			b.declare(node, target, declared)
		}
		if i < len(values) {
			nameFunction(values[i], target.Name())
			steps = append(steps, b.bind(node, target, b.cast(target, values[i], declared)))
		} else if target.Is(ast.Identifier) {
			// A variable with no value starts empty. That is no definition of it.
			empty := b.cast(target, b.labelled(ir.Discard, target, "empty"), declared)
			steps = append(steps, b.node(ir.Assign, node, b.place(target), empty))
		}
	}
	if otherwise := node.Child(ast.AsElse); otherwise != nil {
		steps = append(steps, b.node(ir.Branch, otherwise, b.node(ir.Discard, otherwise), b.lower(otherwise)))
	}
	if len(steps) == 1 {
		return steps[0]
	}
	return b.node(ir.Sequence, node, steps...)
}

func (b *builder) number(at *ast.Node, number int) *ir.Node {
	return b.labelled(ir.Number, at, strconv.Itoa(number))
}

// nameFunction gives a lambda the name of what it is assigned to.
func nameFunction(value *ir.Node, name string) {
	if value.Is(ir.Closure) && value.Function.Name == "" {
		value.Function.Name = name
	}
}

func (b *builder) declaredType(definition *ast.Node) *ir.Type {
	written := definition.Child(ast.AsType)
	if written == nil && definition.Parent.Is(ast.Declaration) {
		written = definition.Parent.Child(ast.AsType)
	}
	return b.typeOf(written)
}

// declare records what a definition says of its variables.
func (b *builder) declare(definition, target *ast.Node, declared *ir.Type) {
	for name := range target.Variables() {
		if place := b.place(name); place.Is(ir.Load) && place.Variable.Outer == nil {
			place.Variable.Fixed = isFixed(definition)
			if name == target {
				place.Variable.Type = declared
			}
		}
	}
}

func isFixed(definition *ast.Node) bool {
	return slices.ContainsFunc([]string{"const", "final", "readonly"}, func(word string) bool {
		return definition.HasModifier(word) || definition.Parent.HasModifier(word)
	})
}

// place lowers what is assigned to. A name that nothing defines becomes a variable, unless it may be a field.
func (b *builder) place(target *ast.Node) *ir.Node {
	place := b.value(target)
	if place.Is(ir.Name) && target.Is(ast.Identifier) && (!b.implicitSelf || b.function.Receiver() == nil) {
		return b.load(target, b.own(target.Text(), target))
	}
	return place
}

// bind assigns a value to a place or to a pattern. The assignment stands at the node at.
func (b *builder) bind(at, target *ast.Node, value *ir.Node) *ir.Node {
	switch {
	case target.Is(ast.List, ast.Map):
		return b.destructure(target, value)
	case target.Is(ast.Assign, ast.Define, ast.Parameter):
		if fallback := target.Child(ast.AsValue); fallback != nil {
			value = b.node(ir.Or, target, value, b.lower(fallback))
		}
		return b.bind(at, target.Child(ast.AsTarget), value)
	case target.Is(ast.Spread, ast.Unary):
		return b.bind(at, target.Child(ast.AsValue), value)
	case target.Is(ast.Identifier, ast.Member, ast.Index, ast.Call):
		return b.assign(at, b.place(target), value)
	}
	// Each name in any other pattern takes some part of the value.
	keep, whole := b.temporary(at, value)
	steps := []*ir.Node{keep}
	for name := range target.Variables() {
		if !ast.IsCapitalised(name.Text()) {
			variable := cmp.Or(b.lookup(name, name.Text()), b.own(name.Text(), name))
			steps = append(steps, b.assign(at, b.load(name, variable), whole()))
		}
	}
	return b.node(ir.Sequence, at, append(steps, b.node(ir.Discard, at))...)
}

func (b *builder) destructure(pattern *ast.Node, value *ir.Node) *ir.Node {
	keep, whole := b.temporary(pattern, value)
	steps := []*ir.Node{keep}
	for position, element := range slices.Collect(pattern.All(ast.AsElement)) {
		target, selected := element, whole()
		switch {
		case element.Is(ast.Spread):
		case element.Is(ast.Pair):
			target, selected = element.Child(ast.AsValue), b.labelled(ir.Member, element, element.Name(), selected)
		case pattern.Type() == "object_pattern":
			selected = b.labelled(ir.Member, element, element.Name(), selected)
		default:
			selected = b.node(ir.Index, element, selected, b.number(element, position))
		}
		steps = append(steps, b.bind(element, target, selected))
	}
	return b.node(ir.Sequence, pattern, append(steps, whole())...)
}
