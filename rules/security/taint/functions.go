package taint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

func (f *frame) makeFunction(node *ast.Node) *value {
	made := &entity{unit: f.unit, node: node, outer: f}
	if f.isEntry() {
		root := f
		for root.caller != nil {
			root = root.caller
		}
		root.inner = append(root.inner, made)
	}
	for decorator := range node.All(ast.AsDecorator) {
		if written := decorator.Child(ast.AsValue); written.Is(ast.Call) {
			f.eval(written)
		} else {
			f.inspect(decorator, f.rowsFor(f.code.Resolve(written).Path+"()"), arguments{})
		}
	}
	return &value{text: catalog.Hole, name: "~" + node.Name(), entity: made}
}

func (f *frame) makeClass(node *ast.Node) *value {
	// Methods see the variables around the class, but a field is read through its object.
	body := f.newFrame(&entity{unit: f.unit, node: node, outer: f}, nil, nil)
	if f.caller == nil {
		body.eval(node.Child(ast.AsBody))
	}
	for _, method := range body.inner {
		method.outer = f
		f.inner = append(f.inner, method)
	}
	return &value{text: catalog.Hole, name: "~" + node.Name(), entity: &entity{unit: f.unit, node: node}}
}

// run binds the parameters and evaluates the body. Without arguments, the caller is not known.
func (f *frame) run(self *value, given *arguments) {
	body := f.function
	if body.Kind == ast.Function {
		f.bindParameters(self, given)
		body = body.Child(ast.AsBody)
	}
	last := f.eval(body)
	if body.Is(ast.Block, ast.Module) && f.family != syntax.Ruby && f.family != syntax.Rust {
		last = null
	}
	f.leave(f.function, last)
	// What is made here and run later sees the variables as they were left.
	f.state = f.state.joined(f.exit)
	f.state.reached = true
}

// ownParameters returns a function's parameters without the one that holds its object, and that one.
func ownParameters(code *syntax.File, function *ast.Node) (parameters []*ast.Node, self *ast.Node) {
	parameters = slices.Collect(function.All(ast.AsParameter))
	if code.Language == syntax.Python && len(parameters) > 0 && function.Parent.Parent.Is(ast.Class) &&
		!strings.Contains(function.Text()[:parameters[0].Start-function.Start], "@staticmethod") {
		return parameters[1:], parameters[0]
	}
	return parameters, function.Child(ast.AsReceiver)
}

func (f *frame) bindParameters(self *value, given *arguments) {
	parameters, own := ownParameters(f.code, f.function)
	if name := own.Child(ast.AsTarget); name.Is(ast.Identifier) {
		f.self = f.variableOf(name)
		if self == nil && f.family == syntax.Go {
			self = f.typed(unknown.named("~self"), own.Child(ast.AsType))
		}
		self = cmp.Or(self, f.receiver())
	}
	if self != nil {
		f.set(f.self, self)
	}
	for position, parameter := range parameters {
		v := f.argumentFor(parameters, position, given)
		written := parameter.Child(ast.AsType)
		if name := parameter.Child(ast.AsTarget); written == nil && name.Is(ast.Identifier) {
			written = f.code.Lookup(name).Type()
		}
		if f.family == syntax.Python && given != nil {
			written = nil // nothing enforces an annotation
		}
		v = f.typed(v, written)
		if target := parameter.Child(ast.AsTarget); target.Is(ast.Identifier) {
			f.set(f.variableOf(target), v)
		} else {
			f.assign(target, v)
		}
		if parameter.Child(ast.AsModifier) != nil && isConstructor(f.function) {
			f.set(f.self, f.receiver().withField(strings.TrimPrefix(parameter.Name(), "$"), v))
		}
	}
}

func (f *frame) argumentFor(parameters []*ast.Node, position int, given *arguments) *value {
	parameter := parameters[position]
	if given == nil {
		input := catalog.InputOf(f.code, parameters, position)
		switch {
		case input.Tainted:
			return f.input(parameter.Text(), cmp.Or(parameter.Child(ast.AsTarget), parameter), flow{harmless: input.Harmless, guessed: input.Guessed})
		case input.Name != "":
			return unknown.named(input.Name)
		}
		stranger := unknown.named("~" + parameter.Name())
		stranger.passedIn = true
		return f.classify(stranger, parameter)
	}
	if target := parameter.Child(ast.AsTarget); target.Is(ast.Spread) || parameter.HasModifier("...") {
		if strings.HasPrefix(target.Text(), "**") {
			return harmless.holding(newParts(nil, given.keywords, nil))
		}
		return listOf(given.positional[min(position, len(given.positional)):]...)
	}
	if position < len(given.positional) {
		v := given.positional[position]
		if v.carriesInput() || v.unknown == 0 || v.entity != nil || strings.HasPrefix(v.name, "@") {
			return v
		}
		stranger := unknown.named("~" + parameter.Name())
		stranger.foreign = v.foreign
		return f.classify(stranger, parameter)
	}
	if keyword := (&value{parts: &parts{fields: given.keywords}}).field(parameter.Name()); keyword != nil {
		return keyword
	}
	return f.eval(parameter.Child(ast.AsValue))
}

func isConstructor(function *ast.Node) bool {
	name := function.Name()
	return function.Is(ast.Function) && (name == "__init__" || name == "constructor" || name == "__construct" || function.Type() == "constructor_declaration")
}

func constructorOf(class *entity) *ast.Node {
	if class.node.Is(ast.Function) {
		return class.node
	}
	for _, name := range []string{"__init__", "constructor", "__construct", class.node.Name()} {
		if binding := class.unit.code.Declared(class.node, name); binding != nil && isConstructor(binding.Definition) {
			return binding.Definition
		}
	}
	return nil
}

// callProject calls a function or a class of the project. It returns nil if the call is not followed.
func (f *frame) callProject(c *call) *value {
	target := c.callee.entity
	switch {
	case c.callee.isEnumeration():
		return harmless
	case !target.instance && (target.node.Is(ast.Class) || target.node.Is(ast.Function) && c.node.Is(ast.New)):
		return f.construct(c)
	case !target.node.Is(ast.Function):
		return nil
	case target.unit.family == syntax.Java && target.node.Child(ast.AsBody) == nil && c.carryInput():
		f.inspect(c.node, f.mapperSinks(target), c.arguments)
	}
	result, callee := f.invoke(overload(target, len(c.positional)), c.node, c.arguments)
	if callee != nil {
		f.writeBack(c, callee)
	}
	if result != nil && result.name == "" && result.constant == notConstant {
		result = result.named(c.path)
	}
	return result
}

// overload picks among functions of one name by the number of arguments.
func overload(function *entity, count int) *entity {
	if named := function.unit.code.Declared(function.node.Enclosing(ast.Class), function.node.Name()); function.unit.family != syntax.Java || named == nil || named.Writes < 2 {
		return function
	}
	for sibling := range function.node.Parent.Children() {
		if sibling.Is(ast.Function) && sibling.Name() == function.node.Name() && len(slices.Collect(sibling.All(ast.AsParameter))) == count {
			chosen := *function
			chosen.node = sibling
			return &chosen
		}
	}
	return function
}

func (f *frame) construct(c *call) *value {
	class := c.callee.entity
	object := listOf().named(c.path)
	object.entity = &entity{unit: class.unit, node: class.node, instance: true}
	if constructor := constructorOf(class); constructor != nil {
		_, callee := f.invoke(overload(&entity{unit: class.unit, node: constructor, outer: class.outer, self: object}, len(c.positional)), c.node, c.arguments)
		if callee != nil && callee.get(callee.self) != nil {
			return callee.get(callee.self)
		}
	}
	// A record or a data class keeps its arguments.
	object = object.holding(newParts(nil, c.keywords, nil))
	object.origin = arguments{positional: c.positional}.origin().changed(func(fl *flow) { fl.opaque = true })
	return object
}

// summaryKey stands for a call that passes no input: its function, and what else is known of the arguments.
type summaryKey struct {
	function  *ast.Node
	arguments string
}

// invoke runs a function. The result is nil if the call is not followed, and the frame if a summary served.
func (f *frame) invoke(function *entity, site *ast.Node, given arguments) (*value, *frame) {
	hasInput := given.carryInput() || function.self != nil && function.self.carriesInput()
	isLocal := function.outer != nil && function.outer.function.Is(ast.Function)
	if function.node.Child(ast.AsBody) == nil || !f.mayCall(function, hasInput || isLocal) {
		return nil, nil
	}
	key := summaryKey{function.node, given.signature()}
	isSummarised := !hasInput && !isLocal && !site.Is(ast.New) && !isConstructor(function.node) && (function.self == nil || function.self.parts == nil)
	if summary := f.summaries[key]; summary != nil && isSummarised {
		return summary, nil
	}
	callee := f.newFrame(function, f, site)
	callee.hasInput = callee.hasInput || hasInput
	given.positional, given.keywords = slices.Clone(given.positional), slices.Clone(given.keywords)
	for i, argument := range given.positional {
		given.positional[i] = f.traced(argument, site, passed)
	}
	for i, keyword := range given.keywords {
		given.keywords[i].value = f.traced(keyword.value, site, passed)
	}
	callee.run(function.self, &given)
	result := cmp.Or(callee.result, harmless).softened().copy()
	result.ifTrue, result.ifFalse = callee.truthy.checked, callee.falsy.checked
	if catalog.ReturnsPage(function.unit.code, function.node) {
		result = harmless // its own entry reports it
	}
	// A function that raises on bad input vouches for the input once it returns.
	if callee.exit.reached {
		f.require(slices.DeleteFunc(slices.Clone(callee.exit.checked), func(c check) bool { return slices.Contains(f.state.checked, c) }))
	}
	if isLocal && function.outer == f {
		for name := range callee.slots {
			if before := f.get(name); before != nil {
				f.set(name, join(before, callee.get(name)))
			}
		}
	}
	if isSummarised {
		result.ifTrue, result.ifFalse = nil, nil
		f.summaries[key] = result
	}
	return result, callee
}

func (f *frame) mayCall(function *entity, hasInput bool) bool {
	if f.steps > f.entryEnd || f.calls >= MaxCalls || !hasInput && f.calls >= maxPlainCalls {
		return false
	}
	for running := f; running != nil; running = running.caller {
		if running.function == function.node {
			return false
		}
	}
	return true
}

func (a arguments) signature() string {
	var signature strings.Builder
	for _, keyword := range a.keywords {
		signature.WriteString(keyword.key + "=")
	}
	for _, v := range a.all() {
		signature.WriteString(strconv.Itoa(int(v.whole().unknown)<<8|int(v.constant)) + " " + strconv.FormatUint(uint64(v.foreign), 16) + " " + v.text + "\x01")
	}
	return signature.String()
}

// writeBack carries what a function stored in its object and in its arguments over to the caller's variables.
func (f *frame) writeBack(c *call, callee *frame) {
	if self := callee.get(callee.self); self != nil && self.parts != nil && c.callee.entity.self != nil && self != c.callee.entity.self {
		if written := c.node.Receiver(); written != nil {
			f.store(written, self)
		} else if callee.unit == f.unit {
			f.set(f.self, self)
		}
	}
	parameters, _ := ownParameters(callee.code, callee.function)
	for position, parameter := range parameters {
		name := parameter.Child(ast.AsTarget)
		if !name.Is(ast.Identifier) || position >= len(c.positional) {
			continue
		}
		held := callee.variableOf(name)
		if v := callee.get(held); v != nil && held.binding != nil && held.binding.Writes == 1 && (v.parts != nil || v.name == catalog.Builder) &&
			len(v.whole().flows) > len(c.positional[position].whole().flows) {
			f.store(c.node.Argument(position), v)
		}
	}
}
