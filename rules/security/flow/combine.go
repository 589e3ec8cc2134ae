package flow

import (
	"cmp"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// combiner makes one value of several: texts, collections, and the results of operators.
type combiner struct{ *frame }

func (c combiner) combine(node *ir.Node) *value.Value {
	switch node.Op {
	case ir.Concat:
		text := value.Text("")
		for _, part := range node.Operands {
			text = c.concat(text, c.eval(part))
		}
		return text
	case ir.Binary:
		return c.binary(node, c.eval(node.At(0)), c.eval(node.At(1)))
	case ir.Not:
		return value.Negated(c.eval(node.At(0)))
	case ir.IsText:
		return value.Verdict(value.ChecksOn(c.eval(node.At(0)), model.Structure), nil)
	case ir.Collection:
		return c.collection(node, "~")
	case ir.Comprehension:
		before, element := c.state.Clone(), value.Harmless
		for _, step := range node.Operands {
			element = c.eval(step)
		}
		c.state = before
		return value.Harmless.WithRest(element)
	}
	var made value.Origin
	for _, part := range node.Operands {
		made = made.Plus(c.eval(part).Whole())
	}
	if node.Op == ir.Discard {
		return value.Harmless
	}
	return value.MadeOf(made)
}

// concat joins two texts. A constant from another file is read if input is joined to it, since its text then matters.
func (c combiner) concat(left, right *value.Value) *value.Value {
	if right.HasInput() {
		left = c.names.forceConstant(left)
	}
	return value.Concat(left, right)
}

func (c combiner) binary(node *ir.Node, left, right *value.Value) *value.Value {
	if result := value.Arithmetic(node.Text, left, right); result != nil {
		return result
	}
	isList := left.Parts != nil && left.Entity == nil && left.Name != model.Builder
	switch node.Text {
	case "==":
		return c.inspector().compared(node, left, right)
	case ir.In:
		return value.Contains(right, left)
	case "+":
		if isList {
			return left.WithAll(right)
		}
		return c.concat(left, right)
	case ir.Append:
		result := c.concat(left, right)
		if isList {
			result = left.WithAll(value.List(right))
		}
		c.writer().store(node.At(0), result)
		return result
	case ir.Format:
		if right.HoldsInput() {
			left = c.names.forceConstant(left)
		}
		if items := right.Contents().Items; len(items) > 0 {
			return value.Format(left, items, right)
		}
		return value.Format(left, []*value.Value{right}, right)
	case ir.Descend:
		if left.Name == model.FilePath || right.HasInput() {
			return value.Concat(value.Concat(left, value.Text("/")), right).Named(model.FilePath)
		}
	case "|":
		return value.Join(left, right).Softened()
	case "<", "<=", ">", ">=":
		return value.Ordered(node.Text, left, right)
	}
	return value.Harmless
}

// collection evaluates a literal. Its entries count as settings of an owner: the function that it is passed to,
// or the key or the variable that it stands under.
func (c combiner) collection(node *ir.Node, owner string) *value.Value {
	made := c.typer().typed(value.Harmless, node.Type)
	if made.Entity != nil {
		made = made.Copy()
		made.Entity = &value.Entity{Classes: made.Entity.Classes, Instance: true, Exact: true}
	}
	owner = cmp.Or(made.Name, owner)
	var pending value.Parts
	flush := func() {
		if parts := value.NewParts(pending.Items, pending.Fields, pending.Rest); made.Parts == nil {
			made = made.Holding(parts)
		} else {
			made = made.WithAll(value.Harmless.Holding(parts))
		}
		pending = value.Parts{}
	}
	for _, element := range node.Operands {
		switch {
		case element.Is(ir.Spread):
			flush()
			made = made.WithAll(c.eval(element))
		case !element.Is(ir.Pair):
			pending.Items = append(pending.Items, c.eval(element))
		default:
			key := c.eval(element.At(0))
			stored := c.owned(element.At(1), "~."+key.Text)
			if !key.IsConstant() {
				pending.Rest = value.Join(pending.Rest, stored)
				continue
			}
			stored = c.inspector().stored(element, owner+"."+key.Text, key, stored)
			pending.Fields = append(pending.Fields, value.Field{Key: key.Text, Value: stored})
		}
	}
	flush()
	made.Parts.Tuple = node.Text == "tuple"
	return made
}

// owned evaluates an expression that may be a literal with an owner.
func (c combiner) owned(node *ir.Node, owner string) *value.Value {
	if node.Is(ir.Collection) && c.state.Reached && c.matches == nil {
		return c.collection(node, owner)
	}
	return c.eval(node)
}
