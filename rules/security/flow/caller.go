package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// caller evaluates a call, and decides who answers it: the model, a summary, or a guess about a library.
type caller struct{ *frame }

// call is a call with its evaluated parts.
type call struct {
	value.Arguments
	node   *ir.Node
	callee *value.Value
	// method is the last name of the callee, and path what the model knows the call by.
	method, path string
	rows         []*model.Row
}

func (c *call) row(effect model.Effect) *model.Row {
	for _, row := range c.rows {
		if row.Effect == effect {
			return row
		}
	}
	return nil
}

// receiver returns what the method is called on. Without one, that is harmless.
func (c *call) receiver() *value.Value { return cmp.Or(c.Receiver, value.Harmless) }

func (c *call) carriesInput() bool {
	return c.Any((*value.Value).CarriesInput) || c.receiver().CarriesInput() || c.callee.CarriesInput()
}

func (k caller) call(node *ir.Node) *value.Value {
	if member := extender(k).implicitMember(node.At(0)); member != nil {
		node = &ir.Node{Op: node.Op, Span: node.Span, Operands: append([]*ir.Node{member}, node.Arguments()...)}
	}
	c := &call{node: node, method: node.LastName()}
	written := node.At(0)
	if written.Is(ir.Member) {
		c.Receiver = k.eval(written.At(0))
	} else {
		c.callee = k.eval(written)
	}
	k.findCallee(c)
	if k.evalArguments(c); !k.state.Reached {
		return value.Harmless
	}
	// A built-in that the model describes needs no search. Anything else is read once input meets it.
	isBuiltIn := written.Is(ir.Name) && len(k.rowsFor(c.path)) > 0
	if c.callee.Link != nil && !isBuiltIn && (c.carriesInput() || k.names.mayReturnInput(c.callee)) {
		k.readCallee(c)
	}
	if k.matchRows(c); len(c.rows) == 0 && c.callee.Entity == nil {
		guesser(k).guess(c)
	}
	return k.answer(c)
}

// findCallee completes a call whose receiver, or else whose callee, is evaluated.
func (k caller) findCallee(c *call) {
	if c.Receiver != nil {
		written := c.node.At(0)
		c.callee = k.selector().method(c.Receiver, written.Text, written)
		c.Static = isStatic(written.At(0)) && !c.Receiver.CarriesInput() && !c.Receiver.IsConstant() &&
			c.Receiver.Parts == nil && !strings.HasPrefix(c.Receiver.Name, "@")
	}
	if c.path = c.callee.Name + "()"; c.callee.Name == "" {
		c.path = "?." + c.method + "()"
	}
}

// isStatic reports whether an expression is a module or a class that is only named.
func isStatic(node *ir.Node) bool {
	for node.Is(ir.Member) {
		node = node.At(0)
	}
	return node.Is(ir.Import) || node.Is(ir.Load) && node.Variable.Value().Is(ir.Import) ||
		node.Is(ir.Name) && node.Text != "" && node.Text[0] != '$'
}

// readCallee follows the links of a call's receiver and callee.
func (k caller) readCallee(c *call) {
	// What stands before the name of a class that is constructed is its package, and no value.
	if c.Receiver != nil && c.node.Op != ir.New {
		c.Receiver = k.names.force(c.Receiver)
		k.findCallee(c)
	}
	c.callee = k.names.force(c.callee)
	if c.callee.Entity == nil && c.callee.Name != "" {
		c.path = c.callee.Name + "()"
	}
}

func (k caller) evalArguments(c *call) {
	owner := strings.TrimSuffix(c.path, "()")
	for _, argument := range c.node.Arguments() {
		if argument.Is(ir.Pair) {
			name := argument.LastName()
			v := k.combiner().owned(argument.At(1), "~."+name)
			k.inspector().stored(argument, owner+"."+name, value.Harmless, v)
			c.Keywords = append(c.Keywords, value.Field{Key: name, Value: v})
			continue
		}
		switch v := k.combiner().owned(argument, owner); {
		case !argument.Is(ir.Spread):
			c.Positional = append(c.Positional, v)
		case v.Parts != nil && v.Parts.Rest == nil && len(v.Flows) == 0:
			c.Positional, c.Keywords = append(c.Positional, v.Parts.Items...), append(c.Keywords, v.Parts.Fields...)
		case len(v.Contents().InOrder()) > 1:
			c.Positional, c.Spread = append(c.Positional, v.Parts.InOrder()...), v
		default:
			c.Positional, c.Spread = append(c.Positional, v.Element()), v
		}
	}
}

// matchRows finds the rows for a call, also by the name of the variable that it is made on.
func (k caller) matchRows(c *call) {
	rows := k.rowsFor(c.path)
	if written := c.node.Receiver(); written.Is(ir.Load, ir.Name, ir.Member) {
		for _, row := range k.rowsFor("~" + written.LastName() + "." + c.method + "()") {
			if row.Effect != model.Source && row.Effect != model.Rename && !slices.Contains(rows, row) {
				rows = append(slices.Clip(rows), row)
			}
		}
	}
	for _, row := range rows {
		// What the project defines itself is read, not guessed at, unless the team has described it.
		if (row.Declared || !isReadable(c.callee)) && k.inspector().applies(row, c.node, &c.Arguments) {
			c.rows = append(c.rows, row)
		}
	}
}

// isReadable reports whether a callee is a class, or a function with a body.
func isReadable(callee *value.Value) bool {
	return len(callee.Classes()) > 0 && !callee.Entity.Instance ||
		slices.ContainsFunc(callee.Functions(), func(c value.Closure) bool { return !c.Function.Abstract })
}

func (k caller) answer(c *call) *value.Value {
	k.inspector().inspect(c.node, c.rows, &c.Arguments)
	result := k.resultOf(c)
	if k.model.Bare {
		// A team's rule names its own sanitisers, and takes any other call to pass on all that it is given.
		result = withFlows(result, c.Origin().Plus(c.receiver().Whole()).Plus(c.callee.Whole()))
	}
	if row := c.row(model.Rename); row != nil {
		result = result.Named(row.Name)
		result.Entity, result.Link = nil, nil
		if row.Name == model.Builder && len(c.Positional) == 0 {
			result.Text, result.Origin = "", value.Origin{}
		}
	}
	if len(c.rows) == 0 && len(c.Origin().Flows) > 0 && model.ExaminesByName(c.method) {
		if examined := value.ChecksOn(value.MadeOf(c.Origin()), model.Examined); examined != nil {
			k.state.Assume(examined)
			result = result.Copy()
			result.IfTrue, result.IfFalse = slices.Concat(result.IfTrue, examined),
				slices.Concat(result.IfFalse, examined)
		}
	}
	return result
}

func (k caller) resultOf(c *call) *value.Value {
	if row := c.row(model.Source); row != nil {
		key := c.path
		if c.At(0).IsConstant() {
			key += "." + c.At(0).Text
		}
		input := k.input(row, key, value.Step{Span: c.node.Span}, false).Named(c.path)
		k.library().callBack(c, input)
		return k.library().fillPointers(c, input)
	}
	switch {
	case c.row(model.Exit) != nil:
		k.control().throw()
		return value.Harmless
	case c.callee.IsEnumeration(), c.receiver().IsEnumeration() && c.callee.Entity == nil:
		return value.Harmless
	case c.callee.Entity != nil && c.row(model.Sanitiser) == nil && c.row(model.Sink) == nil:
		if result := k.invoker().project(c); result != nil {
			return result
		}
	}
	if result := generated(k).result(c); result != nil {
		return result
	}
	return k.library().result(c)
}

// resume makes a call that was put off, because its result has reached a sink or met input.
func (k caller) resume(link *value.Link) *value.Value {
	c := &call{node: link.Node, method: link.Node.LastName(), callee: link.Parent}
	if link.Given != nil {
		c.Arguments = *link.Given
	} else {
		c.Positional = slices.Repeat([]*value.Value{value.Unknown}, len(link.Node.Arguments()))
	}
	c.path = c.callee.Name + "()"
	k.readCallee(c)
	k.matchRows(c)
	k.resumed = c.node
	// Slots mean something only in the summary in which the call was put off.
	forgetting := &substitution{call: value.Step{Function: k.function, Span: c.node.Span, Action: value.IsReturned}}
	return forgetting.value(k.answer(c).Changed(func(flow *value.Flow) {
		if flow.Slot != 0 {
			*flow = value.Flow{Key: flow.Key, Label: model.Deferred, Harmless: flow.Harmless,
				Link: &value.Link{Scope: k.function, IsFollowed: true}}
		}
	}))
}

// deferred returns the result of a call that is put off.
func (k caller) deferred(c *call) *value.Value {
	given := c.Arguments
	return linked(c.path, &value.Link{Kind: value.ByCall, Scope: k.function, Node: c.node, Parent: c.callee,
		Given: &given})
}
