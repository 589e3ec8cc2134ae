package taint

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// arguments is what a call, or an assignment seen as one, is given.
type arguments struct {
	receiver   *value
	positional []*value
	keywords   []field
}

// at returns a positional argument. One that is missing is harmless.
func (a arguments) at(position int) *value {
	if position >= len(a.positional) {
		return harmless
	}
	return a.positional[position]
}

func (a arguments) all() []*value {
	all := slices.Clone(a.positional)
	for _, keyword := range a.keywords {
		all = append(all, keyword.value)
	}
	return all
}

func (a arguments) origin() (all origin) {
	for _, argument := range a.all() {
		all = all.plus(argument.whole())
	}
	return all
}

func (a arguments) carryInput() bool { return slices.ContainsFunc(a.all(), (*value).carriesInput) }

// call is a call with its evaluated parts. Without a receiver, that is harmless.
type call struct {
	arguments
	node   *ast.Node
	callee *value
	// method is the last name of the callee, and path what the catalog knows the call by.
	method, path string
	rows         []*catalog.Row
}

func (c *call) row(effect catalog.Effect) *catalog.Row {
	for _, row := range c.rows {
		if row.Effect == effect {
			return row
		}
	}
	return nil
}

func (f *frame) call(node *ast.Node) *value {
	c := &call{node: node, method: node.Name(), arguments: arguments{receiver: harmless}}
	switch callee := node.Child(ast.AsCallee); {
	case callee.Is(ast.Member):
		c.receiver = f.eval(callee.Child(ast.AsObject))
		c.callee = f.member(c.receiver, c.method, callee)
	case callee.Type() == "generic_type":
		c.callee = f.eval(callee.First)
	default:
		c.callee = f.eval(callee)
	}
	if module, isLoad := f.code.Loaded(node); isLoad {
		loaded := f.unread(module)
		if loaded == nil {
			loaded = f.module(f.unit, module)
		}
		return f.classify(loaded, node)
	}
	c.path = c.callee.name + "()"
	if c.callee.name == "" {
		c.path = "?." + c.method + "()"
	}
	f.evalArguments(c)
	f.eval(node.Child(ast.AsBody))
	if !f.state.reached {
		return harmless
	}
	f.matchRows(c)
	f.inspect(node, c.rows, c.arguments)
	result := f.resultOf(c)
	if row := c.row(catalog.Rename); row != nil {
		result = result.named(row.Name)
		result.foreign, result.entity = c.origin().foreign, nil
		if row.Name == catalog.Builder && len(c.positional) == 0 {
			result.text, result.unknown = "", 0
		}
	}
	if c.carryInput() && catalog.Examines(node) && len(c.rows) == 0 {
		examined := checksOn(madeOf(c.origin()), catalog.Examined)
		f.state.assume(examined)
		result = result.copy()
		result.ifTrue, result.ifFalse = slices.Concat(result.ifTrue, examined), slices.Concat(result.ifFalse, examined)
	}
	return f.fillPointers(c, result)
}

func (f *frame) evalArguments(c *call) {
	for argument := range c.node.All(ast.AsArgument) {
		v := f.eval(argument)
		switch {
		case argument.Is(ast.Pair):
			f.inspectStore(argument, strings.TrimSuffix(c.path, "()")+"."+argument.Name(), harmless, v)
			c.keywords = append(c.keywords, field{argument.Name(), v})
		case !argument.Is(ast.Spread):
			c.positional = append(c.positional, v)
		case v.parts != nil && v.parts.rest == nil && len(v.flows) == 0:
			c.positional, c.keywords = append(c.positional, v.parts.items...), append(c.keywords, v.parts.fields...)
		default:
			c.positional = append(c.positional, v.element())
		}
	}
}

// matchRows finds the rows for a call, also by the name of the variable that it is made on.
func (f *frame) matchRows(c *call) {
	rows := f.rowsFor(c.path)
	if written := c.node.Receiver(); written.Is(ast.Identifier, ast.Member) && c.callee.entity == nil {
		for _, row := range f.rowsFor("~" + written.Name() + "." + c.method + "()") {
			if row.Effect != catalog.Source && row.Effect != catalog.Rename && !slices.Contains(rows, row) {
				rows = append(slices.Clip(rows), row)
			}
		}
	}
	for _, row := range rows {
		// What the project defines itself is read, not guessed at, unless the team has described it.
		isOurs := c.callee.entity != nil && c.callee.entity.node.Child(ast.AsBody) != nil && !row.Declared
		if isOurs {
			continue
		}
		if row.When == nil || row.When(f.siteOf(c.node, c.arguments)) {
			c.rows = append(c.rows, row)
		} else if row.Effect == catalog.Setting {
			f.need(madeOf(c.origin()))
		}
	}
}

func (f *frame) resultOf(c *call) *value {
	if row := c.row(catalog.Source); row != nil {
		if c.method == "on" {
			f.callBack(c, f.input(c.path, c.node, flow{harmless: row.Kinds}))
		}
		key := c.path
		if c.at(0).constant != notConstant {
			key += "." + c.at(0).text
		}
		return f.input(key, c.node, flow{harmless: row.Kinds}).named(c.path)
	}
	if c.receiver.isEnumeration() && c.callee.entity == nil {
		return harmless
	}
	if c.row(catalog.Exit) != nil {
		return f.jump(&f.thrown)
	}
	if c.callee.entity != nil && c.row(catalog.Sanitiser) == nil && c.row(catalog.Sink) == nil {
		if result := f.callProject(c); result != nil {
			return trustEscaper(c, result)
		}
	}
	if property := f.property(c); property != nil {
		return property
	}
	result := f.builtin(c)
	if result == nil {
		result = f.library(c)
	}
	for _, row := range c.rows {
		switch row.Effect {
		case catalog.Sanitiser:
			if result.constant == notConstant && result.name != position {
				sanitised := madeOf(result.whole().harmlessFor(row.Kinds)).named(result.name)
				sanitised.ifTrue, sanitised.ifFalse = result.ifTrue, result.ifFalse
				result = sanitised
			}
		case catalog.Decoder:
			result = result.changed(func(fl *flow) { fl.harmless &^= row.Kinds })
		case catalog.Assertion:
			f.require(checksOn(joinAll(c.selected(row.Arguments)), row.Kinds))
			result = result.checked(f.state.checked)
		case catalog.Validator:
			result = verdict(checksOn(joinAll(c.selected(row.Arguments)), row.Kinds), nil)
		}
	}
	return result
}

// trustEscaper takes a project's function at its name if it works through a text, which is beyond the analysis.
func trustEscaper(c *call, result *value) *value {
	if len(result.whole().flows) == 0 || !c.callee.entity.node.Is(ast.Function) {
		return result
	}
	kinds := catalog.SanitisesByName(c.method)
	switch kinds {
	case 0:
		return result
	case catalog.Flows:
		kinds = catalog.Examined
	}
	for node := range c.callee.entity.node.Walk() {
		if node.Is(ast.Loop, ast.Comprehension) || node.Is(ast.Call) && catalog.ContainsAny(strings.ToLower(node.Name()), "replace sub trans") {
			return result.harmlessFor(kinds)
		}
	}
	return result
}

func joinAll(values []*value) *value {
	all := harmless
	for _, v := range values {
		all = join(all, v)
	}
	return all
}
