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
		own, err := testFile(ctx, file)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, own...)
	}
	return outcomes, nil
}

// testFile returns an outcome for each of a file's rules, in order, and then one for each stray mark.
func testFile(ctx context.Context, file ruleFile) (outcomes []marks.Outcome, err error) {
	fixtures, err := fixturesOf(file.name)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, each := range file.rules {
		outcome := marks.Outcome{ID: each.ID}
		for _, fixture := range fixtures {
			findings, err := each.Find(ctx, fixture)
			if err != nil {
				return nil, fmt.Errorf("%s: rule %q: %w", fixture.Path, each.ID, err)
			}
			var lines []int
			for _, finding := range findings {
				lines = append(lines, fixture.LineOf(finding.Start))
			}
			outcome.Compare(fixture, lines)
		}
		outcomes, ids = append(outcomes, outcome), append(ids, each.ID)
	}
	return append(outcomes, marks.Stray(file.name, ids, fixtures)...), nil
}

func fixturesOf(ruleFile string) (fixtures []*source.File, err error) {
	dir, stem := filepath.Dir(ruleFile), strings.TrimSuffix(filepath.Base(ruleFile), filepath.Ext(ruleFile))
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Name()
		// A fixture may have several extensions, as in NAME.html.erb. NAME.fixed.py holds the result of a fix.
		extensions, isNamed := strings.CutPrefix(name, stem+".")
		if entry.IsDir() || isRuleFile(name) || !isNamed || strings.Contains(extensions, "fixed.") {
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
