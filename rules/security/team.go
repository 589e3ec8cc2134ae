package security

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/vetdiff/vetdiff/review/nearest"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// newAnalyser adds the team's own sources, sinks and sanitisers to the model.
func newAnalyser(team TaintSettings) (*analyser, error) {
	a := &analyser{model: &model.Model{}, languages: append(syntax.Families(), syntax.Notebook, syntax.HTML,
		syntax.ERB)}
	var problems []error
	add := func(row model.Row, name string, suffixes ...string) {
		// Paths are dotted in every language.
		name = strings.NewReplacer("::", ".", "->", ".", `\`, ".").Replace(strings.TrimSuffix(name, "()"))
		if strings.Trim(name, "*.") == "" || strings.ContainsAny(name, "{} \t\n=") || strings.Count(name, "*") > 2 {
			problems = append(problems, fmt.Errorf(
				"taint: %q is not a dotted name, such as shop.db.run_raw or *.run_raw", name))
		}
		for _, suffix := range suffixes {
			row.Patterns = append(row.Patterns, name+suffix)
		}
		row.Declared = true
		a.model.Extra = append(a.model.Extra, row)
	}
	kindOf := func(names ...string) (kinds model.Kinds) {
		for _, name := range names {
			kind, err := flowNamed(name)
			kinds, problems = kinds|kind, append(problems, err)
		}
		return kinds
	}
	for _, name := range team.Sources {
		add(model.Row{Effect: model.Source, Label: model.Request}, name, "", "()")
	}
	for _, sink := range team.Sinks {
		add(model.Row{Effect: model.Sink, Kinds: kindOf(sink.Rule),
			Arguments: cmp.Or(strings.Join(sink.Arguments, " "), "0+")}, sink.Call, "")
	}
	for _, sanitiser := range team.Sanitisers {
		add(model.Row{Effect: model.Sanitiser, Kinds: cmp.Or(kindOf(sanitiser.Rules...), model.Flows)}, sanitiser.Call,
			"")
	}
	return a, errors.Join(problems...)
}

func flowNamed(name string) (model.Kinds, error) {
	var names []string
	for _, flow := range flows() {
		if flow.name == strings.TrimPrefix(name, "security/") {
			return flow.kind, nil
		}
		names = append(names, flow.name)
	}
	return 0, fmt.Errorf("taint: %q is no rule for flows; did you mean %q? (valid: %s)", name,
		nearest.Among(name, names), strings.Join(names, ", "))
}
