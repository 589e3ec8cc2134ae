// Package infra reviews pipelines, Dockerfiles, compose files, Kubernetes, Terraform and a few applications' settings.
//
// It has one principle: report a dangerous value that the change writes, or a protection that it removes, and never
// a setting that is merely absent. Each file is inspected once, and each rule reports the findings of its own check.
package infra

import (
	"context"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// check is one rule of the pack.
type check struct {
	name string
	cwe  int
	// blocks says that the check's worst findings are errors. The others are warnings.
	blocks               bool
	summary, why, remedy string
	example              example
	// others holds other tools' names for the check, whose comments then dismiss it too.
	others string
}

// example is a small file that the check reports.
type example struct{ path, text string }

func (c *check) explanation() string {
	return "In `" + c.example.path + "`:\n\n```\n" + strings.TrimSpace(c.example.text) + "\n```\n\n" +
		c.why + "\n\nRemedy: " + c.remedy + "."
}

func allChecks() []*check {
	return slices.Concat(pipelineChecks, imageChecks, containerChecks, cloudChecks, settingChecks)
}

// Pack returns the pack. The scripts inside its files are handed to the shell rules of the security pack.
func Pack(security rule.Pack) rule.Pack {
	return rule.Pack{Name: "infra", NeverFixes: true, Open: func(context.Context, rule.Setup) (set rule.Set, _ error) {
		inspector := &inspector{shell: newShellRules(security)}
		for _, each := range allChecks() {
			set.Rules = append(set.Rules, each.rule(inspector))
		}
		return set, nil
	}}
}

func (c *check) rule(inspector *inspector) *rule.Rule {
	severity := report.Warning
	if c.blocks {
		severity = report.Error
	}
	return &rule.Rule{
		ID: "infra/" + c.name, Severity: severity, CWE: c.cwe, TopLevel: true, AllowedBy: strings.Fields(c.others),
		Paths: inspector.accepts,
		Doc:   rule.Doc{Summary: c.summary, Explanation: c.explanation()},
		CheckChange: func(pass *rule.ChangePass) error {
			result := inspector.inspect(pass)
			for _, found := range result.head[c] {
				if pass.Applies(found.File) {
					pass.Report(found)
				}
			}
			if len(result.head[c]) > 0 {
				for _, found := range result.old[c] {
					pass.ReportOld(found)
				}
			}
			return nil
		},
	}
}
