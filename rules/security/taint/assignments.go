package taint

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

func (f *frame) define(node *ast.Node) *value {
	written := node.Child(ast.AsType)
	if written == nil && node.Parent.Is(ast.Declaration) {
		written = node.Parent.Child(ast.AsType)
	}
	targets := slices.Collect(node.All(ast.AsTarget))
	values := f.values(node)
	if operator := node.Operator(); operator != "" && len(targets) == 1 && len(values) == 1 {
		values[0] = f.combine(operator[:len(operator)-1], f.eval(targets[0]), values[0])
	}
	last := harmless
	for i, target := range targets {
		switch {
		case len(values) == len(targets):
			last = values[i]
		case len(values) == 0:
			last = harmless
		case len(values[0].contents().items) == len(targets):
			last = values[0].parts.items[i].copy()
			last.ifTrue, last.ifFalse = values[0].ifTrue, values[0].ifFalse
		case i == 0:
			last = values[0]
		default:
			// Go's second result: an error, or whether the first is good.
			last = &value{text: catalog.Hole, ifTrue: values[0].ifTrue, ifFalse: values[0].ifFalse}
			if len(values[0].whole().flows) > 0 && i < len(targets)-1 {
				last = values[0]
			}
		}
		last = f.typed(last, written)
		f.assign(target, last)
	}
	return last
}

// assign gives a target a value, as the program does, and tests the assignment against the catalog.
func (f *frame) assign(target *ast.Node, v *value) {
	switch {
	case target.Is(ast.Identifier):
		f.inspectStore(target.Parent, target.Text(), harmless, v)
		f.store(target, f.traced(v, target, stored))
	case target.Is(ast.Member, ast.Index):
		object, key := f.eval(target.Child(ast.AsObject)), f.keyOf(target)
		path := object.name + "." + strings.ReplaceAll(key.text, catalog.Hole, "[]")
		v = f.inspectStore(target.Parent, path, key, v)
		f.storeIn(target, object, key, f.traced(v, target, stored))
	case target.Is(ast.Call):
		f.inspectStore(target.Parent, "?."+target.Name(), harmless, v) // Ruby's attribute writer
	case target.Is(ast.List, ast.Map):
		f.destructure(target, v)
	case target.Is(ast.Assign, ast.Define):
		if fallback := target.Child(ast.AsValue); fallback != nil {
			v = join(v, f.eval(fallback))
		}
		f.assign(target.Child(ast.AsTarget), v)
	case target.Is(ast.Spread, ast.Unary):
		f.assign(target.Child(ast.AsValue), v)
	default:
		for name := range target.Variables() {
			f.store(name, v.element())
		}
	}
}

func (f *frame) destructure(pattern *ast.Node, v *value) {
	for position, element := range slices.Collect(pattern.All(ast.AsElement)) {
		switch {
		case element.Is(ast.Spread):
			f.assign(element, v)
		case element.Is(ast.Pair):
			f.assign(element.Child(ast.AsValue), f.member(v, element.Name(), element))
		case pattern.Is(ast.Map) && f.family == syntax.JavaScript:
			f.assign(element, f.member(v, element.Name(), element))
		default:
			f.assign(element, f.index(v, numberValue(int64(position)), element))
		}
	}
}

// store writes a value back to the place that an expression names, if it names one.
func (f *frame) store(place *ast.Node, v *value) {
	switch {
	case place.Is(ast.Identifier):
		name := f.variableOf(place)
		if f.isField(name.binding) {
			f.set(f.self, f.receiver().withField(name.binding.Name, v))
		} else if name.binding == nil || name.binding.Import == "" || len(v.whole().flows) > 0 {
			f.set(name, v)
		}
	case place.Is(ast.Member, ast.Index) && isPlace(place):
		f.storeIn(place, f.eval(place.Child(ast.AsObject)), f.keyOf(place), v)
	case place.Is(ast.Unary, ast.Cast):
		f.store(place.Child(ast.AsValue), v)
	}
}

// isPlace reports whether an expression is a short chain of members of a variable.
func isPlace(node *ast.Node) bool {
	for range longestPlace {
		if node = node.Child(ast.AsObject); !node.Is(ast.Member, ast.Index) {
			return node.Is(ast.Identifier)
		}
	}
	return false
}

func (f *frame) storeIn(place *ast.Node, object, key, v *value) {
	switch {
	case !isPlace(place):
	case key.constant != notConstant:
		f.store(place.Child(ast.AsObject), object.withField(key.text, v))
	case place.Is(ast.Index) && place.Child(ast.AsKey) == nil:
		f.store(place.Child(ast.AsObject), object.withAll(listOf(v)))
	default:
		f.store(place.Child(ast.AsObject), object.withRest(v))
	}
}

func (f *frame) keyOf(selection *ast.Node) *value {
	if selection.Is(ast.Member) {
		return textValue(selection.Name())
	}
	return f.eval(selection.Child(ast.AsKey))
}

// traced adds a stop to the flows in a value.
func (f *frame) traced(v *value, node *ast.Node, what action) *value {
	return v.changed(func(fl *flow) {
		if fl.last.node != node {
			fl.last = &step{f.unit, node, what, fl.last}
		}
	})
}
