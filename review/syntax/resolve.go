package syntax

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/javascript"
)

// Name is what an expression refers to.
type Name struct {
	// Path is dotted, whatever the language, and starts with the module that an import names:
	// "pdb.set_trace", "child_process.exec", "os/exec.Command", "std.dbg!". A call on the way
	// shows as "()", and a part that is no name as "?".
	Path string
	// Imported says that the first name comes from an import, or from a call such as require.
	Imported bool
	// Shadowed says that the first name is a variable, parameter or definition of this file,
	// and so not the built-in or module that it looks like.
	Shadowed bool
}

// longestChain bounds the names and aliases that are followed. It also ends `a = b; b = a`.
const longestChain = 32

// Resolve follows an expression through imports, and through variables that only stand for another name.
func (f *File) Resolve(expression *ast.Node) Name { return f.resolve(expression, longestChain) }

// Loaded returns the module that a call such as require("a") loads.
func (f *File) Loaded(call *ast.Node) (module string, isLoad bool) {
	if f.grammar.Loaders == nil || !call.Argument(0).Is(ast.String) {
		return "", false
	}
	name := f.Resolve(call)
	return name.Path, name.Imported && !strings.HasSuffix(name.Path, ")")
}

func (f *File) resolve(node *ast.Node, steps int) Name {
	switch {
	case node == nil || steps == 0:
	case node.Is(ast.Identifier, ast.Word):
		return f.resolveIdentifier(node, steps)
	case node.Is(ast.Member) && node.Child(ast.AsObject) == nil:
		return Name{Path: ast.Dotted(node.Child(ast.AsName).Text())}
	case node.Is(ast.Member):
		return f.resolve(node.Child(ast.AsObject), steps-1).with("." + ast.Dotted(node.Child(ast.AsName).Text()))
	case node.Is(ast.Index):
		if key, constant := node.Child(ast.AsKey).StringValue(); constant && f.Language.Family() == JavaScript {
			return f.resolve(node.Child(ast.AsObject), steps-1).with("." + key)
		}
	case node.Is(ast.Call, ast.New):
		callee := f.resolve(node.Child(ast.AsCallee), steps-1)
		module, constant := node.Argument(0).StringValue()
		if constant && slices.Contains(f.grammar.Loaders, callee.Path) {
			return Name{Path: javascript.Module(module), Imported: true}
		}
		return callee.with("()")
	case node.Is(ast.Cast), node.Is(ast.Unary) && node.Operator() == "await":
		return f.resolve(node.Child(ast.AsValue), steps-1)
	case node.Type() == "generic_type":
		return f.resolve(node.First, steps-1)
	}
	return Name{Path: "?"}
}

func (n Name) with(suffix string) Name {
	n.Path += suffix
	return n
}

func (f *File) resolveIdentifier(identifier *ast.Node, steps int) Name {
	text := identifier.Text()
	binding := f.Lookup(identifier)
	isMacro := f.Language == Rust && strings.HasSuffix(text, "!")
	switch {
	case binding == nil, isMacro && binding.Import == "":
		return Name{Path: ast.Dotted(text)}
	case isMacro:
		return Name{Path: binding.Import + "!", Imported: true}
	case binding.Import != "":
		return Name{Path: binding.Import, Imported: true}
	}
	if value, members := binding.aliased(); value != nil {
		// A variable that holds the result of a call is an object of its own, not another name.
		if alias := f.resolve(value, steps-1); !alias.Shadowed && !strings.ContainsAny(alias.Path, "?(") {
			return alias.with(members)
		}
	}
	return Name{Path: text, Shadowed: true}
}

// aliased returns a variable's only value. For `{a: {b}} = value` it also returns the members taken, ".a.b".
func (b *Binding) aliased() (value *ast.Node, members string) {
	if value := b.Value(); value != nil || b.Writes != 1 || !b.Definition.Is(ast.Define) {
		return value, ""
	}
	for at := b.Target; at.Parent != b.Definition; at = at.Parent {
		if at.Parent.Is(ast.Map) {
			members = "." + at.Name() + members
		} else if !at.Parent.Is(ast.Pair) {
			return nil, ""
		}
	}
	if members == "" {
		return nil, ""
	}
	return b.Definition.Child(ast.AsValue), members
}
