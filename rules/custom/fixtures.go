package custom

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/textfile"
	"github.com/vetdiff/vetdiff/rules/custom/semgrep"
)

// Outcome is how one rule did on its fixtures.
type Outcome struct {
	ID string
	// Marks counts the rule's `ruleid:` and `ok:` comments. With none, the rule is untested.
	Marks int
	// Problems each start with a file and a line.
	Problems []string
}

// TestRules runs the rules in a folder on their fixtures: the files beside each rule file that share its stem.
func TestRules(ctx context.Context, dir string) (outcomes []Outcome, err error) {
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
		for _, each := range file.rules {
			outcome := Outcome{ID: each.ID}
			for _, fixture := range fixtures {
				if err := outcome.run(ctx, each, fixture); err != nil {
					return nil, fmt.Errorf("%s: rule %q: %w", fixture.Path, each.ID, err)
				}
			}
			outcomes = append(outcomes, outcome)
		}
		outcomes = append(outcomes, strayMarks(file, fixtures)...)
	}
	return outcomes, nil
}

func fixturesOf(ruleFile string) (fixtures []*rule.File, err error) {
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
		fixtures = append(fixtures, rule.NewFile(filepath.ToSlash(filepath.Join(dir, name)), textfile.Decode(saved)))
	}
	return fixtures, nil
}

// mark is a comment that says what a rule must do on a line.
type mark struct {
	word, id string
	line     int
}

// marksOf reads the comments. One that stands alone speaks of the next line of code, and any other of its own.
func marksOf(fixture *rule.File) (marks []mark) {
	waiting := 0
	for index, line := range strings.Split(string(fixture.Text), "\n") {
		isAlone := false
		for _, word := range []string{"ruleid", "ok", "todoruleid", "todook"} {
			before, after, found := strings.Cut(line, word+":")
			code := strings.TrimRight(before, " \t")
			if !found || !slices.ContainsFunc([]string{"#", "//", "/*", "<!--"}, func(opening string) bool { return strings.HasSuffix(code, opening) }) {
				continue
			}
			isAlone = strings.Trim(code, " \t#/*<!-{") == ""
			for id := range strings.SplitSeq(after, ",") {
				if words := strings.Fields(id); len(words) > 0 {
					marks = append(marks, mark{word: word, id: words[0]})
				}
			}
		}
		for ; !isAlone && waiting < len(marks); waiting++ {
			marks[waiting].line = index + 1
		}
	}
	return marks
}

func (o *Outcome) run(ctx context.Context, each *semgrep.Rule, fixture *rule.File) error {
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
	slices.Sort(lines)
	surplus := slices.Compact(slices.Clone(lines))
	for _, m := range marksOf(fixture) {
		if m.id != each.ID {
			continue
		}
		if o.Marks++; m.word == "ruleid" && !slices.Contains(lines, m.line) {
			o.Problems = append(o.Problems, fmt.Sprintf("%s:%d: the rule should match here, and does not", fixture.Path, m.line))
		}
		if m.word != "ok" {
			surplus = slices.DeleteFunc(surplus, func(line int) bool { return line == m.line })
		}
	}
	for _, line := range surplus {
		o.Problems = append(o.Problems, fmt.Sprintf("%s:%d: the rule matches here, and should not", fixture.Path, line))
	}
	return nil
}

// strayMarks fails the comments that name no rule of the file, which would otherwise test nothing.
func strayMarks(file source, fixtures []*rule.File) (outcomes []Outcome) {
	for _, fixture := range fixtures {
		for _, m := range marksOf(fixture) {
			if !slices.ContainsFunc(file.rules, func(each *semgrep.Rule) bool { return each.ID == m.id }) {
				outcomes = append(outcomes, Outcome{ID: m.id, Marks: 1, Problems: []string{fmt.Sprintf("%s:%d: %s has no such rule", fixture.Path, m.line, file.name)}})
			}
		}
	}
	return outcomes
}
