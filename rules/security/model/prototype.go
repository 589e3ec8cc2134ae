package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
)

// In JavaScript, object["__proto__"] is the prototype that all objects share. Code that steps into object[key] and
// then writes there lets whoever chooses the keys add a property to every object. Two kinds of function do that:
//
//	for (const key of path) node = node[key] ||= {}       a walk along a path
//	for (const key in from) merge(into[key], from[key])   a recursive merge

func prototypeRows() []Row {
	isUnguarded := Condition{pieces: []string{"__proto__"}, holds: func(s *Site) bool { return !refusesPrototype(s) }}
	return []Row{
		setting(Prototype, "*.[]=").when(where(stepsInAndWrites).spelled(keyedWriteShape), isUnguarded).called("walk"),
		sink(Prototype, "outer", "*.[]=").when(input("outer"), isUnguarded).suspects(Trusting).doubt(always()),
	}
}

// stepsInAndWrites reports whether a site writes holder[key], in a function that also goes on with a holder[key].
func stepsInAndWrites(s *Site) bool {
	place := s.Node.At(0)
	if !s.Node.Is(ir.Assign) || !isKeyed(place) || !comesFromCaller(place.At(1)) || !mayHavePrototype(place.At(0)) {
		return false
	}
	holder, body := place.At(0), s.Function.Code().Body
	isSelected := func(from *ir.Node) bool { return isKeyed(from) && isSame(from.At(0), holder) }
	isStep := func(node *ir.Node) bool {
		// The variable may be declared in a function further out, which does not know of this one's assignments.
		for other := range body.Walk() {
			if other.Is(ir.Assign) && isSame(other.At(0), node) && isSelected(other.At(1)) {
				return true
			}
		}
		return derives(node, isSelected)
	}
	var firstWrite *ir.Node
	goesOn := false
	for node := range body.Walk() {
		switch {
		case node.Is(ir.Assign) && isKeyed(node.At(0)) && isSame(node.At(0).At(0), holder) && firstWrite == nil:
			firstWrite = node
		case node.Is(ir.Assign) && isSame(node.At(0), holder):
			goesOn = goesOn || isStep(node.At(1))
		case node.Is(ir.Return) && strings.HasPrefix(s.Function.Call.LastName(), "reduce"):
			goesOn = goesOn || isStep(node.At(0))
		case node.Is(ir.Call) && testsOwnership(node, holder):
			return false
		case node.Is(ir.Call) && leadsBackTo(s.Function, node):
			goesOn = goesOn || comesFromCaller(holder) && slices.ContainsFunc(node.Arguments(), isStep)
		}
	}
	return goesOn && firstWrite == s.Node
}

// isKeyed reports whether an expression selects by a key that is neither a constant nor a count.
func isKeyed(node *ir.Node) bool {
	key := node.At(1)
	isCounter := key.Is(ir.Load) &&
		slices.ContainsFunc(key.Variable.Root().Values, func(v *ir.Node) bool { return v.Is(ir.Number) })
	return node.Is(ir.Index) && key.Is(ir.Load, ir.Index, ir.Call, ir.Cast) && !isCounter
}

func isSame(a, b *ir.Node) bool {
	for a.Is(ir.Cast) {
		a = a.At(0)
	}
	for b.Is(ir.Cast) {
		b = b.At(0)
	}
	return a.Is(ir.Self) && b.Is(ir.Self) || a.Is(ir.Load) && b.Is(ir.Load) && a.Variable.Root() == b.Variable.Root()
}

// derives reports whether an expression may have the value of one that is wanted, through variables and choices.
func derives(node *ir.Node, isWanted func(*ir.Node) bool) bool {
	return reaches(node, isWanted, func(at *ir.Node) []*ir.Node {
		switch at.Op {
		case ir.Or, ir.Cast, ir.Assign, ir.Sequence:
			return at.Operands
		case ir.And, ir.Branch:
			return at.Operands[1:]
		}
		return nil
	})
}

// reaches searches an expression, the values of its variables, and the operands that next picks.
func reaches(start *ir.Node, isWanted func(*ir.Node) bool, next func(*ir.Node) []*ir.Node) bool {
	seen := map[*ir.Variable]bool{}
	for open := []*ir.Node{start}; len(open) > 0; {
		node := open[len(open)-1]
		switch open = open[:len(open)-1]; {
		case node == nil:
		case isWanted(node):
			return true
		case !node.Is(ir.Load):
			open = append(open, next(node)...)
		case !seen[node.Variable.Root()]:
			seen[node.Variable.Root()], open = true, append(open, node.Variable.Root().Values...)
		}
	}
	return false
}

func operands(node *ir.Node) []*ir.Node { return node.Operands }

func comesFromCaller(node *ir.Node) bool {
	return reaches(node, func(at *ir.Node) bool {
		return at.Is(ir.Load) && at.Variable.Root().Parameter != nil || at.Is(ir.Self) || at.LastName() == "arguments"
	}, operands)
}

func mayHavePrototype(holder *ir.Node) bool {
	return !derives(holder, func(at *ir.Node) bool { return at.LastName() == "create" && at.Argument(0).Is(ir.Null) })
}

// testsOwnership reports whether a call asks if the holder has a key itself, which no prototype passes.
func testsOwnership(call, holder *ir.Node) bool {
	asks := func(name string) bool { return strings.Contains(strings.ToLower(name), "hasown") }
	return (asks(call.LastName()) || asks(call.Receiver().LastName())) &&
		(isSame(call.Receiver(), holder) || isSame(call.Argument(0), holder))
}

// leadsBackTo reports whether a call runs a function again, or one around it, directly or through one other.
func leadsBackTo(function *ir.Function, call *ir.Node) bool {
	for at := function; at.Parent != nil; at = at.Parent {
		other := call.At(0).Variable.Value()
		for other.Is(ir.Assign) {
			other = other.At(1)
		}
		if other.Is(ir.Closure) && other.Function == at {
			return true
		} else if at.Name == "" {
			continue
		}
		if call.LastName() == at.Name ||
			other.Is(ir.Closure) && strings.Contains("\n"+other.Function.Vocabulary(),
				"\n"+strings.ToLower(at.Name)+" ") {
			return true
		}
	}
	return false
}

// refusesPrototype reports whether the dangerous key is spelled in a site's function, or in a definition that it uses.
func refusesPrototype(s *Site) bool {
	function := s.Function
	for function.Name == "" && !function.IsTop() {
		function = function.Parent
	}
	return reaches(function.Code().Body, func(at *ir.Node) bool {
		name := strings.ToLower(at.LastName())
		return strings.Contains(at.Constant(), "__proto__") ||
			ContainsAny(name, "pollut", "unsafe", "safekey", "validkey")
	}, func(at *ir.Node) []*ir.Node {
		if at.Is(ir.Closure) {
			return []*ir.Node{at.Function.Code().Body}
		}
		return at.Operands
	})
}
