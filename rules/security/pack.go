// Package security is the security pack: flows from request input to a sink, dangerous settings,
// unescaped templates and unsafe workflows.
//
// The rules for code share one analysis. Package affected picks the functions, package flow follows input through
// them, and the tables of package model say what libraries do. Each rule reports the findings of its own kind.
package security

import (
	"context"

	"github.com/vetdiff/vetdiff/review/rule"
)

// Pack returns the pack.
func Pack() rule.Pack {
	return rule.Pack{Name: "security", NeverFixes: true, Sections: []rule.Section{taintSection()}, Open: open}
}

func open(_ context.Context, setup rule.Setup) (rule.Set, error) {
	analyser, err := newAnalyser(rule.SettingsOf[TaintSettings](setup.Settings))
	if err != nil {
		return rule.Set{}, err
	}
	var rules []*rule.Rule
	for _, each := range weaknesses() {
		rules = append(rules, analyser.ruleFor(each))
	}
	return rule.Set{Rules: append(rules, analyser.missingGuard(), unescapedTemplate(), bidiControl(),
			workflowInjection(), untrustedCheckout())},
		nil
}

// allowedBy adds the comments that dismiss any security rule to other linters' names for one.
func allowedBy(names ...string) []string { return append(names, "nosec", "nosemgrep", "gosec") }
