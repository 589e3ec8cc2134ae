package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// operator carries out the operations on text and collections that all languages share, whether they are spelled as
// methods or as functions. The model's rows say which call is which operation, and where its operands stand.
type operator struct {
	*frame
	call *call
}

// apply returns nil if the call is none of them.
func (o operator) apply() *value.Value {
	for _, row := range o.call.rows {
		if row.Effect < model.Resource {
			continue
		}
		operands := o.call.Selected(row.Arguments)
		if o.call.carriesInput() {
			for i, operand := range operands {
				operands[i] = o.names.forceConstant(operand)
			}
		}
		given := &value.Arguments{Positional: operands}
		if result := cmp.Or(o.onText(row, given), o.onPattern(row, given), o.onCollection(row, given)); result != nil {
			return result
		}
	}
	if receiver := o.call.receiver(); receiver.Name == model.Builder && len(o.call.Positional) == 0 {
		return receiver.Named("") // its text
	}
	return nil
}

// update writes the changed first operand back to where it came from.
func (o operator) update(row *model.Row, changed *value.Value) {
	place := o.call.node.Argument(0)
	if strings.HasPrefix(row.Arguments, "receiver") {
		// Appending returns the buffer, so the calls are often chained.
		for place = o.call.node.Receiver(); place.Is(ir.Call) && changed.Name == model.Builder; {
			place = place.Receiver()
		}
	}
	o.writer().store(place, changed)
}

func (o operator) onText(row *model.Row, given *value.Arguments) *value.Value {
	first, second, others := given.At(0), given.At(1), given.Positional[min(1, len(given.Positional)):]
	switch row.Effect {
	case model.Length:
		return value.Length(first)
	case model.Equals:
		return o.inspector().compared(o.call.node, first, second)
	case model.Differs:
		return value.Negated(o.inspector().compared(o.call.node, first, second))
	case model.Contains:
		return value.Contains(first, second)
	case model.Position:
		return value.Position(first, second)
	case model.StartsWith:
		return value.StartsWith(first, second)
	case model.CharAt:
		return value.CharAt(first, second)
	case model.Concat:
		return o.combiner().binary(&ir.Node{Text: "+"}, first, second)
	case model.Format:
		return value.Format(first, others, value.Harmless.Holding(value.NewParts(nil, o.call.Keywords, nil)))
	case model.JoinText:
		return value.JoinText(first, second)
	case model.Rooted:
		// Such a path cannot climb out of a folder that it is joined to. By itself it still names any file.
		return value.MadeOf(first.Origin).Marked(model.Resolved | model.Rootless)
	case model.Write, model.WriteAs:
		if row.Effect == model.WriteAs {
			second = value.Format(second, others[min(1, len(others)):], value.Harmless)
		}
		built := value.Concat(first, second).Named(model.Builder)
		o.update(row, built)
		return built
	case model.Resource:
		if first.Constant == value.AText {
			return o.names.property(o.function.Module, model.PropertiesFiles(o.function.Module), first.Text)
		}
	}
	return nil
}

func (o operator) onPattern(row *model.Row, given *value.Arguments) *value.Value {
	test, node := o.inspector(), o.call.node
	switch row.Effect {
	case model.Compile:
		return test.compiled(node, given.At(0), row.Delimited)
	case model.Match, model.FullMatch:
		if given.At(0).Name == model.MatchResult {
			return given.At(0)
		}
		pattern, isWhole := test.compiled(node, given.At(0), row.Delimited), row.Effect == model.FullMatch
		test.matchedAgainst(node, pattern, given.At(1), isWhole || o.call.method == "match" && o.call.Static)
		return value.Matched(pattern, given.At(1), isWhole).Named(model.MatchResult)
	case model.Replace:
		old := given.At(1)
		if row.Delimited || old.Name == model.Pattern || o.call.method == "sub" {
			old = test.compiled(node, old, row.Delimited)
			test.matchedAgainst(node, old, given.At(0), false)
		}
		replacement := given.At(2)
		if len(replacement.Functions()) > 0 {
			replacement = value.MadeOf(o.library().callBack(o.call, value.Harmless))
		}
		return value.Replace(given.At(0), old, replacement)
	case model.Schema:
		return parsedBy(node.Receiver(), given.At(1))
	}
	return nil
}

// parsedBy returns input that a schema has accepted. The fields that it makes numbers or choices are harmless.
func parsedBy(schema *ir.Node, input *value.Value) *value.Value {
	parsed := value.MadeOf(input.Whole()).Marked(model.Examined | model.Structure)
	for _, name := range model.HarmlessFields(schema) {
		parsed = parsed.WithField(name, value.Harmless)
	}
	return parsed
}

func (o operator) onCollection(row *model.Row, given *value.Arguments) *value.Value {
	holder, others := given.At(0), given.Positional[min(1, len(given.Positional)):]
	if holder.Entity != nil || strings.HasPrefix(holder.Name, "@") && !holder.HasInput() {
		return nil
	}
	var changed *value.Value
	isKnown := holder.Parts != nil && (holder.Unknown == 0 || holder.Name == "" || holder.Name[0] == '~')
	mayBeList := (o.call.method == "append" || o.call.method == "push") &&
		(!holder.HasInput() || o.call.Any((*value.Value).HoldsInput))
	switch last := given.At(max(0, len(given.Positional)-1)); {
	case row.Effect == model.Appended && len(given.Positional) == 0:
		return value.List()
	case row.Effect == model.Appended:
		return holder.WithAll(value.List(others...))
	case row.Effect == model.Keys:
		return value.Harmless.WithRest(value.MadeOf(keysOf(holder)))
	case row.Effect == model.Map:
		return o.mapped(holder, given.At(1))
	case row.Effect == model.Get && len(others) > 0 &&
		(holder.Parts != nil || len(holder.Without(model.Deferred).Flows) > 0):
		return o.get(holder, others)
	case (row.Effect == model.Pop || row.Effect == model.Shift) && holder.Parts != nil:
		return o.take(row, holder, others)
	case row.Effect == model.Add && isKnown && (len(others) == 1 || o.call.method == "push"):
		changed = holder.WithAll(value.List(others...))
	case row.Effect == model.Add && (isKnown || mayBeList):
		changed = holder.WithRest(value.JoinAll(others))
	case !isKnown || len(others) == 0:
		return nil
	case row.Effect == model.Insert:
		changed = holder.WithRest(last)
	case row.Effect == model.Extend:
		changed = holder.WithAll(others[0])
	case row.Effect == model.Put && len(others) > 1 && compoundKey(others[:len(others)-1]).IsConstant():
		changed = holder.WithField(compoundKey(others[:len(others)-1]).Text, last)
	case row.Effect == model.Put:
		changed = holder.WithRest(last)
	default:
		return nil
	}
	o.update(row, changed)
	return value.Harmless
}

// keysOf returns the origin of a map's keys. Those that the code spells out are its own, whatever they hold.
func keysOf(holder *value.Value) value.Origin {
	origin := holder.Origin
	if rest := holder.Contents().Rest; rest != nil {
		origin = origin.Plus(rest.Whole())
	}
	return origin.Selected("<key>")
}

func (o operator) get(holder *value.Value, keys []*value.Value) *value.Value {
	if found := holder.Field(compoundKey(keys).Text); found != nil {
		return found
	}
	found := o.selector().index(holder, keys[0], o.call.node)
	if len(keys) > 1 {
		found = value.Join(found, keys[1])
	}
	return found.Softened()
}

// compoundKey joins the keys of a table of two dimensions, such as a section and an option, into one.
func compoundKey(keys []*value.Value) *value.Value {
	return value.JoinText(value.List(keys...), value.Text("\n"))
}

// take removes an item from a list and returns it.
func (o operator) take(row *model.Row, list *value.Value, positions []*value.Value) *value.Value {
	key := value.Number(0)
	if len(positions) > 0 {
		key = positions[0]
	} else if row.Effect == model.Pop {
		key = value.Number(-1)
	}
	if at, found := list.Parts.Position(key.Text); found && key.Constant == value.ANumber {
		o.update(row, list.WithItems(slices.Delete(slices.Clone(list.Parts.Items), at, at+1)))
		return list.Parts.Items[at]
	}
	if len(list.Parts.Items) > 0 {
		o.update(row, list.WithRest(value.Harmless))
	}
	return o.selector().index(list, key, o.call.node)
}

// mapped returns the list of what a function makes of each element of another.
func (o operator) mapped(list, function *value.Value) *value.Value {
	element := list.Element()
	if closures := function.Functions(); len(closures) > 0 {
		return value.Harmless.WithRest(o.invoker().enter(closures[0],
			&value.Arguments{Positional: []*value.Value{element}}))
	}
	if list.Parts == nil && !list.HasInput() {
		return nil
	}
	names := []string{function.Name + "()"}
	if function.Constant == value.AText {
		names = []string{function.Text + "()",
			"?." + function.Text + "()"} // a function, or a method, that a string names
	}
	for _, name := range names {
		for _, row := range o.rowsFor(name) {
			switch {
			case row.When.IsSet():
			case row.Effect == model.Sanitiser:
				element = value.MadeOf(element.Whole().HarmlessFor(row.Kinds))
			case row.Effect == model.Decoder:
				element = value.MadeOf(element.Whole().Decoded(row.Kinds))
			}
		}
	}
	return value.Harmless.WithRest(element)
}
