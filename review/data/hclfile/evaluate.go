package hclfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/source"
)

// Placeholder stands for each unknown part in the Value of a text that is Unknown as a whole, such as a policy in
// a heredoc. It is a number, so that it is valid JSON both inside and outside quotes.
const Placeholder = "90000000009"

// evaluator works out the expressions of one file. Unlike HCL's own, it keeps places, and its work has a limit.
type evaluator struct {
	module *Module
	// bound holds the iterators of the blocks around the expression.
	bound map[string]*data.Node
	// resolving holds the names that are being resolved, of which a circle is unknown.
	resolving []string
	budget    int
}

func (e *evaluator) value(expression hclsyntax.Expression) *data.Node {
	node := &data.Node{Kind: data.Unknown}
	if e.budget--; e.budget >= 0 {
		node = cmp.Or(e.evaluate(expression), node)
	}
	node.Key, node.Span = "", spanOf(expression.Range())
	return node
}

// evaluate returns a node of its own, or nil for what is unknown.
func (e *evaluator) evaluate(expression hclsyntax.Expression) *data.Node {
	switch x := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		return literal(x.Val)
	case *hclsyntax.TemplateExpr:
		return e.template(x)
	case *hclsyntax.TemplateWrapExpr:
		return e.evaluate(x.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		return e.evaluate(x.Expression)
	case *hclsyntax.TupleConsExpr:
		return &data.Node{Kind: data.List, Children: e.values(x.Exprs)}
	case *hclsyntax.ObjectConsExpr:
		object := &data.Node{Kind: data.Map}
		for _, item := range x.Items {
			entry := e.value(item.ValueExpr)
			entry.Key, entry.KeyStart = e.value(item.KeyExpr).Value, item.KeyExpr.Range().Start.Byte
			object.Children = append(object.Children, entry)
		}
		return object
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" && !x.ForceNonLiteral {
			return scalar(name)
		}
		return e.evaluate(x.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(x)
	case *hclsyntax.ConditionalExpr:
		if condition := e.value(x.Condition); condition.IsTrue() {
			return e.evaluate(x.TrueResult)
		} else if condition.IsFalse() {
			return e.evaluate(x.FalseResult)
		}
	case *hclsyntax.UnaryOpExpr:
		if operand := e.value(x.Val); operand.Is(data.Scalar) && x.Op == hclsyntax.OpNegate {
			return scalar("-" + operand.Value)
		} else if operand.Is(data.Scalar) {
			return flag(!operand.IsTrue())
		}
	case *hclsyntax.BinaryOpExpr:
		return operate(x.Op, e.value(x.LHS), e.value(x.RHS))
	case *hclsyntax.FunctionCallExpr:
		return e.call(x)
	}
	return nil
}

func (e *evaluator) values(expressions []hclsyntax.Expression) (values []*data.Node) {
	for _, each := range expressions {
		values = append(values, e.value(each))
	}
	return values
}

func scalar(text string) *data.Node { return &data.Node{Kind: data.Scalar, Value: text} }
func flag(holds bool) *data.Node    { return scalar(strconv.FormatBool(holds)) }

func literal(value cty.Value) *data.Node {
	switch {
	case !value.IsKnown():
		return nil
	case value.IsNull():
		return &data.Node{Kind: data.Null}
	case value.Type() == cty.Bool:
		return flag(value.True())
	case value.Type() == cty.Number:
		number, _ := value.AsBigFloat().Float64()
		return scalar(strconv.FormatFloat(number, 'f', -1, 64))
	}
	return scalar(value.AsString())
}

func (e *evaluator) template(x *hclsyntax.TemplateExpr) *data.Node {
	var text strings.Builder
	kind := data.Scalar
	for _, part := range e.values(x.Parts) {
		if !part.Is(data.Scalar) {
			kind, part.Value = data.Unknown, Placeholder
		}
		text.WriteString(part.Value)
	}
	const bytesInAValue = 64
	e.budget -= text.Len() / bytesInAValue
	return &data.Node{Kind: kind, Value: text.String()}
}

func operate(operation *hclsyntax.Operation, left, right *data.Node) *data.Node {
	switch {
	case operation == hclsyntax.OpLogicalAnd && (left.IsFalse() || right.IsFalse()):
		return flag(false)
	case operation == hclsyntax.OpLogicalOr && (left.IsTrue() || right.IsTrue()):
		return flag(true)
	case left.Kind > data.Scalar || right.Kind > data.Scalar:
		return nil
	case operation == hclsyntax.OpLogicalAnd || operation == hclsyntax.OpLogicalOr:
		return left
	case operation == hclsyntax.OpEqual || operation == hclsyntax.OpNotEqual:
		return flag((left.Kind == right.Kind && left.Value == right.Value) == (operation == hclsyntax.OpEqual))
	}
	return nil
}

func (e *evaluator) call(x *hclsyntax.FunctionCallExpr) *data.Node {
	switch x.Name {
	case "jsonencode", "yamlencode", "toset", "tolist", "tomap", "tostring", "distinct", "sensitive", "trimspace":
		// A policy is wanted as a tree, so encoding it changes nothing.
		if len(x.Args) == 1 {
			return e.evaluate(x.Args[0])
		}
	case "concat":
		joined := &data.Node{Kind: data.List}
		for _, list := range e.values(x.Args) {
			joined.Children = append(joined.Children, list.Items()...)
		}
		return joined
	}
	return nil
}

func (e *evaluator) reference(x *hclsyntax.ScopeTraversalExpr) *data.Node {
	names := []string{x.Traversal.RootName()}
	for _, step := range x.Traversal[1:] {
		if attribute, isAttribute := step.(hcl.TraverseAttr); isAttribute {
			names = append(names, attribute.Name)
		} else if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			names = append(names, literal(index.Key).Text())
		}
	}
	value, rest := e.bound[names[0]], names[1:]
	if len(names) > 1 && (names[0] == "var" || names[0] == "local") {
		name := names[0] + "." + names[1]
		definition := e.module.definitions()[name]
		if definition == nil || slices.Contains(e.resolving, name) || len(e.resolving) > data.MaxDepth {
			return nil
		}
		e.resolving = append(e.resolving, name)
		value, rest = e.value(definition), names[2:]
		e.resolving = e.resolving[:len(e.resolving)-1]
	}
	for _, name := range rest {
		if index, err := strconv.Atoi(name); err == nil && value.Is(data.List) && index >= 0 &&
			index < len(value.Children) {
			value = value.Children[index]
		} else {
			value = value.At(name)
		}
	}
	return e.copyTo(value, spanOf(x.Range()))
}

// copyTo stands a value at its use, since its definition may be in another file.
func (e *evaluator) copyTo(value *data.Node, use source.Span) *data.Node {
	if value == nil {
		return nil
	}
	moved := &data.Node{Kind: value.Kind, Key: value.Key, KeyStart: use.Start, Value: value.Value, Span: use}
	for _, child := range value.Children {
		if e.budget--; e.budget >= 0 {
			moved.Children = append(moved.Children, e.copyTo(child, use))
		}
	}
	return moved
}
