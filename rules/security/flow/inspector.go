package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/rules/security/backtrack"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// inspector tests what happens in a function against the model's sinks and settings.
type inspector struct{ *frame }

func (n inspector) site(node *ir.Node, given *value.Arguments) *model.Site {
	site := &model.Site{Node: node, Statement: cmp.Or(n.statement, node), Test: n.test, Function: n.function}
	site.Fact = func(selectors string) model.Fact {
		if given == nil || selectors == "receiver" && given.Static {
			return model.Fact{}
		}
		picked := given.Selected(selectors)
		if len(picked) == 0 {
			return model.Fact{}
		}
		v := picked[0]
		if n.reports || given.Any((*value.Value).HoldsInput) {
			v = n.names.forceNamed(v)
		}
		fact := model.Fact{
			Present: true, Constant: v.IsConstant(), Collection: v.Parts != nil && v.Text == model.Hole,
			Input: v.CarriesInput(), Text: v.Text, Name: v.Name,
		}
		whole := v.Whole()
		fact.Fixed = len(whole.Flows) == 0 && whole.Unknown&model.XSS == 0
		if rest := v.Contents().Rest; len(v.Flows) > 0 {
			fact.Key = v.Flows[0].Key
		} else if rest != nil && len(rest.Flows) > 0 {
			fact.Key = rest.Flows[0].Key
		}
		return fact
	}
	return site
}

// applies reports whether a row's condition holds.
func (n inspector) applies(row *model.Row, node *ir.Node, given *value.Arguments) bool {
	if !row.When.IsSet() {
		return true
	}
	switch {
	case row.Effect == model.Setting && !n.reportsSetting(row):
		return false
	case row.Effect == model.Sink && given != nil && row.NeedsText():
		// An argument that stands for whatever a caller passes may have any text.
		isAny := func(v *value.Value) bool { return v.Text == model.Hole && v.Slot == 0 && isBareAny(v) }
		if slices.ContainsFunc(given.Selected(row.Arguments), isAny) {
			return true
		}
	}
	return row.When.Holds(n.site(node, given))
}

func isBareAny(v *value.Value) bool {
	return len(v.Flows) == 1 && v.Flows[0].Label == model.Any && !strings.Contains(v.Flows[0].Key, ".")
}

// reportsSetting reports whether a setting is this function's doing. A switch that a caller passes is the caller's,
// but a weak algorithm shows only where it is used.
func (n inspector) reportsSetting(row *model.Row) bool {
	return n.reports || row.Kinds&(model.WeakCipher|model.WeakHash) != 0
}

// event tests something that has a path of its own in the model, and returns the rows that applied.
func (n inspector) event(path string, node *ir.Node, given *value.Arguments) (rows []*model.Row) {
	for _, row := range n.rowsFor(path) {
		if n.applies(row, node, given) {
			rows = append(rows, row)
		}
	}
	n.inspect(node, rows, given)
	return rows
}

// stored tests an assignment, a keyword argument or an entry of a literal. It returns what the place then holds.
func (n inspector) stored(node *ir.Node, place string, key, v *value.Value) *value.Value {
	if len(n.rowsFor(place+"=")) == 0 {
		return v
	}
	given := &value.Arguments{Positional: []*value.Value{v}, Keywords: []value.Field{{Key: "key", Value: key}}}
	if holder := node.At(0).At(0); node.At(0).Is(ir.Index) && holder.Is(ir.Index) && key.HasInput() {
		given.Keywords = append(given.Keywords, value.Field{Key: "outer", Value: n.eval(holder.At(1))})
	}
	for _, row := range n.event(place+"=", node, given) {
		if row.Effect == model.Part {
			v = v.Marked(row.Kinds)
		}
	}
	return v
}

// compared tests for equality. In the event, a constant comes second.
func (n inspector) compared(node *ir.Node, one, other *value.Value) *value.Value {
	sides := []*value.Value{one, other}
	if one.IsConstant() {
		slices.Reverse(sides)
	}
	if n.reports && !sides[1].IsConstant() || sides[1].IsConstant() && sides[0].HasInput() {
		n.event(model.Compared, node, &value.Arguments{Positional: sides})
	}
	return value.Equal(one, other)
}

// compiled makes a text a regular expression.
func (n inspector) compiled(node *ir.Node, pattern *value.Value, isDelimited bool) *value.Value {
	if pattern.Name == model.Pattern {
		return pattern
	}
	if text := pattern.Text; isDelimited && pattern.Constant == value.AText && len(text) > 2 {
		closing := cmp.Or(map[byte]byte{'(': ')', '{': '}', '[': ']'}[text[0]], text[0])
		pattern = value.Text(text[1:max(1, strings.LastIndexByte(text, closing))])
	}
	if n.reports {
		n.event(model.Compiled, node, &value.Arguments{Positional: []*value.Value{pattern}})
		// Without input, only a repeated group could have been reported.
		if model.ContainsAny(pattern.Text, ")+", ")*", "){") {
			n.noteIfUnjudged(pattern)
		}
	}
	return pattern.Named(model.Pattern)
}

const largePattern program.Limit = "regular expressions that are too large were not checked for backtracking"

// noteIfUnjudged is silent in a language whose engine does not backtrack, since that has no row for patterns.
func (n inspector) noteIfUnjudged(pattern *value.Value) {
	if pattern.IsConstant() && !n.isTest && len(n.rowsFor(model.Compiled)) > 0 &&
		backtrack.Analyse(pattern.Text, false) == backtrack.Unjudged {
		n.program.Cutoffs.Add(largePattern, n.function.Module.Path)
	}
}

// matchedAgainst tests the text that a pattern is matched against.
func (n inspector) matchedAgainst(node *ir.Node, pattern, text *value.Value, isAnchored bool) {
	given := &value.Arguments{Positional: []*value.Value{pattern, text}}
	if isAnchored {
		given.Keywords = []value.Field{{Key: "anchored", Value: value.Harmless}}
	}
	if len(text.Without(model.Deferred).Flows) > 0 {
		n.event(model.Matched, node, given)
	}
	if text.HasInput() && !text.Has(model.Any) {
		n.noteIfUnjudged(pattern)
	}
}

// filled tests the making of a record from a collection. The class is nil if a library has made it, as Mongoose does.
func (n inspector) filled(c *call, class *ir.Class) {
	if len(c.Positional) > 0 && (class == nil || model.IsRecordClass(class)) {
		n.event(model.Filled, c.node, &c.Arguments)
	}
}

// wrapped tests a call that is not known to be a sink, for text that is plainly meant for one.
func (n inspector) wrapped(c *call) {
	if built := c.Selected("built"); len(built) > 0 && c.row(model.Sink) == nil {
		n.event(model.Unread, c.node, &c.Arguments)
	}
}

// inspect reports what some rows find in the arguments of a call.
func (n inspector) inspect(node *ir.Node, rows []*model.Row, given *value.Arguments) {
	for _, row := range rows {
		if row.Effect != model.Sink && (row.Effect != model.Setting || !n.reportsSetting(row)) {
			continue
		}
		sink := Sink{Row: row, Function: n.function, Node: node}
		sink.IsDoubted = row.Doubt.IsSet() && row.Doubt.Holds(n.site(node, given)) ||
			row.Kinds == model.SSRF && model.GuardsRequests(n.function)
		if row.Effect == model.Setting {
			n.reportSetting(sink, given)
			continue
		}
		for _, argument := range given.Selected(row.Arguments) {
			at := sink
			argument = n.names.forceNamed(argument)
			at.Text, at.IsCollection = argument.Text, argument.Parts != nil
			n.arrive(&at, argument.Whole(), n.reports)
		}
	}
}

func (n inspector) reportSetting(sink Sink, given *value.Arguments) {
	places := []*ir.Node{sink.Node}
	if sink.Row.Places != nil {
		if slices.ContainsFunc(n.summary.Findings, func(f Finding) bool {
			return f.Sink.Node == sink.Node && f.Certainty >= Likely
		}) {
			return // the site itself is reported
		}
		places = sink.Row.Places(n.site(sink.Node, given))
	}
	for _, place := range places {
		at := sink
		if at.Node = place; place != sink.Node {
			at.IsDoubted = sink.Row.Doubt.Holds(n.site(place, given))
		}
		n.summary.addFinding(Finding{Sink: &at, Certainty: Likely.lessIf(at.IsDoubted)})
	}
}

// arrive tests all that comes to a sink. A part of unknown origin is a finding only where that is asked for.
func (n inspector) arrive(sink *Sink, origin value.Origin, reportsUnknown bool) {
	kind := sink.kind()
	whole := n.names.settled(origin, kind)
	for _, flow := range whole.Flows {
		n.reach(Reach{flow, sink})
	}
	if reportsUnknown && whole.Unknown&kind != 0 {
		if certainty := suspicionOf(sink, false); certainty != 0 {
			n.summary.addFinding(Finding{Sink: sink, Certainty: certainty})
		}
	}
}

// reach records that a flow arrives at a sink, unless it is harmless there.
func (n inspector) reach(reach Reach) {
	flow := &reach.Flow
	flow.Harmless |= value.Proved(flow.Key, n.state.Checked)
	switch {
	case !flow.Attacks(reach.Sink.kind()), flow.Label == model.Listing && reach.Sink.Row.Kinds != model.XSS:
	case flow.Slot != 0:
		n.summary.addReach(reach)
	case flow.Label.IsInput():
		n.summary.addFinding(Finding{reach.Sink, certaintyOf(reach), flow.Label, flow.Source, flow.Last})
	case n.reports:
		if found := fromCaller(reach); found.Certainty != 0 {
			n.summary.addFinding(found)
		}
	}
}
