package flow

import (
	"cmp"
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// control runs statements: it forks the state where paths part, and joins it where they meet.
type control struct{ *frame }

// jumps gathers the states of the paths that have left the place where the run is.
type jumps struct {
	exit, breaks, continues, leaves, thrown value.State
	// truthy and falsy hold what is proved at the returns with such a result.
	truthy, falsy value.State
}

func (c control) run(body *ir.Node) {
	c.statement = body
	c.eval(body)
	c.leave(body, value.Null)
	if c.jumps.exit.Reached {
		c.summary.OnReturn = c.jumps.exit.Checked
		c.summary.IfTrue, c.summary.IfFalse = c.jumps.truthy.Checked, c.jumps.falsy.Checked
	}
}

func (c control) statementValue(node *ir.Node) *value.Value {
	switch node.Op {
	case ir.Sequence:
		return c.sequence(node)
	case ir.Branch:
		return c.branch(node)
	case ir.Assume:
		c.state.Assume(c.eval(node.At(0)).IfTrue)
	case ir.Loop:
		c.loop(node)
	case ir.Block:
		outer := c.jumps.leaves
		c.jumps.leaves = value.State{}
		c.eval(node.At(0))
		c.state.Join(c.jumps.leaves)
		c.jumps.leaves = outer
	case ir.Try:
		return c.try(node)
	case ir.Return:
		c.leave(node, c.result(node))
	case ir.Yield:
		c.summary.Result = value.Join(c.summary.Result, value.Harmless.WithRest(c.result(node)))
		return value.Unknown
	case ir.Throw:
		c.eval(node.At(0))
		c.throw()
	case ir.Break:
		c.jump(&c.jumps.breaks)
	case ir.Continue:
		c.jump(&c.jumps.continues)
	case ir.Leave:
		c.jump(&c.jumps.leaves)
	}
	return value.Harmless
}

func (c control) result(node *ir.Node) *value.Value {
	if node.At(0) == nil {
		return value.Null
	}
	return c.eval(node.At(0))
}

func (c control) sequence(node *ir.Node) *value.Value {
	outer, last := c.statement, value.Null
	for _, statement := range node.Operands {
		if c.statement = statement; c.state.Reached {
			last = c.eval(statement)
		} else if statement.Is(ir.Closure) {
			c.makeFunction(statement) // a definition is reached even after a return
		}
	}
	c.statement = outer
	return last
}

// fork copies the state. With many variables, that and the later join are most of the work, so they count as steps.
func (c control) fork() value.State {
	c.step(c.state.Size() / 4)
	return c.state.Clone()
}

// split forks the state on a test. It leaves the frame where the test holds and returns where it does not.
func (c control) split(test *value.Value) value.State {
	otherwise := c.fork()
	c.state.Assume(test.IfTrue)
	otherwise.Assume(test.IfFalse)
	if truth, certain := test.Truth(); certain && truth {
		otherwise.Reached = false
	} else if certain {
		c.state.Reached = false
	}
	return otherwise
}

// arm runs one of several paths. It returns nil if the path has ended.
func (c control) arm(node *ir.Node) *value.Value {
	v := value.Null
	if node != nil {
		if node.Op >= ir.Assign {
			c.statement = node
		}
		v = c.eval(node)
	}
	if !c.state.Reached {
		return nil
	}
	return v.Checked(c.state.Checked)
}

func (c control) branch(node *ir.Node) *value.Value {
	statement, test := c.statement, c.test
	if statement == node {
		c.statement = node.At(0)
	}
	otherwise := c.split(c.eval(node.At(0)))
	c.test = node.At(0)
	result := c.arm(node.At(1))
	afterThen := c.state
	c.state = otherwise
	result = value.Join(result, c.arm(node.At(2)))
	c.state.Join(afterThen)
	c.statement, c.test = statement, test
	return cmp.Or(result, value.Harmless)
}

// logical runs the right side of And or Or only where the left side lets it.
func (c control) logical(node *ir.Node) *value.Value {
	left := c.eval(node.At(0))
	goesOn := left
	if node.Op == ir.Or {
		goesOn = value.Negated(left)
	}
	stopped := c.split(goesOn)
	right := c.arm(node.At(1))
	c.state.Join(stopped)
	switch {
	case right == nil:
		return left
	case !stopped.Reached:
		return right
	case node.Op == ir.Or:
		result := value.Join(left, right).Copy()
		result.IfTrue, result.IfFalse = value.Common(left.IfTrue, right.IfTrue),
			slices.Concat(left.IfFalse, right.IfFalse)
		return result.Softened()
	}
	result := value.Join(right, value.Harmless).Copy()
	result.IfTrue, result.IfFalse = slices.Concat(left.IfTrue, right.IfTrue), value.Common(left.IfFalse, right.IfFalse)
	// Where the input is missing there is nothing to check, as in `if (name && !isValid(name)) return`.
	if len(left.IfFalse) == 0 && len(left.Flows) > 0 {
		result.IfFalse = right.IfFalse
	}
	return result
}

// loop runs the body until another round would change nothing that matters.
func (c control) loop(node *ir.Node) {
	outerBreaks, outerContinues := c.jumps.breaks, c.jumps.continues
	c.jumps.breaks = value.State{}
	for settled := false; !settled && c.err == nil; {
		before := c.fork()
		if test := node.At(0); test != nil {
			c.statement = test
			c.split(c.eval(test).Softened())
		}
		c.jumps.continues = value.State{}
		c.eval(node.At(1))
		c.state.Join(c.jumps.continues)
		c.eval(node.At(2))
		c.state.Join(before)
		settled = before.Covers(&c.state)
	}
	c.state.Join(c.jumps.breaks)
	c.jumps.breaks, c.jumps.continues = outerBreaks, outerContinues
}

func (c control) try(node *ir.Node) *value.Value {
	outerThrown := c.jumps.thrown
	c.jumps.thrown = c.fork()
	result := c.arm(node.At(0))
	raised := c.jumps.thrown
	raised.Join(c.state)
	c.jumps.thrown = outerThrown
	c.eval(node.At(2))
	after := c.state
	if handler := node.At(1); handler != nil {
		c.state = raised.Clone()
		result = value.Join(result, c.arm(handler))
		after.Join(c.state)
	}
	if c.state = after; !after.Reached && node.At(3) != nil {
		c.state = raised
	}
	c.eval(node.At(3))
	c.state.Reached = c.state.Reached && after.Reached
	return cmp.Or(result, value.Harmless)
}

// require goes on where some checks have passed, and raises where they have not.
func (c control) require(checks []value.Check) {
	if len(checks) > 0 {
		c.jumps.thrown.Join(c.state)
		c.state.Assume(checks)
	}
}

// jump ends the path here, and adds its state to those that go to one place.
func (c control) jump(to *value.State) {
	to.Join(c.state)
	c.state.Reached = false
}

func (c control) throw() { c.jump(&c.jumps.thrown) }

func (c control) leave(node *ir.Node, result *value.Value) {
	if !c.state.Reached {
		return
	}
	result = result.Checked(c.state.Checked)
	if c.reports && (result.HoldsInput() || result.Parts != nil || len(result.Text) > 1) {
		c.inspector().event(model.Returned, node, &value.Arguments{Positional: []*value.Value{result}})
	}
	c.summary.Result = value.Join(c.summary.Result, c.traced(result, node, value.IsReturned))
	verdict := result
	if items := result.Contents().Items; result.Contents().Tuple && len(items) > 1 {
		verdict = items[len(items)-1]
	}
	truth, certain := verdict.Truth()
	// An error that is not plainly null is taken for a failure.
	if c.function.Fails && !verdict.IsConstant() && len(verdict.IfFalse) == 0 {
		truth, certain = true, true
	}
	if truth || !certain {
		c.jumps.truthy.Join(value.State{Reached: true, Checked: slices.Concat(c.state.Checked, verdict.IfTrue)})
	}
	if !truth {
		c.jumps.falsy.Join(value.State{Reached: true, Checked: slices.Concat(c.state.Checked, verdict.IfFalse)})
	}
	c.jump(&c.jumps.exit)
}
