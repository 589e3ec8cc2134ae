package catalog

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func oneOf(word, words string) bool {
	return word != "" && strings.Contains(" "+words+" ", " "+word+" ")
}

// decorator returns the value of the first decorator with one of some names.
func decorator(node *ast.Node, names string) *ast.Node {
	for d := range node.All(ast.AsDecorator) {
		if oneOf(d.Name(), names) {
			return d.Child(ast.AsValue)
		}
	}
	return nil
}

const (
	verbs        = "get post put patch delete head options"
	javaMappings = "RequestMapping GetMapping PostMapping PutMapping PatchMapping DeleteMapping GET POST PUT PATCH DELETE"
)

// route returns the address pattern in a Python handler's decorator.
func route(function *ast.Node) (string, bool) {
	for d := range function.All(ast.AsDecorator) {
		address, constant := d.Child(ast.AsValue).Argument(0).StringValue()
		if oneOf(d.Name(), "route api_route websocket") || oneOf(d.Name(), verbs) && constant && (address == "" || address[0] == '/') {
			return address, true
		}
	}
	return "", false
}

// hasFixedRoute holds in a handler whose address has no variable part, where the path is no input.
func hasFixedRoute(s Site) bool {
	address, _ := route(s.Node.Enclosing(ast.Function))
	return address != "" && !strings.ContainsAny(address, "<{")
}

// ReturnsPage reports whether text that a function returns is sent as HTML.
func ReturnsPage(code *syntax.File, function *ast.Node) bool {
	if function.Child(ast.AsDecorator) == nil {
		return false
	}
	if code.Language == syntax.Python {
		_, routed := route(function)
		return routed && (!code.Mentions("fastapi aiohttp litestar") || strings.Contains(function.Child(ast.AsDecorator).Text(), "HTMLResponse"))
	}
	mapping := decorator(function, javaMappings)
	isBody := decorator(function, "ResponseBody") != nil || decorator(function.Enclosing(ast.Class), "RestController") != nil
	produces := strings.ToLower(mapping.Keyword("produces").Text() + decorator(function, "Produces").Text())
	return mapping != nil && function.Child(ast.AsType).Text() == "String" && (isBody && produces == "" || strings.Contains(produces, "html"))
}
