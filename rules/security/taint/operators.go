package taint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

func (f *frame) unary(node *ast.Node) *value {
	operand := f.eval(node.Child(ast.AsValue))
	switch node.Operator() {
	case "!", "not":
		return negated(operand)
	case "++", "--":
		f.store(node.Child(ast.AsValue), harmless)
		return harmless
	case "-":
		if operand.constant == aNumber {
			return folded(numberValue(-operand.number), operand)
		}
		return harmless
	case "+", "~", "typeof":
		return harmless
	}
	return operand
}

func negated(v *value) *value {
	if truth, certain := v.truth(); certain {
		return booleanValue(!truth)
	}
	return verdict(v.ifFalse, v.ifTrue)
}

func verdict(ifTrue, ifFalse []check) *value {
	return &value{text: catalog.Hole, ifTrue: ifTrue, ifFalse: ifFalse}
}

// folded marks a computed constant as soft if one of its operands is.
func folded(result *value, operands ...*value) *value {
	if slices.ContainsFunc(operands, func(v *value) bool { return v.soft }) {
		return result.softened()
	}
	return result
}

func (f *frame) binary(node *ast.Node) *value {
	left, operator := f.eval(node.Child(ast.AsLeft)), node.Operator()
	switch operator {
	case "||", "or":
		return f.logical(node, left, negated(left), true)
	case "&&", "and":
		return f.logical(node, left, left, false)
	}
	var result *value
	for right := range node.All(ast.AsRight) {
		// In a chain of comparisons, only the first is understood.
		if other := f.eval(right); result == nil {
			result = f.combine(operator, left, other)
			if operator == "in" || operator == "not in" {
				f.needFor(left, other)
			}
		} else {
			result = harmless
		}
	}
	if operator == "instanceof" || result == nil {
		return harmless
	}
	if left.text == catalog.Hole && node.Child(ast.AsLeft).Operator() == "typeof" && strings.Contains(node.Text(), "string") {
		isText := checksOn(f.eval(node.Child(ast.AsLeft).Child(ast.AsValue)), catalog.NoSQL)
		if operator[0] == '!' {
			return verdict(nil, isText)
		}
		return verdict(isText, nil)
	}
	return result
}

// logical evaluates the right side only where the test goesOn holds.
func (f *frame) logical(node *ast.Node, left, goesOn *value, isOr bool) *value {
	stopped := f.split(goesOn)
	right := f.reachedValue(f.eval(node.Child(ast.AsRight)))
	f.state = f.state.joined(stopped)
	switch {
	case right == nil:
		return left
	case !stopped.reached:
		return right
	case isOr:
		result := join(left, right).copy()
		result.ifTrue, result.ifFalse = common(left.ifTrue, right.ifTrue), slices.Concat(left.ifFalse, right.ifFalse)
		return result.softened()
	}
	result := join(right, harmless).copy()
	result.ifTrue, result.ifFalse = slices.Concat(left.ifTrue, right.ifTrue), common(left.ifFalse, right.ifFalse)
	// Where the input is missing there is nothing to check, as in `if (name && !isValid(name)) return`.
	if len(left.ifFalse) == 0 && (len(left.flows) > 0 || strings.HasSuffix(node.Child(ast.AsLeft).Text(), "null") || strings.HasSuffix(node.Child(ast.AsLeft).Text(), `""`)) {
		result.ifFalse = right.ifFalse
	}
	return result
}

func (f *frame) combine(operator string, left, right *value) *value {
	if left.constant == aNumber && right.constant == aNumber {
		if result := f.arithmetic(operator, left.number, right.number); result != nil {
			return folded(result, left, right)
		}
	}
	switch operator {
	case "==", "===", "is":
		return equal(left, right)
	case "!=", "!==", "is not", "<>":
		return negated(equal(left, right))
	case "in":
		return contains(right, left)
	case "not in":
		return negated(contains(right, left))
	case "+", ".", "<<":
		if left.parts != nil && left.entity == nil && left.name != catalog.Builder {
			return left.withAll(right)
		}
		if operator == "+" && f.family == syntax.PHP {
			return harmless
		}
		return concat(left, right)
	case "%":
		if items := right.contents().items; f.family == syntax.Python && len(items) > 0 {
			return format(left, items, right)
		} else if f.family == syntax.Python {
			return format(left, []*value{right}, right)
		}
	case "/":
		if f.family == syntax.Python && (left.name == "@path" || len(right.flows) > 0) {
			return concat(concat(left, textValue("/")), right).named("@path")
		}
	case "??", "||", "&&", "?:", "|":
		return join(left, right).softened()
	case "<", "<=", ">", ">=":
		return compared(operator, left, right)
	}
	return harmless
}

func (f *frame) arithmetic(operator string, a, b int64) *value {
	switch operator {
	case "+":
		return numberValue(a + b)
	case "-":
		return numberValue(a - b)
	case "*":
		return numberValue(a * b)
	case "/", "//", "%":
		truncates := operator == "//" || f.family == syntax.Java || f.family == syntax.Go
		switch {
		case a < 0 || b <= 0:
		case operator == "%":
			return numberValue(a % b)
		case truncates || a%b == 0:
			return numberValue(a / b)
		}
		return harmless
	case "<", "<=", ">", ">=":
		order := cmp.Compare(a, b)
		return booleanValue(order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' || order == 0 && len(operator) == 2)
	}
	return nil
}

// A search's position is marked with this name, and proves what finding the text proves.
const position = "@position"

// compared understands tests such as `name.indexOf("..") >= 0`.
func compared(operator string, left, right *value) *value {
	switch test := operator + right.text; {
	case left.name != position:
	case test == ">=0", test == ">-1":
		return verdict(left.ifTrue, left.ifFalse)
	case test == "<0":
		return verdict(left.ifFalse, left.ifTrue)
	}
	return harmless
}

func equal(a, b *value) *value {
	if a.constant != notConstant {
		a, b = b, a
	}
	switch {
	case a.constant != notConstant && (a.constant == b.constant || a.constant == aNull || b.constant == aNull):
		return folded(booleanValue(a.text == b.text && a.constant == b.constant), a, b)
	case a.name == position && b.text == "0":
		return harmless
	case b.constant == aNull, b.constant != aText && (b.text == "false" || b.text == "-1" || b.text == "0"):
		return verdict(slices.Concat(a.ifFalse, checksOn(a, catalog.Flows)), a.ifTrue)
	case b.constant != aText && (b.text == "true" || b.text == "1") && len(a.ifTrue)+len(a.ifFalse) > 0:
		return verdict(a.ifTrue, a.ifFalse)
	case len(b.whole().flows) == 0, a.isPlainInput() && !b.isPlainInput():
		return verdict(checksOn(a, catalog.Flows), nil)
	case !a.isPlainInput():
		return verdict(checksOn(b, catalog.Flows), nil)
	}
	return harmless
}

// contains tests for a member of a collection, or for a piece of a text.
func contains(whole, part *value) *value {
	switch {
	case whole.constant == aText && part.constant == aText:
		return folded(booleanValue(strings.Contains(whole.text, part.text)), whole, part)
	case len(whole.whole().flows) == 0:
		return verdict(checksOn(part, catalog.Flows), nil)
	case strings.HasSuffix(whole.name, ".parents"):
		return verdict(checksOn(whole, catalog.Path), nil)
	case part.constant != notConstant:
		return verdict(nil, checksOn(whole, attackedBy(part.text)))
	}
	return harmless
}

// attackedBy returns the kinds that cannot be attacked without a piece of text.
func attackedBy(piece string) catalog.Kinds {
	switch piece {
	case "..", "../", "/":
		return catalog.Path
	case "'":
		return catalog.SQL | catalog.XPath
	case "<":
		return catalog.XSS
	}
	return 0
}
