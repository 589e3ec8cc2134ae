package security

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/affected"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// analyser runs the one analysis that the rules for code share.
type analyser struct {
	model     *model.Model
	languages []syntax.Language
}

type analysisKey struct {
	analyser *analyser
	base     source.Tree
}

// analysis returns the result for a change. The first rule to ask does the work.
func (a *analyser) analysis(pass *rule.ChangePass) affected.Result {
	return source.Remember(pass.Head.Memo(), analysisKey{a, pass.Base}, func() affected.Result {
		result := affected.Analyse(pass.Context, pass, a.model)
		if scripts := ofScripts(pass); scripts != nil {
			more := affected.Analyse(pass.Context, scripts, a.model)
			result.Head, result.Old = append(result.Head, more.Head...), append(result.Old, more.Old...)
		}
		return result
	})
}

func (a *analyser) ruleFor(w weakness) *rule.Rule {
	const neverProven = model.Trust | model.Redirect | model.Argument | model.SlowMatch | model.MassAssignment |
		model.Prototype | model.FixedPassword | model.ClaimedRole
	severity := report.Warning
	if w.kind&model.Flows&^neverProven != 0 {
		severity = report.Error
	}
	return &rule.Rule{
		ID: "security/" + w.name, Severity: severity, CWE: w.cwe, Languages: a.languages,
		AllowedBy: allowedBy(strings.Fields(w.others)...),
		Doc:       rule.Doc{Summary: w.summary, Explanation: w.why + "\n\nRemedy: " + w.help + "."},
		CheckChange: func(pass *rule.ChangePass) error {
			result := a.analysis(pass)
			head, old := withoutUnchanged(pass, ofKind(result.Head, w.kind), ofKind(result.Old, w.kind))
			if len(head) == 0 {
				return nil
			}
			for _, found := range newPlacer(pass, pass.Head, false).describe(w, head) {
				if pass.Applies(found.File) {
					pass.Report(found)
				}
			}
			for _, found := range newPlacer(pass, pass.Base, true).describe(w, old) {
				pass.ReportOld(found)
			}
			return nil
		},
	}
}
