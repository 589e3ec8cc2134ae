package taint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// summaryKey stands for a call that passes no input: its function, and what else is known of the arguments.
type summaryKey struct {
	function  *ast.Node
	arguments string
}

// invoke runs a function. The result is nil if the call is not followed, and the frame if a summary served.
func (f *frame) invoke(function *entity, site *ast.Node, given arguments) (*value, *frame) {
	hasInput := given.carryInput() || function.self != nil && function.self.carriesInput()
	isLocal := function.outer != nil && function.outer.function.Is(ast.Function)
	if function.node.Child(ast.AsBody) == nil || !f.mayCall(function, hasInput || isLocal) {
		return nil, nil
	}
	key := summaryKey{function.node, given.signature()}
	isSummarised := !hasInput && !isLocal && !site.Is(ast.New) && !isConstructor(function.node) && (function.self == nil || function.self.parts == nil)
	if summary := f.summaries[key]; summary != nil && isSummarised {
		return summary, nil
	}
	callee := f.newFrame(function, f, site)
	callee.hasInput = callee.hasInput || hasInput
	given.positional, given.keywords = slices.Clone(given.positional), slices.Clone(given.keywords)
	for i, argument := range given.positional {
		given.positional[i] = f.traced(argument, site, passed)
	}
	for i, keyword := range given.keywords {
		given.keywords[i].value = f.traced(keyword.value, site, passed)
	}
	callee.run(function.self, &given)
	result := cmp.Or(callee.result, harmless).softened().copy()
	result.ifTrue, result.ifFalse = callee.truthy.checked, callee.falsy.checked
	if catalog.ReturnsPage(function.unit.code, function.node) {
		result = harmless // its own entry reports it
	}
	// A function that raises on bad input vouches for the input once it returns.
	if callee.exit.reached {
		f.require(slices.DeleteFunc(slices.Clone(callee.exit.checked), func(c check) bool { return slices.Contains(f.state.checked, c) }))
	}
	if isLocal && function.outer == f {
		for name := range callee.slots {
			if before := f.get(name); before != nil {
				f.set(name, join(before, callee.get(name)))
			}
		}
	}
	if isSummarised {
		result.ifTrue, result.ifFalse = nil, nil
		f.summaries[key] = result
	}
	return result, callee
}

func (f *frame) mayCall(function *entity, hasInput bool) bool {
	if f.steps > f.entryEnd || f.calls >= MaxCalls || !hasInput && f.calls >= maxPlainCalls {
		return false
	}
	for running := f; running != nil; running = running.caller {
		if running.function == function.node {
			return false
		}
	}
	return true
}

func (a arguments) signature() string {
	var signature strings.Builder
	for _, keyword := range a.keywords {
		signature.WriteString(keyword.key + "=")
	}
	for _, v := range a.all() {
		signature.WriteString(strconv.Itoa(int(v.whole().unknown)<<8|int(v.constant)) + " " + strconv.FormatUint(uint64(v.foreign), 16) + " " + v.text + "\x01")
	}
	return signature.String()
}

// writeBack carries what a function stored in its object and in its arguments over to the caller's variables.
func (f *frame) writeBack(c *call, callee *frame) {
	if self := callee.get(callee.self); self != nil && self.parts != nil && c.callee.entity.self != nil && self != c.callee.entity.self {
		if written := c.node.Receiver(); written != nil {
			f.store(written, self)
		} else if callee.unit == f.unit {
			f.set(f.self, self)
		}
	}
	parameters, _ := ownParameters(callee.code, callee.function)
	for position, parameter := range parameters {
		name := parameter.Child(ast.AsTarget)
		if !name.Is(ast.Identifier) || position >= len(c.positional) {
			continue
		}
		held := callee.variableOf(name)
		if v := callee.get(held); v != nil && held.binding != nil && held.binding.Writes == 1 && (v.parts != nil || v.name == catalog.Builder) &&
			len(v.whole().flows) > len(c.positional[position].whole().flows) {
			f.store(c.node.Argument(position), v)
		}
	}
}
