package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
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
	if module := f.code.Resolve(node); module.Imported && !strings.HasSuffix(module.Path, ")") {
		return f.classify(f.module(f.unit, module.Path), node)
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
	if c.carryInput() && catalog.ExaminesByName(c.method) && len(c.rows) == 0 {
		f.state.assume(checksOn(madeOf(c.origin()), catalog.Examined))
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
			f.needDeep(madeOf(c.origin()))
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
	if c.row(catalog.Exit) != nil {
		return f.jump(&f.thrown)
	}
	if c.callee.entity != nil && c.row(catalog.Sanitiser) == nil && c.row(catalog.Sink) == nil {
		if result := f.callProject(c); result != nil {
			return result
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
		case catalog.Validator:
			result = verdict(checksOn(joinAll(c.selected(row.Arguments)), row.Kinds), nil)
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

// library gives the result of a call whose code cannot be read.
func (f *frame) library(c *call) *value {
	// A module or a class that is only named adds nothing to what is made of the arguments.
	own := c.receiver.whole()
	if written := c.node.Receiver(); len(own.flows) == 0 && f.isStatic(written) {
		own = origin{}
	}
	all := own.plus(c.origin())
	fromCallbacks := f.callBack(c, c.receiver.element())
	switch {
	case c.row(catalog.Formatter) != nil && len(c.positional) > 0:
		if strings.Contains(c.at(0).name, "Locale") {
			c.positional = c.positional[1:]
		}
		return format(c.at(0), c.positional[min(1, len(c.positional)):], harmless)
	case c.row(catalog.Container) != nil:
		return newCollection(c)
	case c.row(catalog.Host) != nil:
		return madeOf(all.selected("()").changed(asHost))
	case c.row(catalog.View) != nil:
		return viewOf(c, all)
	case c.row(catalog.Carrier) != nil, c.row(catalog.Decoder) != nil, c.row(catalog.Sanitiser) != nil:
		made := madeOf(all.selected(c.method + "()")).named(c.path)
		if len(c.positional) == 1 && len(own.flows) == 0 && c.row(catalog.Sanitiser) == nil {
			made.text = c.at(0).text
		}
		return made
	case c.row(catalog.Sink) != nil && !c.onlyReads(), c.row(catalog.Lookup) != nil && len(c.receiver.flows) == 0:
		f.needDeepFor(madeOf(all), c.callee)
		return unknown.named(c.path)
	case len(own.flows) > 0 || c.receiver.constant == aText || c.receiver.parts != nil && c.receiver.name == "":
		// A method of a text or of a collection gives a part or a variant of it.
		return madeOf(own.selected(c.method + "()").plus(fromCallbacks)).named(c.path).checked(f.state.checked)
	}
	return f.opaque(c, all.plus(fromCallbacks))
}

// onlyReads reports whether a sink's result is made of what it was given, as a query's text is.
func (c *call) onlyReads() bool { return c.row(catalog.Rename) != nil }

func (f *frame) isStatic(receiver *ast.Node) bool {
	name := f.code.Resolve(receiver)
	return receiver.Is(ast.Identifier, ast.Member) && !name.Shadowed && !strings.ContainsAny(name.Path, "(?") && !strings.HasPrefix(name.Path, "this.")
}

func viewOf(c *call, all origin) *value {
	view := madeOf(all).named(c.path)
	switch shown := c.at(0); {
	case len(c.positional) == 0 || c.method == "decode" || c.method == "encode" || strings.HasSuffix(c.method, "strip"):
		view.text = c.receiver.text
		view.name = cmp.Or(c.receiver.name, view.name)
	case c.method == "URL" && len(c.positional) == 2:
		view.text = shown.text
	default:
		for _, part := range c.positional[1:] {
			shown = concat(concat(shown, textValue("/")), part)
		}
		view.text = shown.text
	}
	return view
}

func newCollection(c *call) *value {
	if len(c.positional) == 1 && c.at(0).parts != nil {
		return c.at(0)
	}
	if len(c.positional) == 1 && c.at(0).constant == notConstant && c.method != "make" {
		return harmless.withRest(c.at(0).element())
	}
	if c.node.Is(ast.New) || c.method == "make" {
		return listOf()
	}
	return harmless.holding(newParts(c.positional, c.keywords, nil))
}

// opaque is the result of a call that nothing is known of. It may well be made of its arguments.
func (f *frame) opaque(c *call, all origin) *value {
	if c.carryInput() {
		f.needDeep(c.callee)
	}
	all = all.selected(c.method + "()").changed(func(fl *flow) { fl.opaque = true })
	all.unknown, all.foreign = catalog.Flows, c.callee.foreign
	if kinds := catalog.SanitisesByName(c.method); kinds != 0 && len(c.positional) > 0 {
		all = all.harmlessFor(kinds)
	}
	result := madeOf(all).named(c.path)
	if len(all.flows) > 0 && catalog.ValidatesByName(c.method) {
		result.ifTrue = checksOn(madeOf(c.origin()), catalog.Flows)
	}
	return result
}

// callBack runs the functions that are passed to a library, and returns the origin of their results.
func (f *frame) callBack(c *call, element *value) (results origin) {
	for _, argument := range c.all() {
		callback := argument.entity
		if callback == nil || !callback.node.Is(ast.Function) || callback.outer != f || len(element.whole().flows) == 0 && element.unknown != 0 {
			continue
		}
		if result, _ := f.invoke(callback, c.node, arguments{positional: []*value{element}}); result != nil {
			results = results.plus(result.whole())
			if f.ran == nil {
				f.ran = map[*ast.Node]bool{}
			}
			f.ran[callback.node] = callback.node.Role == ast.AsArgument
		}
	}
	return results
}

// fillPointers gives the variables whose address a call takes what it may have written there.
// The result of such a call is only an error.
func (f *frame) fillPointers(c *call, result *value) *value {
	if f.family != syntax.Go || c.callee.entity != nil || c.at(0).name == catalog.Builder {
		return result
	}
	written := result.origin
	if len(written.flows) == 0 {
		written = unknown.origin
	}
	for argument := range c.node.All(ast.AsArgument) {
		if argument.Is(ast.Unary) && argument.Operator() == "&" && !argument.Child(ast.AsValue).Is(ast.Map) {
			f.store(argument, f.traced(madeOf(written), argument, stored))
			result = unknown.named(result.name)
		}
	}
	return result
}
