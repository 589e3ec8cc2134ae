package security

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/vetdiff/vetdiff/review/nearest"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// newAnalyser adds the team's own sources, sinks and sanitisers to the catalog.
func newAnalyser(team TaintSettings) (*analyser, error) {
	a := &analyser{languages: syntax.Families()}
	var problems []error
	add := func(row catalog.Row, name string, suffixes ...string) {
		// Paths are dotted in every language.
		name = strings.NewReplacer("::", ".", "->", ".", `\`, ".").Replace(strings.TrimSuffix(name, "()"))
		last := name[strings.LastIndexAny(name, ".*")+1:]
		if strings.Trim(name, "*.") == "" || strings.ContainsAny(name, "{} \t\n=") || strings.Count(name, "*") > 2 {
			problems = append(problems, fmt.Errorf("taint: %q is not a dotted name, such as shop.db.run_raw or *.run_raw", name))
		}
		for _, suffix := range suffixes {
			row.Patterns += " " + name + suffix
		}
		row.Declared = true
		a.tables.Team, a.teamWords = append(a.tables.Team, row), append(a.teamWords, []byte(last))
	}
	kindOf := func(names ...string) (kinds catalog.Kinds) {
		for _, name := range names {
			kind, err := flowNamed(name)
			kinds, problems = kinds|kind, append(problems, err)
		}
		return kinds
	}
	for _, name := range team.Sources {
		add(catalog.Row{Effect: catalog.Source}, name, "", "()")
	}
	for _, sink := range team.Sinks {
		add(catalog.Row{Effect: catalog.Sink, Kinds: kindOf(sink.Rule), Arguments: cmp.Or(strings.Join(sink.Arguments, " "), "0+")}, sink.Call, "")
	}
	for _, sanitiser := range team.Sanitisers {
		add(catalog.Row{Effect: catalog.Sanitiser, Kinds: cmp.Or(kindOf(sanitiser.Rules...), catalog.Flows)}, sanitiser.Call, "")
	}
	return a, errors.Join(problems...)
}

func flowNamed(name string) (catalog.Kinds, error) {
	var names []string
	for _, flow := range flows() {
		if flow.name == strings.TrimPrefix(name, "security/") {
			return flow.kind, nil
		}
		names = append(names, flow.name)
	}
	return 0, fmt.Errorf("taint: %q is no rule for flows; did you mean %q? (valid: %s)", name, nearest.Among(name, names), strings.Join(names, ", "))
}
