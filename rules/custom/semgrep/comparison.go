package semgrep

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/custom/pattern"
	"github.com/vetdiff/vetdiff/rules/custom/regex"
)

// expression is a compiled piece of the Python that comparisons and taint labels are written in. Its value is
// a float64, a string, a bool, a list of those, or nil where it is undefined.
type expression func(lookup func(name string) any) any

// The metavariables of an expression are spelled as names for the parser.
const oneMark, manyMark = "__one_", "__many_"

// asWritten is the value of a metavariable that holds no constant. Only str() can make something of it.
type asWritten string

func (r formulaReader) expression(operator entry) expression {
	var spelled strings.Builder
	for i, piece := range strings.Split(r.text(operator), "$") {
		if name, isMany := strings.CutPrefix(piece, "..."); i > 0 && isMany {
			piece = manyMark + name
		} else if i > 0 && pattern.NameLength(piece) > 0 {
			piece = oneMark + piece
		} else if i > 0 {
			piece = "$" + piece
		}
		spelled.WriteString(piece)
	}
	code, err := syntax.TryParse(r.ctx, syntax.Python, []byte("("+spelled.String()+"\n)"))
	if err != nil || code.HasErrors || code.Root.First.Child(ast.AsValue) == nil {
		r.refuse(operator.line, "%q is not an expression that can be parsed", operator.key)
		return nil
	}
	return r.compile(code.Root.First.Child(ast.AsValue), operator.line)
}

func (r formulaReader) compile(n *ast.Node, line int) expression {
	var operands []expression
	for child := range n.Children() {
		if child.Role != ast.AsOperator && child.Role != ast.AsCallee && !n.Is(ast.String) {
			operands = append(operands, r.compile(child, line))
		}
	}
	var apply func(values []any) any
	switch text, isText := n.StringValue(); {
	case n.Is(ast.Identifier):
		name := strings.NewReplacer(oneMark, "$", manyMark, "$...").Replace(n.Text())
		return func(lookup func(string) any) any { return lookup(name) }
	case n.Is(ast.String) && isText:
		apply = func([]any) any { return text }
	case n.Is(ast.Number, ast.Boolean):
		apply = func([]any) any { return literalValue(n.Text(), 0) }
	case n.Is(ast.List):
		apply = func(values []any) any { return values }
	case n.Is(ast.Unary) && len(operands) == 1, n.Is(ast.Binary) && len(operands) == 2:
		apply = operation(strings.Join(strings.Fields(n.Operator()), " "), len(operands))
	case n.Is(ast.Call) && n.Child(ast.AsCallee).Text() == "re.match" && len(operands) == 2:
		written, _ := n.Argument(0).StringValue()
		if compiled, err := regex.Compile(`\A(?:` + written + ")"); err == nil && written != "" {
			apply = func(values []any) any {
				text, isText := values[1].(string)
				matches, _ := compiled.Find(text, 1)
				return isText && matches != nil
			}
		}
	case n.Is(ast.Call) && len(operands) == 1:
		apply = function(n.Child(ast.AsCallee).Text())
	}
	if apply == nil {
		r.refuse(line, "%q is not supported in an expression", strings.ReplaceAll(n.Text(), oneMark, "$"))
	}
	return func(lookup func(string) any) any {
		values := make([]any, len(operands))
		for i, operand := range operands {
			if values[i] = operand(lookup); values[i] == nil {
				return nil
			}
		}
		return apply(values)
	}
}

// literalValue reads a number or a truth value in any language's spelling. It returns nil for anything else.
func literalValue(text string, base int) any {
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return strings.EqualFold(text, "true")
	}
	if number, err := strconv.ParseInt(strings.TrimRight(text, "lLuU"), base, 64); err == nil {
		return float64(number)
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && strings.ContainsAny(text, "0123456789") {
		return number
	}
	return nil
}

func function(name string) func([]any) any {
	text := func(v any) string {
		switch v := v.(type) {
		case asWritten:
			return string(v)
		case float64:
			return strconv.FormatFloat(v, 'f', -1, 64)
		case bool:
			return strconv.FormatBool(v)
		}
		held, _ := v.(string)
		return held
	}
	return map[string]func([]any) any{
		"str":   func(v []any) any { return text(v[0]) },
		"lower": func(v []any) any { return strings.ToLower(text(v[0])) },
		"upper": func(v []any) any { return strings.ToUpper(text(v[0])) },
		"int": func(v []any) any {
			if number, isNumber := literalValue(text(v[0]), 0).(float64); isNumber {
				return math.Trunc(number)
			}
			return nil
		},
	}[name]
}

func operation(operator string, operands int) func([]any) any {
	switch operator {
	case "not":
		return func(v []any) any { return v[0] == false }
	case "and":
		return func(v []any) any { return v[0] == true && v[1] == true }
	case "or":
		return func(v []any) any { return v[0] == true || v[1] == true }
	case "in", "not in":
		return func(v []any) any { return contains(v[1], v[0]) == (operator == "in") }
	case "==", "!=", "<", "<=", ">", ">=":
		return func(v []any) any {
			order, isOrdered := compare(v[0], v[1])
			if !isOrdered {
				return nil
			}
			return operator == "!=" && order != 0 || operator != "!=" && strings.Contains(operator, "<=>"[order+1:][:1])
		}
	}
	calculate := map[string]func(a, b float64) float64{
		"+": func(a, b float64) float64 { return a + b }, "-": func(a, b float64) float64 { return a - b },
		"*": func(a, b float64) float64 { return a * b }, "/": func(a, b float64) float64 { return a / b },
		"%": math.Mod, "**": math.Pow,
		"&": func(a, b float64) float64 { return float64(int64(a) & int64(b)) },
		"|": func(a, b float64) float64 { return float64(int64(a) | int64(b)) },
	}[operator]
	if calculate == nil {
		return nil
	}
	return func(v []any) any {
		if operands == 1 {
			v = []any{0.0, v[0]}
		}
		a, isNumber := v[0].(float64)
		if b, isOtherNumber := v[1].(float64); isNumber && isOtherNumber {
			return calculate(a, b)
		}
		return nil
	}
}

func compare(a, b any) (order int, isOrdered bool) {
	switch a := a.(type) {
	case float64:
		other, isSame := b.(float64)
		return cmp.Compare(a, other), isSame
	case string:
		other, isSame := b.(string)
		return cmp.Compare(a, other), isSame
	case bool:
		other, isSame := b.(bool)
		return cmp.Compare(strconv.FormatBool(a), strconv.FormatBool(other)), isSame
	}
	return 0, false
}

func contains(whole, part any) bool {
	if text, isText := whole.(string); isText {
		piece, isPiece := part.(string)
		return isPiece && strings.Contains(text, piece)
	}
	items, _ := whole.([]any)
	return slices.ContainsFunc(items, func(item any) bool {
		order, isOrdered := compare(item, part)
		return isOrdered && order == 0
	})
}

func (r formulaReader) comparisonCondition(operator entry) condition {
	options := r.options(operator, "comparison", "metavariable", "strip", "base")
	test, strips, base := r.expression(options["comparison"]), r.flag(options["strip"]), 0
	if options["base"].value != nil {
		base = r.number(options["base"])
	}
	return func(s *search, b *pattern.Binding) []*pattern.Binding {
		return holds(b, test(func(name string) any {
			own := b.Lookup(name)
			if own == nil {
				return nil
			}
			text, isString := s.target().Constant(own, s.Budget)
			if value := literalValue(text, base); value != nil && (!isString || strips) {
				return value
			} else if isString {
				return text
			}
			return asWritten(text)
		}) == true)
	}
}
