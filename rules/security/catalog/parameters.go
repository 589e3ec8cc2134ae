package catalog

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Input is what a framework passes as a parameter.
type Input struct {
	// Name is the object's short name, such as "@request".
	Name string
	// Tainted says that it is request input, and Guessed that only convention says so.
	Tainted, Guessed bool
	// Harmless holds the kinds that the input cannot attack.
	Harmless Kinds
}

// IsConstrained reports whether a framework tests a parameter or a field against a pattern, a list or a function.
func IsConstrained(definition *ast.Node) bool {
	if definition.Parent.Is(ast.Declaration) {
		definition = definition.Parent
	}
	if ContainsAny(definition.Text(), "pattern= regex= Validator( @Pattern @Matches @IsIn @IsEnum @IsUUID oneof= alphanum") {
		return true
	}
	for method := range definition.Enclosing(ast.Function, ast.Class).Child(ast.AsBody).Children() {
		if strings.Contains(decorator(method, "validator field_validator").Text(), `"`+definition.Name()+`"`) {
			return true
		}
	}
	return false
}

// InputOf tells what a parameter holds when a framework calls its function.
func InputOf(code *syntax.File, parameters []*ast.Node, position int) Input {
	input := frameworkInput(code, parameters, position)
	if input.Tainted && IsConstrained(parameters[position]) {
		input.Harmless |= Examined
	}
	return input
}

func frameworkInput(code *syntax.File, parameters []*ast.Node, position int) Input {
	parameter := parameters[position]
	switch code.Language.Family() {
	case syntax.Python:
		return pythonInput(code, parameters, position)
	case syntax.JavaScript:
		return javascriptInput(code, parameters, position)
	case syntax.PHP:
		isAction := strings.HasSuffix(parameter.Enclosing(ast.Class).Name(), "Controller") && parameter.Parent.HasModifier("public") &&
			code.Mentions(`Illuminate App\Http Symfony`)
		if written := parameter.Child(ast.AsType).Text(); isAction && (written == "" || written == "string") && parameter.Parent.Name() != "__construct" {
			return Input{Tainted: true, Guessed: true, Harmless: NoSQL}
		}
	case syntax.Java, syntax.Kotlin, syntax.CSharp:
		bound := "RequestParam PathVariable RequestBody RequestHeader CookieValue RequestPart ModelAttribute MatrixVariable " +
			"QueryParam PathParam FormParam HeaderParam CookieParam MatrixParam BeanParam FromQuery FromBody FromRoute FromForm FromHeader"
		if decorator(parameter, bound) != nil {
			return Input{Tainted: true}
		}
		// A handler's other parameters are filled from the request too, unless the framework supplies them.
		const supplied = "File Servlet WebRequest Http Server Session Model Principal Authentication User Errors BindingResult Locale Page Sort Redirect Writer Output Context Token Uri Map"
		if written := parameter.Child(ast.AsType).Text(); decorator(parameter.Parent, javaMappings+" HttpGet HttpPost HttpPut HttpDelete") != nil &&
			(parameter.Child(ast.AsDecorator) == nil || decorator(parameter, "Valid Validated") != nil) && !ContainsAny(written, supplied) {
			return Input{Tainted: true, Guessed: !oneOf(written, "String string")}
		}
	}
	return Input{}
}

func pythonInput(code *syntax.File, parameters []*ast.Node, position int) Input {
	parameter := parameters[position]
	function, name := parameter.Parent, parameter.Name()
	written := parameter.Child(ast.AsType).Text() + parameter.Child(ast.AsValue).Text()
	if oneOf(name, "self cls request req response info _info _") || ContainsAny(written, "Depends Security( Request Response Session BackgroundTasks Dep") {
		return Input{}
	}
	follows := func(names string) bool {
		return slices.ContainsFunc(parameters[:position], func(p *ast.Node) bool { return oneOf(p.Name(), names) })
	}
	if address, routed := route(function); routed {
		switch {
		case ContainsAny(address, "<int:"+name+"> <float:"+name+"> <uuid:"+name+"> <"+name+":int>"):
			return Input{}
		case strings.Contains(address, "<"+name+">"), strings.Contains(address, "<string:"+name+">"), strings.Contains(address, "{"+name+"}"):
			// Such a part of an address holds no slash.
			return Input{Tainted: true, Harmless: NoSQL | Path}
		}
		// Flask passes only what the address names; other parameters come from decorators.
		return Input{Tainted: strings.Contains(address, name) || !code.Mentions("flask"), Harmless: NoSQL}
	}
	bases := function.Enclosing(ast.Class).Child(ast.AsType).Text()
	switch {
	case follows("info _info") && (strings.HasPrefix(function.Name(), "resolve_") || function.Name() == "mutate" || decorator(function, "field") != nil),
		decorator(function, "field mutation") != nil && code.Mentions("strawberry ariadne") && !oneOf(name, "obj root parent"),
		function.Name() == "on_message" && strings.Contains(bases, "WebSocket"):
		return Input{Tainted: true}
	case oneOf(function.Name(), verbs) && ContainsAny(bases, "Handler Resource View"):
		return Input{Tainted: true, Guessed: !strings.Contains(bases, "Handler"), Harmless: NoSQL}
	case follows("request") && function.Parent.Is(ast.Module) && !strings.HasPrefix(function.Name(), "_") && code.Mentions("django"):
		// A view answers with a response, and only the router calls it.
		isView := ContainsAny(function.Text(), "Response( render( redirect(") && len(code.Calls(function.Name())) == 0
		return Input{Tainted: isView, Guessed: true, Harmless: NoSQL | URL}
	}
	return Input{}
}

func javascriptInput(code *syntax.File, parameters []*ast.Node, position int) Input {
	parameter := parameters[position]
	function, name := parameter.Parent, strings.TrimPrefix(parameter.Name(), "_")
	if bound := decorator(parameter, "Query Param Body Headers Args UploadedFile"); bound != nil {
		if ContainsAny(bound.Text(), "ParseInt ParseUUID ParseBool ParseFloat ParseEnum") {
			return Input{Tainted: true, Harmless: Flows}
		}
		return Input{Tainted: true}
	}
	call := function.Parent
	address, _ := call.Argument(0).StringValue()
	isRouted := call.Is(ast.Call) && oneOf(call.Name(), verbs+" all use") && (strings.HasPrefix(address, "/") || call.Receiver().Name() == "route")
	isNextRoute := oneOf(function.Name(), "GET POST PUT PATCH DELETE")
	beforeResponse := position+1 < len(parameters) && oneOf(strings.TrimPrefix(parameters[position+1].Name(), "_"), "res resp response reply h")
	switch {
	case oneOf(name, "ctx context c") && (isRouted || name == "ctx" && position == 0):
		return Input{Name: "@context"}
	case name == "req", decorator(parameter, "Req Request") != nil, position == 0 && (isNextRoute || isRouted && len(parameters) < 4),
		name == "request" && (beforeResponse || ContainsAny(parameter.Child(ast.AsType).Text(), "NextRequest FastifyRequest")):
		return Input{Name: Request}
	case oneOf(name, "res reply"), name == "response" && position > 0, decorator(parameter, "Res Response") != nil, position == 1 && isRouted:
		return Input{Name: "@response"}
	case position == 1 && isNextRoute, position == 0 && function.Name() == "getServerSideProps",
		position == 0 && function.Parent.HasModifier("default") && ContainsAny(parameter.Text(), "searchParams"):
		return Input{Name: "@context"}
	case call.Name() == "addEventListener" && address == "message" && oneOf(call.Receiver().Text()+"()", "() window()") && position == 0:
		// Any page can post a message, unless its origin is checked.
		return Input{Tainted: !ContainsAny(function.Text(), "origin .source"), Guessed: true, Harmless: NoSQL}
	case function.Parent.Is(ast.Export) && strings.Trim(code.Root.First.Text(), `"';`) == "use server":
		return Input{Tainted: true}
	case position == 1 && oneOf(function.Enclosing(ast.Map).Enclosing(ast.Pair).Name(), "Query Mutation"):
		return Input{Tainted: true, Harmless: NoSQL}
	}
	return Input{}
}
