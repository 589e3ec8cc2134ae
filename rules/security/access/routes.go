package access

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// Route is an address that a file serves.
type Route struct {
	// Name is its method and address, or its handler's name. Span covers the line that declares it.
	Name string
	Span source.Span
	// group names its router or its class, whose routes are its siblings.
	group string
	// owner is the function that declares it by a call. Those of another function stand apart on purpose.
	owner *ir.Function
	// writes says that its method is one that changes something.
	writes bool
	// marks holds its own and those of its router or class. handler is nil if another file defines it.
	marks
	handler *ir.Function
	// hasOthers says that it has a decorator or middleware of its own that is no guard.
	hasOthers bool
}

// Signs lists lower-case text of which any file with routes holds one.
func Signs() []string {
	return []string{
		".route(", "route::", "mapping(", "@getmapping", "@postmapping", "controller <", "@controller(", "(request",
		"view)",
		"view,", `("/`, "('/", "@get(", "@post(", "[http", "@path",
	}
}

// Routes lists the routes of a file.
func Routes(module *ir.Module) (routes []Route) {
	for _, function := range module.Functions {
		// A function that is written as an argument is read with the call, which may guard it.
		if function.Call == nil {
			routes = append(routes, within(function, marks{})...)
		}
	}
	return routes
}

// within lists the routes that a function is or declares, below some marks that cover all of them.
func within(function *ir.Function, outer marks) (routes []Route) {
	if route, isRoute := asHandler(function); isRoute {
		return []Route{route}
	}
	if function.IsTop() && function.Name != "" && !mayRegister(function) {
		return nil
	}
	routers := map[string]marks{}
	of := func(router *ir.Node) marks {
		covering, isKnown := routers[router.LastName()]
		if !isKnown {
			covering = outer
		}
		// A router may be made from another, or be the result of a chain of calls.
		for at := definitionOf(router); at.Is(ir.Call); at = definitionOf(at.Receiver()) {
			covering.add(configuring(at)...)
			covering.guards = slices.Concat(covering.guards, routers[at.Receiver().LastName()].guards)
		}
		return covering
	}
	for _, call := range outermostCalls(function.Code().Body) {
		switch registration := registrationIn(call); {
		case strings.EqualFold(call.LastName(), "use") && call.Receiver() != nil:
			used := of(call.Receiver())
			used.add(call.Arguments()...)
			routers[call.Receiver().LastName()] = used
		case registration != nil:
			routes = append(routes, registered(function, registration, call, of(registration.Receiver())))
		default:
			for _, argument := range call.Arguments() {
				if argument.Is(ir.Closure) {
					covering := of(call.Receiver())
					covering.add(call.Arguments()...)
					routes = append(routes, within(argument.Function, covering)...)
				}
			}
		}
	}
	return routes
}

// mayRegister spares the parse of a body in which no call starts with an address: a string that holds a slash.
func mayRegister(function *ir.Function) bool {
	code := function.Module.Text(function.BodySpan)
	for after := range strings.SplitSeq(code, "(") {
		after = strings.TrimLeft(after, " \t\nrf@$")
		if after != "" && strings.Contains("\"'`", after[:1]) {
			if text, _, _ := strings.Cut(after[1:], after[:1]); strings.Contains(text, "/") {
				return true
			}
		}
	}
	return strings.Contains(code, "Route") || function.Module.Language == syntax.Ruby // its calls need no brackets
}

func definitionOf(node *ir.Node) *ir.Node {
	if node.Is(ir.Load) && node.Variable.Value().Is(ir.Call) && node.Variable.Value().Span.End <= node.Span.Start {
		return node.Variable.Value()
	}
	return node
}

// configuring returns what a call in a chain may add to a route's marks.
func configuring(call *ir.Node) []*ir.Node {
	if isVerb(call.LastName()) {
		return nil
	}
	alone := *call
	alone.Operands = append([]*ir.Node{{Op: ir.Name, Text: call.LastName()}}, call.Arguments()...)
	return []*ir.Node{&alone}
}

// outermostCalls lists the calls that are no part of another.
func outermostCalls(node *ir.Node) (calls []*ir.Node) {
	switch {
	case node.Is(ir.Call):
		return []*ir.Node{node}
	case node != nil:
		for _, operand := range node.Operands {
			calls = append(calls, outermostCalls(operand)...)
		}
	}
	return calls
}

func isVerb(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), "mapping")
	name = strings.TrimPrefix(strings.TrimPrefix(name, "http"), "map")
	return slices.Contains([]string{"get", "post", "put", "patch", "delete", "all", "handle", "handlefunc"}, name)
}

func isWriting(text string) bool {
	return words.Has(text, "post", "put", "patch", "delete", "destroy", "update", "create")
}

// registrationIn returns the call in a chain that gives an address and a handler, or nil.
func registrationIn(chain *ir.Node) *ir.Node {
	for call := chain; call.Is(ir.Call); call = call.Receiver() {
		address := call.Argument(0)
		isAddress := address.Is(ir.Text) && (strings.Contains(address.Text, "/") || routerOf(call) == "Route")
		if isVerb(call.LastName()) && isAddress && call.Argument(1) != nil && !isClient(routerOf(call)) {
			return call
		}
	}
	return nil
}

// routerOf returns the name at the start of a chain of calls.
func routerOf(call *ir.Node) string {
	for call.Receiver().Is(ir.Call) {
		call = call.Receiver()
	}
	if callee := call.At(0); callee.Is(ir.Name, ir.Import) {
		return path.Ext("." + strings.TrimSuffix(callee.Text, path.Ext(callee.Text)))[1:]
	}
	return call.Receiver().LastName()
}

func isClient(name string) bool {
	return words.Has(name, "axios", "http", "client", "request", "requests", "session")
}

// addOwn adds the decorators or the middleware that stand on the route itself.
func (r *Route) addOwn(nodes ...*ir.Node) {
	for _, node := range nodes {
		var alone marks
		alone.add(node)
		// Django's require_POST and its like only pick a method.
		r.hasOthers = r.hasOthers || len(alone.guards) == 0 && !words.Has(node.LastName(), "post", "http", "csrf")
	}
	r.add(nodes...)
}

func registered(owner *ir.Function, call, chain *ir.Node, covering marks) Route {
	route := Route{
		Name: strings.ToUpper(call.LastName()) + " " + call.Argument(0).Text, marks: covering,
		Span:  source.Span{Start: call.Span.Start, End: call.Argument(0).Span.End},
		group: owner.Name + " " + routerOf(call), writes: !strings.EqualFold(call.LastName(), "get"), owner: owner,
	}
	arguments := call.Arguments()[1:]
	switch last := arguments[len(arguments)-1]; {
	case last.Is(ir.Closure):
		route.handler, arguments = last.Function, arguments[:len(arguments)-1]
	case last.Is(ir.Load) && last.Variable.Value().Is(ir.Closure):
		route.handler, arguments = last.Variable.Value().Function, arguments[:len(arguments)-1]
	case !last.Is(ir.Call):
		arguments = arguments[:len(arguments)-1]
	}
	route.addOwn(arguments...)
	for ; chain != call; chain = chain.Receiver() {
		route.add(configuring(chain)...)
	}
	return route
}
