package access

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// asHandler returns the route that a function is by a decorator, or by the conventions of Rails and Django.
func asHandler(function *ir.Function) (route Route, isRoute bool) {
	route = Route{Name: function.Name, handler: function, writes: isWriting(function.Name), Span: headOf(function)}
	for _, decorator := range function.Decorators {
		name := decorator.LastName()
		if !isVerb(name) && !slices.Contains([]string{"route", "Route", "RequestMapping", "api_view"}, name) {
			route.addOwn(decorator)
			continue
		}
		router := decorator.Receiver()
		isRoute, route.group = true, router.LastName()
		route.writes = route.writes || isWriting(name) || isWriting(decorator.Keyword("methods").Vocabulary())
		route.Name += " " + decorator.Argument(0).Constant()
		route.add(decorator.Arguments()...)
		route.add(definitionOf(router).Arguments()...)
	}
	for _, parameter := range function.Parameters {
		route.add(parameter.Default)
		if route.add(parameter.Decorators...); parameter.Type != nil {
			route.add(append([]*ir.Node{parameter.Type.Name}, parameter.Type.Options...)...)
		}
	}
	if class := function.Class; class != nil {
		route.group = class.Name
		route.addClass(class, function.Name)
		return route, isRoute || isAction(function)
	}
	route.addHooks(function.Module)
	isView := len(function.Parameters) > 0 && function.Parameters[0].Name == "request" && function.Public &&
		function.Module.Uses("django") && len(function.Module.Calls(function.Name)) == 0
	return route, isRoute || isView
}

// headOf returns the place of a function's name: the last before its parameters or its body.
func headOf(function *ir.Function) source.Span {
	head := source.Span{Start: function.Span.Start, End: max(function.Span.Start, function.BodySpan.Start)}
	if len(function.Parameters) > 0 && function.Parameters[0].Span.Start > head.Start {
		head.End = function.Parameters[0].Span.Start
	} else if head.End == head.Start {
		head.End = function.Span.End
	}
	name := head
	for at := range source.Words(function.Module.Text(head), function.Name) {
		name = source.Span{Start: head.Start + at, End: head.Start + at + len(function.Name)}
	}
	return name
}

// isAction reports whether a framework calls a method by its name alone.
func isAction(method *ir.Function) bool {
	class := method.Class
	if isVerb(method.Name) && method.Name == strings.ToLower(method.Name) {
		return slices.ContainsFunc(class.Bases, func(base *ir.Node) bool {
			return words.Has(base.LastName(), "view", "handler")
		})
	}
	return strings.HasSuffix(class.Name, "Controller") && len(class.Declarations)+len(class.Bases) > 0 &&
		slices.Contains([]string{"index", "show", "new", "edit", "create", "update", "destroy"}, method.Name)
}

// addClass adds what a class says of one of its methods.
func (m *marks) addClass(class *ir.Class, method string) {
	m.add(class.Decorators...)
	m.add(class.Bases...)
	if listed := class.Fields["permission_classes"]; listed != nil {
		m.add(listed.Value())
	}
	for _, filter := range class.Declarations {
		only, except := filter.Keyword("only"), filter.Keyword("except")
		lists := func(names *ir.Node) bool { return source.HasWord(names.Vocabulary(), method) }
		switch {
		case only != nil && !lists(only), lists(except):
		case strings.HasPrefix(filter.LastName(), "skip_"):
			m.isOpen = true
		default:
			m.add(filter)
		}
	}
}

// addHooks adds the guards of the functions that run before each request of a file.
func (m *marks) addHooks(module *ir.Module) {
	if !strings.Contains(module.Source, "before_") {
		return
	}
	isHook := func(decorator *ir.Node) bool { return words.Has(decorator.LastName(), "before") }
	for _, function := range module.Functions {
		if slices.ContainsFunc(function.Decorators, isHook) {
			m.add(function.Decorators...)
			m.guards = slices.Concat(m.guards, guardsInBody(function))
		}
	}
}

// guardsInBody lists the guards that a function calls or tests itself.
func guardsInBody(function *ir.Function) []string {
	var found marks
	if function != nil {
		for node := range function.Code().Body.WalkAll() {
			found.addName(node.LastName())
		}
	}
	return found.guards
}
