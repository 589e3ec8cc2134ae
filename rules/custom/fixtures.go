package custom

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/marks"
	"github.com/vetdiff/vetdiff/review/source/textfile"
	"github.com/vetdiff/vetdiff/rules/custom/semgrep"
)

// TestRules runs the rules in a folder on their fixtures: the files beside each rule file that share its stem.
func TestRules(ctx context.Context, dir string) (outcomes []marks.Outcome, err error) {
	sources, err := sourcesOnDisk(dir)
	if err == nil {
		err = compile(ctx, sources)
	}
	if err != nil {
		return nil, err
	}
	for _, file := range sources {
		fixtures, err := fixturesOf(file.name)
		if err != nil {
			return nil, err
		}
		var ids []string
		for _, each := range file.rules {
			outcome := marks.Outcome{ID: each.ID}
			for _, fixture := range fixtures {
				if err := runFixture(ctx, &outcome, each, fixture); err != nil {
					return nil, fmt.Errorf("%s: rule %q: %w", fixture.Path, each.ID, err)
				}
			}
			outcomes, ids = append(outcomes, outcome), append(ids, each.ID)
		}
		outcomes = append(outcomes, marks.Stray(file.name, ids, fixtures)...)
	}
	return outcomes, nil
}

func fixturesOf(ruleFile string) (fixtures []*source.File, err error) {
	dir, stem := filepath.Dir(ruleFile), strings.TrimSuffix(filepath.Base(ruleFile), filepath.Ext(ruleFile))
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || isRuleFile(name) || strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), ".test") != stem {
			continue
		}
		saved, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		fixtures = append(fixtures, source.NewFile(filepath.ToSlash(filepath.Join(dir, name)), textfile.Decode(saved)))
	}
	return fixtures, nil
}

func runFixture(ctx context.Context, outcome *marks.Outcome, each *semgrep.Rule, fixture *source.File) error {
	var lines []int
	if each.Covers(fixture.Language) {
		findings, err := each.Find(ctx, fixture)
		if err != nil {
			return err
		}
		for _, finding := range findings {
			lines = append(lines, fixture.LineOf(finding.Start))
		}
	}
	outcome.Compare(fixture, lines)
	return nil
}
