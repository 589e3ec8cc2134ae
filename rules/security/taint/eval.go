package taint

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// eval runs a statement or an expression.
func (f *frame) eval(node *ast.Node) *value {
	if node == nil || !f.state.reached || !f.step() {
		return harmless
	}
	switch node.Kind {
	case ast.Identifier:
		return f.read(node)
	case ast.Member:
		return f.member(f.eval(node.Child(ast.AsObject)), node.Name(), node)
	case ast.Index:
		return f.index(f.eval(node.Child(ast.AsObject)), f.eval(node.Child(ast.AsKey)), node)
	case ast.Call, ast.New:
		return f.call(node)
	case ast.String, ast.Text, ast.Word, ast.Number, ast.Boolean, ast.Null, ast.Regex:
		return f.literal(node)
	case ast.List, ast.Map:
		return f.collection(node)
	case ast.Binary:
		return f.binary(node)
	case ast.Unary:
		return f.unary(node)
	case ast.Cast:
		return f.typed(f.eval(node.Child(ast.AsValue)), node.Child(ast.AsType))
	case ast.Define, ast.Assign:
		return f.define(node)
	case ast.Function:
		return f.makeFunction(node)
	case ast.Class:
		return f.makeClass(node)
	case ast.Comprehension:
		return f.comprehension(node)
	case ast.Import, ast.Token, ast.Global:
		return harmless
	}
	return f.control(node)
}

func (f *frame) control(node *ast.Node) *value {
	switch node.Kind {
	case ast.Module, ast.Block:
		return f.block(node)
	case ast.Statement, ast.Export, ast.Spread, ast.Pair:
		return f.evalAll(node, ast.AsValue)
	case ast.Declaration:
		return f.evalAll(node, ast.NoRole)
	case ast.If, ast.Conditional:
		return f.branch(node)
	case ast.Switch:
		return f.choose(node)
	case ast.Loop:
		return f.loop(node)
	case ast.Try:
		return f.try(node)
	case ast.Catch:
		return f.evalAll(node, ast.AsBody)
	case ast.Return:
		results := append(f.values(node), null)
		if len(results) > 2 {
			return f.leave(node, listOf(results[:len(results)-1]...))
		}
		return f.leave(node, results[0])
	case ast.Throw:
		f.evalAll(node, ast.AsValue)
		return f.jump(&f.thrown)
	case ast.Break:
		return f.jump(&f.breaks)
	case ast.Continue:
		return f.jump(&f.continues)
	}
	if node.Type() == "assert_statement" && node.First != nil {
		f.require(f.eval(node.First.Next).ifTrue)
		return harmless
	}
	// Anything else is made of its parts. A return in a piece that did not parse ends nothing.
	var made origin
	for child := range node.Children() {
		made = made.plus(f.eval(child).whole())
		f.state.reached = f.state.reached || node.Kind == ast.Error
	}
	if node.Is(ast.Element) {
		return harmless
	}
	return madeOf(made)
}

func (f *frame) literal(node *ast.Node) *value {
	switch node.Kind {
	case ast.Number:
		if number, err := strconv.ParseInt(strings.TrimRight(node.Text(), "lL"), 0, 64); err == nil {
			return numberValue(number)
		}
		return harmless
	case ast.Boolean:
		return booleanValue(strings.EqualFold(node.Text(), "true"))
	case ast.Null:
		return null
	case ast.Word, ast.Regex:
		return textValue(node.Text())
	}
	if text, constant := node.StringValue(); constant {
		return textValue(text)
	}
	text := textValue("")
	for part := range node.Children() {
		text = concat(text, f.eval(part))
	}
	return text
}

func (f *frame) collection(node *ast.Node) *value {
	made := harmless
	if written := node.Child(ast.AsType); written != nil {
		made = f.typed(harmless, written)
	}
	made = made.holding(newParts(nil, nil, nil))
	var pending parts
	flush := func() {
		made, pending = made.withAll(harmless.holding(newParts(pending.items, pending.fields, pending.rest))), parts{}
	}
	for element := range node.All(ast.AsElement) {
		switch {
		case element.Is(ast.Spread):
			flush()
			made = made.withAll(f.eval(element))
		case element.Is(ast.Pair):
			key, stored := f.eval(element.Child(ast.AsKey)), f.eval(element.Child(ast.AsValue))
			if key.constant == notConstant {
				pending.rest = join(pending.rest, stored)
				continue
			}
			stored = f.inspectStore(element, cmp.Or(made.name, f.ownerOf(node))+"."+key.text, key, stored)
			pending.fields = append(pending.fields, field{key.text, stored})
		case node.Is(ast.Map) && f.family == syntax.JavaScript:
			pending.fields = append(pending.fields, field{element.Name(), f.eval(element)})
		default:
			pending.items = append(pending.items, f.eval(element))
		}
	}
	flush()
	return made
}

// ownerOf names what a literal configures: the function that it is passed to, or the key that it stands under.
func (f *frame) ownerOf(literal *ast.Node) string {
	if literal.Role == ast.AsArgument {
		return f.code.Resolve(literal.Parent.Child(ast.AsCallee)).Path
	}
	return "~." + literal.Parent.Name()
}

func (f *frame) comprehension(node *ast.Node) *value {
	before := f.fork()
	for clause := range node.Children() {
		if clause.Kind == ast.Loop {
			f.bindLoop(clause, f.evalAll(clause, ast.AsValue))
		} else if clause.Role == ast.AsCondition {
			f.state.assume(f.eval(clause).ifTrue)
		}
	}
	made := harmless.withRest(f.eval(node.Child(ast.AsBody)))
	f.state = before
	return made
}

// member selects by a name that is written in the code.
func (f *frame) member(object *value, name string, node *ast.Node) *value {
	if found := object.field(name); found != nil {
		return found
	}
	path := cmp.Or(object.name, "?") + "." + name
	if object.entity != nil {
		if found := f.memberOf(object, name, path); found != nil {
			return found
		}
	} else if class := f.qualifiedClass(path, name); class != nil {
		return class
	}
	selected := madeOf(object.selected(name)).named(path)
	selected.foreign |= f.unreadBases(object.entity, deepestBase)
	if rest := object.contents().rest; rest != nil {
		selected.origin = selected.plus(rest.whole())
	}
	if object.entity != nil && len(object.flows) == 0 {
		selected.unknown = catalog.Flows
	}
	if name == "length" {
		return lengthOf(object)
	}
	return f.classify(f.asField(selected, object.entity, name), node)
}

// index selects by a value.
func (f *frame) index(object, key *value, node *ast.Node) *value {
	switch {
	case node.Child(ast.AsKey).Type() == "slice":
		if object.parts != nil {
			return object.withRest(harmless)
		}
		return madeOf(object.origin)
	case object.constant == aText && key.constant == aNumber:
		return characterAt(object, key)
	case key.constant != notConstant:
		return f.member(object, key.text, node)
	}
	// Finding input among a collection's keys proves that it is one of them.
	found := object.element().copy()
	if len(object.whole().flows) == 0 {
		found.ifTrue = checksOn(key, catalog.Flows)
	}
	return found
}

// classify applies the rows for a value that is not the result of a call.
func (f *frame) classify(v *value, node *ast.Node) *value {
	for _, row := range f.rowsFor(v.name) {
		if row.When != nil && !row.When(f.siteOf(node, arguments{})) {
			continue
		}
		switch row.Effect {
		case catalog.Rename:
			v = v.named(row.Name)
			v.foreign, v.entity = 0, nil
		case catalog.Source:
			return f.input(v.name, node, flow{harmless: row.Kinds}).named(v.name)
		case catalog.Host:
			v = v.changed(asHost).copy()
			v.ifFalse = checksOn(v, catalog.URL)
		case catalog.Part:
			v = v.harmlessFor(row.Kinds)
		case catalog.Folder:
			v = v.changed(func(fl *flow) { fl.key, _ = cutLast(fl.key) })
		}
	}
	return v.checked(f.state.checked)
}

func asHost(f *flow) { f.key = f.key[:max(0, strings.LastIndexByte(f.key, '.'))] + "." + hostPart }

// input starts a flow.
func (f *frame) input(key string, node *ast.Node, start flow) *value {
	start.key, start.last = key, &step{unit: f.unit, node: node}
	return madeOf(origin{flows: []flow{start}}).checked(f.state.checked)
}
