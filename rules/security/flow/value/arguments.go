package value

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Arguments is what a call, or an assignment seen as one, is given.
type Arguments struct {
	// Receiver is nil for a call of a plain function. Static says that it only names a module or a class.
	Receiver   *Value
	Static     bool
	Positional []*Value
	Keywords   []Field
	// Spread is a collection that was spread into the arguments, if its parts are not known.
	Spread *Value
}

// At returns a positional argument. One that is missing is harmless.
func (a *Arguments) At(position int) *Value {
	if position >= len(a.Positional) {
		return Harmless
	}
	return a.Positional[position]
}

// All yields the positional and the keyword arguments.
func (a *Arguments) All(yield func(*Value) bool) {
	(&Parts{Items: a.Positional, Fields: a.Keywords}).All(yield)
}

// Any reports whether a test holds for one of All.
func (a *Arguments) Any(test func(*Value) bool) bool {
	for argument := range a.All {
		if test(argument) {
			return true
		}
	}
	return false
}

// Origin returns that of All together.
func (a *Arguments) Origin() (all Origin) {
	for argument := range a.All {
		all = all.Plus(argument.Whole())
	}
	return all
}

// Keyword returns a keyword argument, or nil.
func (a *Arguments) Keyword(name string) *Value { return (&Parts{Fields: a.Keywords}).field(name) }

// Selected returns the arguments that a row's selectors pick. model.Row explains them.
func (a *Arguments) Selected(selectors string) (picked []*Value) {
	for selector := range strings.FieldsSeq(selectors) {
		picked = append(picked, a.selected(selector)...)
	}
	return picked
}

func (a *Arguments) selected(selector string) []*Value {
	switch selector {
	case "receiver":
		return some(a.Receiver)
	case "spread":
		return some(a.Spread)
	case "argv":
		return a.executed()
	case "operands":
		return a.operands()
	case "first":
		if tuple := a.At(0).Contents(); tuple.Tuple {
			return some(a.At(0).Field("0"))
		}
		return a.Positional[:min(1, len(a.Positional))]
	case "built":
		isBuilt := func(v *Value) bool { return len(v.Text) > 1 && strings.Contains(v.Text, model.Hole) }
		if at := slices.IndexFunc(a.Positional, isBuilt); at >= 0 {
			return a.Positional[at : at+1]
		}
		return nil
	}
	if selector[0] > '9' {
		return some(a.option(selector))
	}
	switch first, err := strconv.Atoi(strings.TrimSuffix(selector, "+")); {
	case err != nil || first < 0 || first >= len(a.Positional):
		return nil
	case strings.HasSuffix(selector, "+"):
		return a.Positional[first:]
	default:
		return a.Positional[first : first+1]
	}
}

func some(v *Value) []*Value {
	if v == nil {
		return nil
	}
	return []*Value{v}
}

// option finds a keyword argument, or an entry of an object of options.
func (a *Arguments) option(name string) *Value {
	found := a.Keyword(name)
	for argument := range a.All {
		if found == nil && argument.Entity == nil {
			found = argument.Field(name)
		}
	}
	return found
}

// commandLine returns the words of a command line, however they are spread over lists and arguments.
func (a *Arguments) commandLine() (words []*Value) {
	for i, argument := range slices.Concat(a.Positional, some(a.Keyword("args"))) {
		switch name := strings.ToLower(argument.Name); {
		case i == 0 && (strings.Contains(name, "context") || strings.HasSuffix(name, "ctx")):
		case argument.Parts == nil:
			words = append(words, argument)
		default:
			words = append(words, argument.Parts.InOrder()...)
		}
	}
	return words
}

// executed returns the program of a command line, or all that follows a shell.
func (a *Arguments) executed() []*Value {
	words := a.commandLine()
	for i, word := range words {
		if model.IsShell(word.Text) {
			return words[i+1:]
		}
	}
	if len(words) == 0 {
		return nil
	}
	// Without a shell, a program of unknown origin is nothing unusual.
	program := words[0].Copy()
	program.Origin = Origin{Flows: program.Without(model.Caller).Without(model.Deferred).Flows}
	return []*Value{program}
}

// operands returns the words that a program with dangerous options would take for options if they began with a dash.
func (a *Arguments) operands() (operands []*Value) {
	words := a.commandLine()
	if len(words) < 2 || !model.RunsOptions(words[0].Text, words[1].Text) {
		return nil
	}
	for i, word := range words[1:] {
		if word.Text == "--" || word.Text == "--end-of-options" {
			break
		}
		isOptionValue := len(words[i].Text) == 2 && words[i].Text[0] == '-'
		if strings.HasPrefix(word.Text, model.Hole) && !isOptionValue {
			operands = append(operands, word)
		}
	}
	return operands
}
