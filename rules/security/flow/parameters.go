package flow

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// binder gives a function's parameters their values.
type binder struct{ *frame }

// bind returns the value of each parameter.
func (b binder) bind(given *shape) []*value.Value {
	if given.self != nil {
		b.state.Set(selfSlot, given.self)
	}
	for _, binding := range given.captured {
		if own := b.visible(binding.Variable); own != nil {
			b.set(own, binding.Value.Softened())
		}
	}
	if given.reports {
		b.decorate(b.function.Decorators)
	}
	values := make([]*value.Value, len(b.function.Parameters))
	for position, parameter := range b.function.Parameters {
		if given.arguments == nil {
			values[position] = b.supplied(parameter)
		} else {
			values[position] = b.argument(parameter, given.arguments)
		}
		if b.matches != nil {
			if given.arguments == nil && parameter.Default != nil {
				values[position] = withFlows(values[position], b.eval(parameter.Default).Whole())
			}
			values[position] = marker(b).written(parameter.Span, values[position])
		}
		b.set(parameter.Variable, values[position])
	}
	return values
}

// decorate tests decorators against the model. One without brackets counts as a call.
func (b binder) decorate(decorators []*ir.Node) {
	for _, decorator := range decorators {
		if !decorator.Is(ir.Call, ir.Text) {
			span := decorator.Span
			if span.Start > 0 && b.function.Module.Source[span.Start-1] == '@' {
				span.Start--
			}
			decorator = &ir.Node{Op: ir.Call, Span: span, Operands: []*ir.Node{decorator}}
		}
		b.statement = decorator
		b.eval(decorator)
	}
}

// supplied returns what a parameter holds when the caller is not known.
func (b binder) supplied(parameter *ir.Parameter) *value.Value {
	types, site := b.typer(), &model.Site{Function: b.function, Parameter: parameter}
	start := value.Step{Span: parameter.Span, Parameter: parameter}
	for _, row := range b.table.ParameterRows(b.function, parameter) {
		if row.When.IsSet() && !row.When.Holds(site) {
			continue
		}
		if row.Effect == model.Part {
			return value.Harmless
		}
		if row.Effect == model.Sanitiser {
			if parameter.Name != "" && isRequest(b.stranger(parameter)) {
				break
			}
			return types.typed(value.Unknown.Named("~"+parameter.Name), parameter.Type)
		}
		b.summary.TakesInput = true
		if row.Effect == model.Rename {
			return value.Unknown.Named(row.Name)
		}
		input := b.input(row, b.function.Module.Text(parameter.Span), start, row.Doubt.Holds(site))
		if model.IsConstrained(parameter.Decorators, parameter.Type, parameter.Default) {
			input = input.Marked(model.Examined)
		}
		return types.typed(input, parameter.Type)
	}
	v := b.stranger(parameter)
	b.summary.TakesInput = b.summary.TakesInput || v.CarriesInput()
	isData := !strings.HasPrefix(v.Name, "@") && v.Unknown != 0 && !model.IsPlumbing(parameter.Type)
	b.summary.TakesOthers = b.summary.TakesOthers || isData
	if b.function.Name != "" && !v.CarriesInput() && v.Unknown != 0 && model.MayBeText(parameter) {
		start.Function = b.function
		flow := value.Flow{Key: parameter.Name, Label: model.Caller, Harmless: model.Structure, Source: &start,
			Last: &start}
		v = v.Copy()
		v.Origin = value.Origin{Flows: []value.Flow{flow}}
	}
	return v
}

// stranger returns a parameter's value going by its name and its type alone.
func (b binder) stranger(parameter *ir.Parameter) *value.Value {
	node := &ir.Node{Op: ir.Load, Span: parameter.Span, Variable: parameter.Variable}
	return b.typer().typed(b.selector().classify(value.Unknown.Named("~"+parameter.Name), node),
		parameter.Type)
}

// argument returns what a call passes for a parameter.
func (b binder) argument(parameter *ir.Parameter, given *value.Arguments) *value.Value {
	v := given.Keyword(parameter.Name)
	switch position := parameter.Position; {
	case parameter.Keywords:
		others := slices.DeleteFunc(slices.Clone(given.Keywords), func(keyword value.Field) bool {
			return slices.ContainsFunc(b.function.Parameters, func(p *ir.Parameter) bool {
				return p.Name == keyword.Key
			})
		})
		return value.Harmless.Holding(value.NewParts(nil, others, given.Keyword("*")))
	case parameter.Rest:
		return value.List(given.Positional[min(position, len(given.Positional)):]...)
	case v == nil && position < len(given.Positional):
		v = given.Positional[position]
	case v == nil && parameter.Default != nil:
		v = b.eval(parameter.Default)
	case v == nil:
		return value.Null.Softened()
	}
	if v.Unknown != 0 && len(v.Flows) == 0 && v.Name == "" && v.Entity == nil && v.Parts == nil {
		// Nothing is known of the argument, so the parameter's own name may say more, as `request` does.
		if named := b.stranger(parameter); named.Name != "" && named.Name[0] == '@' {
			return named
		}
		v = v.Named("~" + parameter.Name)
	}
	if parameter.Hinted && v.HasInput() {
		return v
	}
	return b.typer().typed(v, parameter.Type)
}
