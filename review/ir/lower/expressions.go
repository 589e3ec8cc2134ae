package lower

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// lower lowers a statement or an expression. It returns nil only for a nil node.
func (b *builder) lower(node *ast.Node) *ir.Node {
	if node == nil {
		return nil
	}
	if b.special != nil {
		if lowered := b.special(b, node); lowered != nil {
			return lowered
		}
	}
	return b.plain(node)
}

// value is lower for an operand that must be there. Broken code may lack it.
func (b *builder) value(node *ast.Node) *ir.Node {
	if node == nil {
		return b.node(ir.Discard, nil)
	}
	return b.lower(node)
}

// plain lowers a node by its kind alone.
func (b *builder) plain(node *ast.Node) *ir.Node {
	switch node.Kind {
	case ast.Identifier:
		return b.name(node, node.Text())
	case ast.Member:
		if node.Child(ast.AsObject) == nil {
			return b.labelled(ir.Name, node, ast.Dotted(node.Name()))
		}
		return b.labelled(ir.Member, node, ast.Dotted(node.Name()), b.lower(node.Child(ast.AsObject)))
	case ast.Index:
		return b.node(ir.Index, node, b.value(node.Child(ast.AsObject)), b.lower(node.Child(ast.AsKey)))
	case ast.Call, ast.New:
		return b.call(node)
	case ast.String, ast.Text:
		return b.string(node)
	case ast.Word:
		return b.text(node, strings.TrimPrefix(node.Text(), ":"))
	case ast.Number:
		return b.labelled(ir.Number, node, node.Text())
	case ast.Boolean:
		return b.labelled(ir.Boolean, node, strings.ToLower(node.Text()))
	case ast.Null:
		return b.node(ir.Null, node)
	case ast.Regex:
		return b.regex(node)
	case ast.List, ast.Map:
		return b.collection(node)
	case ast.Pair:
		return b.node(ir.Pair, node, b.value(node.Child(ast.AsKey)), b.value(node.Child(ast.AsValue)))
	case ast.Spread:
		return b.node(ir.Spread, node, b.value(node.Child(ast.AsValue)))
	case ast.Binary:
		return b.binary(node)
	case ast.Unary:
		return b.unary(node)
	case ast.Cast:
		return b.cast(node, b.value(node.Child(ast.AsValue)), b.typeOf(node.Child(ast.AsType)))
	case ast.Function:
		return b.closure(node)
	case ast.Class:
		return b.classValue(node)
	case ast.Element:
		return b.node(ir.Discard, node, b.each(parts(node))...)
	}
	return b.statement(node)
}

func (b *builder) each(nodes []*ast.Node) []*ir.Node {
	lowered := make([]*ir.Node, len(nodes))
	for i, node := range nodes {
		lowered[i] = b.lower(node)
	}
	return lowered
}

// all lowers the children with a role, and adds them to a list.
func (b *builder) all(list []*ir.Node, node *ast.Node, role ast.Role) []*ir.Node {
	for child := range node.All(role) {
		list = append(list, b.lower(child))
	}
	return list
}

func (b *builder) call(node *ast.Node) *ir.Node {
	op, callee := ir.Call, node.Child(ast.AsCallee)
	if node.Kind == ast.New {
		op = ir.New
	}
	if callee.Is(ast.Other) && strings.HasSuffix(callee.Type(), "_type") {
		callee = callee.First
	}
	call := b.node(op, node, b.all([]*ir.Node{b.value(callee)}, node, ast.AsArgument)...)
	if block := node.Child(ast.AsBody); block.Is(ast.Function) {
		call.Operands = append(call.Operands, b.lower(block))
	}
	return linkCallbacks(call)
}

// linkCallbacks tells the functions that are written as arguments which call they are given to.
func linkCallbacks(call *ir.Node) *ir.Node {
	for _, argument := range call.Arguments() {
		// A handler may stand in a wrapper, as in `app.get("/", wrap(handler))`. The outer call says more.
		if argument.Is(ir.Call) && len(argument.Operands) == 2 && call.Argument(0).Is(ir.Text) {
			argument = argument.At(1)
		}
		if argument.Is(ir.Closure) {
			argument.Function.Call = call
		}
	}
	return call
}

func (b *builder) string(node *ast.Node) *ir.Node {
	if text, constant := node.StringValue(); constant {
		return b.text(node, text)
	}
	return b.node(ir.Concat, node, b.each(parts(node))...)
}

// regex reads /pattern/flags and Ruby's %r{pattern}flags.
func (b *builder) regex(node *ast.Node) *ir.Node {
	written := strings.TrimPrefix(node.Text(), "%r")
	pattern := strings.TrimRight(written, "abcdefghijklmnopqrstuvwxyz")
	flags := written[len(pattern):]
	pattern = pattern[min(1, len(pattern)):max(len(pattern)-1, min(1, len(pattern)))]
	for _, flag := range "ix" {
		if strings.ContainsRune(flags, flag) {
			pattern = "(?" + string(flag) + ")" + pattern
		}
	}
	return b.labelled(ir.Regex, node, pattern)
}

func (b *builder) collection(node *ast.Node) *ir.Node {
	made := b.node(ir.Collection, node, b.all(nil, node, ast.AsElement)...)
	made.Type = b.typeOf(node.Child(ast.AsType))
	if kind := node.Type(); strings.HasPrefix(kind, "tuple") || kind == "expression_list" {
		made.Text = "tuple"
	}
	return made
}

func (b *builder) cast(at *ast.Node, value *ir.Node, to *ir.Type) *ir.Node {
	if to == nil {
		return value
	}
	cast := b.node(ir.Cast, at, value)
	cast.Type = to
	return cast
}

func (b *builder) binary(node *ast.Node) *ir.Node {
	operands := b.all([]*ir.Node{b.value(node.Child(ast.AsLeft))}, node, ast.AsRight)
	if len(operands) != 2 {
		return b.node(ir.Discard, node, operands...) // a chain of comparisons
	}
	return b.operation(node, strings.ToLower(node.Operator()), operands[0], operands[1])
}

func (b *builder) operation(at *ast.Node, operator string, left, right *ir.Node) *ir.Node {
	switch operator = cmp.Or(b.operators[operator], operator); operator {
	case "&&", "and":
		return b.node(ir.And, at, left, right)
	case "||", "or", "??", "?:":
		return b.node(ir.Or, at, left, right)
	case "==", "===", "is":
		return b.labelled(ir.Binary, at, "==", left, right)
	case "!=", "!==", "<>", "is not":
		return b.node(ir.Not, at, b.labelled(ir.Binary, at, "==", left, right))
	case "not in", "!in":
		return b.node(ir.Not, at, b.labelled(ir.Binary, at, ir.In, left, right))
	case "instanceof":
		return b.node(ir.Discard, at, left)
	case ".":
		return b.node(ir.Concat, at, left, right)
	}
	return b.labelled(ir.Binary, at, operator, left, right)
}

func (b *builder) unary(node *ast.Node) *ir.Node {
	operand := b.value(node.Child(ast.AsValue))
	switch node.Operator() {
	case "!", "not":
		return b.node(ir.Not, node, operand)
	case "++", "--":
		return b.assign(node, operand, b.node(ir.Discard, node))
	case "-":
		return b.labelled(ir.Binary, node, "-", b.labelled(ir.Number, node, "0"), operand)
	case "+", "~", "typeof", "void", "delete", "defined?":
		return b.labelled(ir.Discard, node, node.Operator(), operand)
	}
	return operand
}
