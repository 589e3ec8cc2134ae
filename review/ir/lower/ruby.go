package lower

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

func ruby() *dialect {
	return &dialect{
		self: []string{"self"}, constructor: "initialize", implicitSelf: true, lastValue: true,
		operators: map[string]string{"%": ir.Format, "<<": ir.Append, "/": ir.Quotient},
		special:   rubySpecial, signature: rubySignature, member: rubyMember,
	}
}

// blockName is the name of the last parameter that a method gets if it yields.
const blockName = "&block"

func rubySpecial(b *builder, node *ast.Node) *ir.Node {
	if node.Type() == "yield" && node.Kind != ast.Token {
		return b.node(ir.Call, node, append([]*ir.Node{b.name(node, blockName)}, b.each(parts(node))...)...)
	}
	switch node.Kind {
	case ast.Identifier:
		return rubyName(b, node)
	case ast.Call:
		return rubyCall(b, node)
	case ast.Assign:
		return rubyAssignment(b, node)
	case ast.Function:
		if node.Parent.Is(ast.Function) && node.Role == ast.AsBody {
			return b.value(node.Child(ast.AsBody)) // the block of `->(x) { }` is the lambda's own body
		}
	case ast.Block:
		if node.ChildOfType("rescue") != nil {
			return rescued(b, node)
		}
	case ast.String:
		if node.Type() == "heredoc_body" {
			return b.nothing(node) // it is lowered where it is announced
		}
	case ast.Break, ast.Continue:
		if b.function.Name == "" && b.function.Parent != nil && b.breakOp == 0 {
			return b.node(ir.Return, node, b.results(node)) // in a block, both end the call
		}
	case ast.Other:
		return rubyOther(b, node)
	}
	return nil
}

func rubyName(b *builder, node *ast.Node) *ir.Node {
	name := node.Text()
	if strings.HasPrefix(name, "@") {
		return b.labelled(ir.Member, node, name, b.node(ir.Self, node))
	}
	if node.Type() != "identifier" || node.Role == ast.AsCallee || node.Role == ast.AsTarget {
		return nil
	}
	// A name that is no variable calls a method.
	if lowered := b.name(node, name); lowered.Is(ir.Name) || isMethod(lowered) {
		return b.node(ir.Call, node, lowered)
	}
	return nil
}

// isMethod tells a name that def has made from a variable that holds a lambda.
func isMethod(name *ir.Node) bool {
	return name.Variable.Value().Is(ir.Closure) && name.Variable.Root().Fixed
}

func rubyCall(b *builder, node *ast.Node) *ir.Node {
	callee := node.Child(ast.AsCallee)
	switch {
	case node.Role == ast.AsTarget && callee.Is(ast.Member):
		return b.lower(callee) // an attribute's writer
	case callee.Is(ast.Identifier) && callee.Next == nil && callee.Span == node.Span:
		if local := b.name(callee, callee.Text()); local.Is(ir.Load) && !isMethod(local) {
			return local
		}
	case callee.Text() == "raise" || callee.Text() == "fail":
		return b.node(ir.Throw, node, b.lower(node.Argument(0)))
	}
	return nil
}

// rubyAssignment records what any method stores in an instance variable, since filters prepare them for actions.
func rubyAssignment(b *builder, node *ast.Node) *ir.Node {
	lowered := b.assignment(node)
	place, class := lowered.At(0), b.function.Receiver()
	if lowered.Is(ir.Assign) && place.Is(ir.Member) && place.At(0).Is(ir.Self) && class != nil &&
		!b.function.Constructor {
		b.defineField(class, place.Text, node, lowered.At(1))
	}
	return lowered
}

// rescued lowers a block with rescue clauses.
func rescued(b *builder, node *ast.Node) *ir.Node {
	body := b.node(ir.Sequence, node)
	for statement := range node.Children() {
		if statement.Kind != ast.Catch {
			body.Operands = append(body.Operands, b.lower(statement))
		}
	}
	return b.try(node, body)
}

func rubyOther(b *builder, node *ast.Node) *ir.Node {
	switch node.Type() {
	case "heredoc_beginning":
		return heredoc(b, node)
	case "string_array", "symbol_array":
		return b.node(ir.Collection, node, b.each(parts(node))...)
	case "bare_string", "bare_symbol", "delimited_symbol":
		return b.node(ir.Concat, node, b.each(parts(node))...)
	}
	return nil
}

// heredoc finds the text that a marker announces. It follows the line, at the same depth or further out.
func heredoc(b *builder, marker *ast.Node) *ir.Node {
	for at := marker; at != nil; at = at.Parent {
		for next, hops := at.Next, 0; next != nil && hops < 8; next, hops = next.Next, hops+1 {
			if next.Type() == "heredoc_body" {
				return b.string(next)
			}
		}
	}
	return b.node(ir.Discard, marker)
}

func rubySignature(b *builder, f *ir.Function, node *ast.Node) {
	if f.Name != "" && source.HasWord(node.Text(), "yield") {
		f.Parameters = append(f.Parameters, b.implicitParameter(blockName, node.Child(ast.AsName), nil))
	}
	f.Static = node.Type() == "singleton_method"
	f.Public = f.Name != "" && f.IsTop()
	if f.Class == nil {
		return
	}
	for statement := range node.Parent.Children() {
		if statement == node {
			break
		}
		if word := statement.Text(); word == "private" || word == "protected" || word == "public" {
			f.Public = word == "public" || f.Static
		}
	}
}

// rubyMember reads mixins, attributes, and the methods of `class << self`.
func rubyMember(b *builder, class *ir.Class, member *ast.Node) bool {
	switch name := member.Child(ast.AsCallee).Text(); {
	case member.Type() == "singleton_class":
		for _, inner := range parts(member.Child(ast.AsBody)) {
			b.classMember(class, inner)
		}
	case name == "include" || name == "extend" || name == "prepend":
		class.Bases = b.all(class.Bases, member, ast.AsArgument)
	case name == "scope" && member.Argument(1).Is(ast.Function):
		// Active Record makes a method of the class from the lambda.
		method := b.newFunction(member.Argument(1), class)
		method.Name, method.Static = strings.TrimPrefix(member.Argument(0).Text(), ":"), true
		addMethod(class, method)
	case name == "attr_reader" || name == "attr_accessor":
		for attribute := range member.All(ast.AsArgument) {
			addMethod(class, attributeReader(b, class, attribute))
		}
	default:
		return false
	}
	return true
}

func attributeReader(b *builder, class *ir.Class, attribute *ast.Node) *ir.Function {
	name := strings.TrimPrefix(attribute.Text(), ":")
	reader := &ir.Function{Name: name, Span: b.spanOf(attribute), Module: b.module, Parent: b.function, Class: class}
	field := b.labelled(ir.Member, attribute, "@"+name, b.node(ir.Self, attribute))
	reader.SetCode(ir.Code{Body: b.node(ir.Return, attribute, field)})
	return reader
}
