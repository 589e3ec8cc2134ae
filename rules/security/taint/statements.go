package taint

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// deepestRepeatedLoop is how many nested loops are each run twice; the cost doubles with each.
const deepestRepeatedLoop = 4

// evalAll evaluates the children with a role, and returns the last one's value.
func (f *frame) evalAll(node *ast.Node, role ast.Role) *value {
	last := null
	for child := range node.All(role) {
		last = f.eval(child)
	}
	return last
}

func (f *frame) block(node *ast.Node) *value {
	last := null
	for statement := range node.Children() {
		// Definitions are reached even after a return.
		if f.state.reached {
			last = f.eval(statement)
		} else if statement.Is(ast.Function) {
			f.makeFunction(statement)
		}
	}
	return last
}

// fork copies the state. With many variables, that and the later join are most of the work, so they count as steps.
func (f *frame) fork() state {
	cost := len(f.state.slots) / 4
	f.steps, f.entryEnd = f.steps+cost, f.entryEnd+cost
	return f.state.clone()
}

// split forks the state on a test. It leaves the frame where the test holds and returns where it does not.
func (f *frame) split(test *value) state {
	otherwise := f.fork()
	f.state.assume(test.ifTrue)
	otherwise.assume(test.ifFalse)
	if truth, certain := test.truth(); certain && truth {
		otherwise.reached = false
	} else if certain {
		f.state.reached = false
	}
	return otherwise
}

// reachedValue returns nil if the path that gave a value has ended.
func (f *frame) reachedValue(v *value) *value {
	if !f.state.reached {
		return nil
	}
	return v
}

func (f *frame) branch(node *ast.Node) *value {
	f.evalAll(node, ast.AsInit)
	test := f.eval(node.Child(ast.AsCondition))
	otherwise := f.split(test)
	result := test.checked(test.ifTrue) // PHP's `a ?: b`
	if node.Child(ast.AsThen) != nil {
		result = f.evalAll(node, ast.AsThen)
	}
	result = f.reachedValue(result)
	afterThen := f.state
	f.state = otherwise
	result = join(result, f.reachedValue(f.evalAll(node, ast.AsElse)))
	f.state = f.state.joined(afterThen)
	if result == nil {
		return harmless
	}
	return result
}

func (f *frame) choose(node *ast.Node) *value {
	f.evalAll(node, ast.AsInit)
	subject := booleanValue(true)
	if written := node.Child(ast.AsCondition); written != nil {
		subject = f.eval(written)
	}
	f.assign(node.Child(ast.AsTarget), subject)
	outerBreaks, result := f.breaks, (*value)(nil)
	// Python's break leaves a loop, never a match.
	ownsBreaks := f.family != syntax.Python
	if ownsBreaks {
		f.breaks = state{}
	}
	arms := slices.DeleteFunc(slices.Collect(node.Children()), func(arm *ast.Node) bool { return !arm.Is(ast.Case, ast.Arm) })
	if body := node.Child(ast.AsBody); body != nil {
		arms = slices.Collect(body.Children())
	}
	entries := make([]state, len(arms))
	for i, arm := range arms {
		entries[i] = f.enterArm(arm, subject)
	}
	if at := slices.IndexFunc(arms, func(arm *ast.Node) bool { return arm.Child(ast.AsLabel) == nil }); at >= 0 {
		entries[at], f.state = f.state, state{}
	}
	after := f.state
	f.state = state{}
	for i, arm := range arms {
		f.state = f.state.joined(entries[i])
		result = join(result, f.reachedValue(f.evalAll(arm, ast.AsBody)))
		if arm.Kind == ast.Arm {
			after, f.state = after.joined(f.state), state{}
		}
	}
	if f.state = f.state.joined(after); ownsBreaks {
		f.state, f.breaks = f.state.joined(f.breaks), outerBreaks
	}
	return join(result, harmless)
}

// enterArm returns the state in which an arm's labels match, and leaves the frame where they do not.
func (f *frame) enterArm(arm *ast.Node, subject *value) (entry state) {
	for label := range arm.All(ast.AsLabel) {
		choices := []*ast.Node{label}
		if label.Type() == "union_pattern" {
			choices = slices.DeleteFunc(slices.Collect(label.Children()), func(n *ast.Node) bool { return n.Is(ast.Token) })
		}
		for _, choice := range choices {
			test := f.eval(choice)
			if subject.constant != aBoolean || subject.text != "true" {
				test = equal(subject, test)
			}
			if arm.Child(ast.AsCondition) != nil {
				test = test.softened()
			}
			otherwise := f.split(test)
			entry, f.state = entry.joined(f.state), otherwise
		}
	}
	return entry
}

// loop runs the body twice, which lets a value from one round reach the next.
func (f *frame) loop(node *ast.Node) *value {
	f.evalAll(node, ast.AsInit)
	outerBreaks, outerContinues := f.breaks, f.continues
	f.breaks = state{}
	f.loops++
	sequence := f.evalAll(node, ast.AsValue)
	for round := 0; round == 0 || round == 1 && f.loops <= deepestRepeatedLoop; round++ {
		before := f.fork()
		if test := node.Child(ast.AsCondition); test != nil {
			f.split(f.eval(test).softened())
		}
		f.bindLoop(node, sequence)
		f.continues = state{}
		f.evalAll(node, ast.AsBody)
		f.state = f.state.joined(f.continues)
		f.evalAll(node, ast.AsUpdate)
		f.state = f.state.joined(before)
	}
	f.loops--
	f.evalAll(node, ast.AsElse)
	f.state = f.state.joined(f.breaks)
	f.breaks, f.continues = outerBreaks, outerContinues
	return harmless
}

func (f *frame) bindLoop(loop *ast.Node, sequence *value) {
	targets := slices.Collect(loop.All(ast.AsTarget))
	for i, target := range targets {
		if i < len(targets)-1 {
			f.assign(target, madeOf(sequence.selected("<key>")))
		} else {
			f.assign(target, f.typed(sequence.element(), loop.Child(ast.AsType)))
		}
	}
}

func (f *frame) try(node *ast.Node) *value {
	outerThrown := f.thrown
	f.thrown = f.fork()
	f.evalAll(node, ast.AsInit)
	f.evalAll(node, ast.AsBody)
	raised := f.thrown.joined(f.state)
	f.thrown = outerThrown
	f.evalAll(node, ast.AsElse)
	after := f.state
	for handler := range node.Children() {
		if handler.Kind == ast.Catch {
			f.state = raised.clone()
			f.eval(handler)
			after = after.joined(f.state)
		}
	}
	if f.state = after; !after.reached && node.Child(ast.AsFinally) != nil {
		f.state = raised
	}
	f.evalAll(node, ast.AsFinally)
	f.state.reached = f.state.reached && after.reached
	return harmless
}

// require goes on where some checks have passed, and raises where they have not.
func (f *frame) require(checks []check) {
	if len(checks) > 0 {
		f.thrown = f.thrown.joined(f.state)
		f.state.assume(checks)
	}
}

// jump ends the path here, and adds its state to those that go to one place.
func (f *frame) jump(to *state) *value {
	*to = to.joined(f.state)
	f.state.reached = false
	return harmless
}

func (f *frame) leave(node *ast.Node, result *value) *value {
	if !f.state.reached {
		return harmless
	}
	if f.caller == nil && len(result.whole().flows) > 0 && f.function.Child(ast.AsDecorator) != nil {
		f.inspectResponse(node, result)
	}
	f.result = join(f.result, f.traced(result, node, returned))
	// Go returns its verdict last.
	verdict := result
	if items := result.contents().items; f.family == syntax.Go && len(items) > 1 {
		verdict = items[len(items)-1]
	}
	truth, certain := verdict.truth()
	if f.family == syntax.Go && verdict.constant == notConstant && f.function.Child(ast.AsType).Text() != "bool" && len(verdict.ifFalse) == 0 {
		truth, certain = true, true
	}
	if truth || !certain {
		f.truthy = f.truthy.joined(state{reached: true, checked: slices.Concat(f.state.checked, verdict.ifTrue)})
	}
	if !truth {
		f.falsy = f.falsy.joined(state{reached: true, checked: slices.Concat(f.state.checked, verdict.ifFalse)})
	}
	return f.jump(&f.exit)
}

func (f *frame) values(node *ast.Node) (values []*value) {
	for child := range node.All(ast.AsValue) {
		values = append(values, f.eval(child))
	}
	return values
}
