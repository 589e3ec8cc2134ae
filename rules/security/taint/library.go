package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// library gives the result of a call whose code cannot be read.
func (f *frame) library(c *call) *value {
	// A module or a class that is only named adds nothing to what is made of the arguments.
	own := c.receiver.whole()
	if written := c.node.Receiver(); len(own.flows) == 0 && f.isStatic(written) {
		own = origin{}
	}
	all := own.plus(c.origin())
	var fromCallbacks origin
	if len(own.flows) > 0 || c.receiver.parts != nil && c.receiver.name == "" {
		fromCallbacks = f.callBack(c, c.receiver.element())
	}
	if result := f.forwarded(c); result != nil {
		return result
	}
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
	case c.row(catalog.Sink) != nil && !c.onlyReads(), c.row(catalog.Lookup) != nil && !madeOf(c.receiver.origin).isPlainInput():
		f.needFor(madeOf(all), c.callee)
		return unknown.named(c.path)
	case len(own.flows) > 0 || c.receiver.constant == aText || c.receiver == harmless && c.node.Receiver() != nil && len(c.positional) == 0 || c.receiver.parts != nil && c.receiver.name == "":
		// A method of a text or of a collection gives a part or a variant of it.
		part := madeOf(own.selected(c.method + "()").plus(fromCallbacks)).named(c.path).checked(f.state.checked)
		return f.asField(part, c.receiver.entity, fieldOfGetter(c.method))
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
	if c.carryInput() || f.hasInput && slices.ContainsFunc(c.positional, holdsFunction) {
		f.need(c.callee)
		f.need(c.receiver)
	} else if c.callee.foreign != 0 && (f.family == syntax.PHP || f.code.Mentions("flask")) {
		// Where the request is a global, any function may return input.
		f.need(madeOf(c.origin()))
	}
	all = all.selected(c.method + "()").changed(func(fl *flow) { fl.opaque = true })
	all.unknown, all.foreign = catalog.Flows, c.callee.foreign|c.receiver.foreign
	if kinds := catalog.SanitisesByName(c.method); kinds != 0 && len(c.positional) > 0 {
		all = all.harmlessFor(kinds)
	}
	result := madeOf(all).named(c.path)
	if len(all.flows) > 0 && catalog.ValidatesByName(c.method) {
		result.ifTrue = checksOn(madeOf(c.origin()), catalog.Flows)
	}
	return result
}

// forwarded runs the function that a thread, a pool or a task queue is given. It returns nil for any other call.
func (f *frame) forwarded(c *call) *value {
	if c.row(catalog.Forwarder) == nil {
		return nil
	}
	all := slices.Concat([]*value{c.receiver}, c.positional, c.option("target"))
	if c.carryInput() {
		f.need(joinAll(all))
	}
	at := slices.IndexFunc(all, func(v *value) bool { return v.entity != nil && v.entity.node.Is(ast.Function) })
	if at < 0 {
		return nil
	}
	result, _ := f.invoke(all[at].entity, c.node, arguments{positional: slices.Concat(all[at+1:], joinAll(c.option("args")).contents().items)})
	return result
}

func holdsFunction(v *value) bool {
	return v.entity != nil && v.entity.node.Is(ast.Function) || slices.ContainsFunc(v.contents().all(), holdsFunction)
}

// callBack runs the functions that are passed to a library, and returns the origin of their results.
func (f *frame) callBack(c *call, element *value) (results origin) {
	for _, argument := range c.all() {
		callback := argument.entity
		if callback == nil || !callback.node.Is(ast.Function) || callback.outer != f || len(element.whole().flows) == 0 && element.unknown != 0 {
			continue
		}
		if result := f.runCallback(c, callback, element); result != nil {
			results = results.plus(result.whole())
		}
	}
	return results
}

// runCallback returns nil if the call is not followed.
func (f *frame) runCallback(c *call, callback *entity, element *value) *value {
	result, _ := f.invoke(callback, c.node, arguments{positional: []*value{element}})
	if result != nil && callback.outer == f {
		if f.ran == nil {
			f.ran = map[*ast.Node]bool{}
		}
		f.ran[callback.node] = callback.node.Role == ast.AsArgument
	}
	return result
}

// mapped returns the list of what a function makes of each element of another.
func (f *frame) mapped(c *call, function, list *value) *value {
	element := list.element()
	if function.entity != nil && function.entity.node.Is(ast.Function) {
		if result := f.runCallback(c, function.entity, element); result != nil {
			return harmless.withRest(result)
		}
	}
	name := function.name
	if function.constant == aText {
		name = function.text // PHP names a function by a string
	}
	for _, row := range f.rowsFor(name + "()") {
		switch {
		case row.When != nil:
		case row.Effect == catalog.Sanitiser:
			element = madeOf(element.whole().harmlessFor(row.Kinds))
		case row.Effect == catalog.Decoder:
			element = element.changed(func(fl *flow) { fl.harmless &^= row.Kinds })
		}
	}
	return harmless.withRest(element)
}
