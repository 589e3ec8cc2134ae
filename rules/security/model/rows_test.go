package model_test

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/security/affected"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// nameOf is the same for the copies of a row that several languages share.
func nameOf(row *model.Row) string {
	return fmt.Sprintf("effect %d, kinds %#x, arguments %q: %s", row.Effect, uint64(row.Kinds), row.Arguments,
		row.Patterns)
}

// A sink or a setting must give a finding in one of the pack's fixtures. Any other row must apply to something there.
func TestEveryRowHasAFixture(t *testing.T) {
	var used sync.Map
	reports := func(row *model.Row) bool { return row.Effect == model.Sink || row.Effect == model.Setting }
	watched, rows := model.Watched(func(row *model.Row) {
		if !reports(row) {
			used.Store(nameOf(row), true)
		}
	})
	probe := &rule.Rule{ID: "probe/rows", Severity: report.Note, CheckChange: func(pass *rule.ChangePass) error {
		for _, found := range affected.Analyse(pass.Context, pass, watched).Head {
			used.Store(nameOf(found.Sink.Row), true)
		}
		return nil
	}}
	archives, _ := filepath.Glob("../testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files := madeup.Files{}
		for _, file := range archive.Files {
			files[file.Name] = string(file.Data)
		}
		ruletest.Scan(t, rule.Pack{Name: "probe", Open: rule.Fixed(probe)}, files)
	}
	for _, row := range rows {
		if _, isUsed := used.LoadOrStore(nameOf(row), true); !isUsed {
			t.Errorf("no fixture for the row with %s", nameOf(row))
		}
	}
}
