package value

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// position is the name of the result of a search, which proves what finding the text proves.
const position = "@position"

// Negated returns the opposite of a test.
func Negated(v *Value) *Value {
	if truth, certain := v.Truth(); certain {
		return Boolean(!truth)
	}
	return Verdict(v.IfFalse, v.IfTrue)
}

// Arithmetic folds an operation on two constant numbers. It returns nil if the operands or the operator are others.
func Arithmetic(operator string, left, right *Value) *Value {
	if left.Constant != ANumber || right.Constant != ANumber {
		return nil
	}
	a, b, result := left.Number, right.Number, Harmless
	switch operator {
	case "+", ir.Sum:
		result = Number(a + b)
	case "-":
		result = Number(a - b)
	case "*":
		result = Number(a * b)
	case "%", ir.Format:
		if a >= 0 && b > 0 {
			result = Number(a % b)
		}
	case "/", ir.Descend, ir.Quotient:
		if a >= 0 && b > 0 && (operator == ir.Quotient || a%b == 0) {
			result = Number(a / b)
		}
	case "<", "<=", ">", ">=":
		order := cmp.Compare(a, b)
		result = Boolean(order < 0 && operator[0] == '<' || order > 0 && operator[0] == '>' ||
			order == 0 && len(operator) == 2)
	default:
		return nil
	}
	return folded(result, left, right)
}

// Ordered understands tests such as `name.indexOf("..") >= 0`.
func Ordered(operator string, left, right *Value) *Value {
	switch test := operator + right.Text; {
	case left.Name != position:
	case test == ">=0", test == ">-1":
		return Verdict(left.IfTrue, left.IfFalse)
	case test == "<0":
		return Verdict(left.IfFalse, left.IfTrue)
	}
	return Harmless
}

// Equal tests two values for equality.
func Equal(a, b *Value) *Value {
	if a.IsConstant() {
		a, b = b, a
	}
	isFlag := b.IsConstant() && b.Constant != AText
	switch {
	case a.IsConstant() && (a.Constant == b.Constant || a.Constant == ANull || b.Constant == ANull):
		return folded(Boolean(a.Text == b.Text && a.Constant == b.Constant), a, b)
	case a.Name == position && b.Text == "0":
		return Verdict(a.Field("start").IfTrue, a.Field("start").IfFalse)
	case b.Constant == ANull, isFlag && (b.Text == "false" || b.Text == "-1" || b.Text == "0"):
		return Verdict(slices.Concat(a.IfFalse, ChecksOn(a, model.Flows)), a.IfTrue)
	case isFlag && (b.Text == "true" || b.Text == "1") && len(a.IfTrue)+len(a.IfFalse) > 0:
		return Verdict(a.IfTrue, a.IfFalse)
	case !b.HoldsInput(), a.IsPlainInput() && !b.IsPlainInput():
		return Verdict(ChecksOn(a, model.Flows), nil)
	case !a.IsPlainInput():
		return Verdict(ChecksOn(b, model.Flows), nil)
	}
	return Harmless
}

// Contains tests for a member of a collection, or for a piece of a text.
func Contains(whole, part *Value) *Value {
	switch {
	case whole.Constant == AText && part.Constant == AText:
		return folded(Boolean(strings.Contains(whole.Text, part.Text)), whole, part)
	case strings.HasSuffix(whole.Name, ".parents"):
		return Verdict(ChecksOn(whole, model.Path), nil)
	case part.IsConstant():
		return Verdict(nil, ChecksOn(whole, attackedBy(part.Text)))
	case !whole.HoldsInput():
		return Verdict(ChecksOn(part, model.Flows), nil)
	case strings.HasSuffix(strings.ToLower(part.Name), "separator") || strings.HasSuffix(part.Name, ".sep"):
		return Verdict(nil, ChecksOn(whole, model.Path))
	}
	return Harmless
}

// Position returns where a text holds a piece.
func Position(whole, part *Value) *Value {
	found := Contains(whole, part)
	return Verdict(found.IfTrue, found.IfFalse).WithField("start", StartsWith(whole, part)).Named(position)
}

// attackedBy returns the kinds that cannot be attacked without a piece of text.
func attackedBy(piece string) model.Kinds {
	switch piece {
	case "..", "../", "/":
		return model.Path
	case "'":
		return model.SQL | model.XPath
	case "<":
		return model.XSS
	}
	return 0
}

// StartsWith tests the start of a text.
func StartsWith(text, start *Value) *Value {
	switch {
	case text.Constant == AText && start.Constant == AText:
		return folded(Boolean(strings.HasPrefix(text.Text, start.Text)), text, start)
	case strings.HasPrefix(start.Text, ".."):
		return Verdict(nil, ChecksOn(text, model.Path))
	case start.Text == "//":
		return Verdict(nil, ChecksOn(text, model.Redirect))
	case start.Text == "-":
		return Verdict(nil, ChecksOn(text, model.Argument))
	case start.IsConstant() && len(start.Text) <= 1:
		return Harmless
	case strings.HasPrefix(start.Text, "http") && len(start.Text) <= len("https://"):
		return Verdict(ChecksOn(text, model.Argument), nil)
	}
	// A folder that is itself input confines only the other input in the path.
	own := ChecksOn(start, 0)
	checks := slices.DeleteFunc(ChecksOn(text, model.Prefixed|model.URL|model.Argument), func(c Check) bool {
		return start.HoldsInput() && slices.Contains(own, Check{c.Key, 0})
	})
	return Verdict(checks, nil)
}

// Matched is the result of matching a regular expression. An anchored one says what the text may
// hold, and any other is taken to look for what it must not.
func Matched(pattern, subject *Value, isWhole bool) *Value {
	checks, text := ChecksOn(subject, model.Flows), strings.TrimPrefix(pattern.Text, "(?i)")
	isAnchored := isWhole || strings.HasPrefix(text, "^") && strings.Contains(text, "$") ||
		strings.HasPrefix(text, `\A`)
	result := Verdict(nil, nil)
	switch {
	case strings.Contains(strings.ReplaceAll(text, `\.`, ""), ".*"),
		strings.Contains(strings.ReplaceAll(text, `\.`, ""), ".+"):
	case pattern.Constant != AText, isAnchored:
		result.IfTrue = checks
	case strings.HasPrefix(text, "["), strings.Contains(text, `\.\.`), strings.Contains(text, `[.][.]`):
		result.IfFalse = checks
	}
	result.Origin = subject.Whole().Selected("<match>")
	return result
}
