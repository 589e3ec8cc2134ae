// Package marks checks a team rule or a plugin against the `ruleid:` and `ok:` comments of its fixtures.
package marks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// Outcome is how one rule did on its fixtures.
type Outcome struct {
	ID string
	// Marks counts the rule's `ruleid:` and `ok:` comments. With none, the rule is untested.
	Marks int
	// Problems each start with a file and a line.
	Problems []string
}

// mark is a comment that says what a rule must do on a line.
type mark struct {
	word, id string
	line     int
}

// marksOf reads the comments. One that stands alone speaks of the next line of code, and any other of its own.
func marksOf(fixture *source.File) (marks []mark) {
	waiting := 0
	for index, line := range strings.Split(string(fixture.Text), "\n") {
		isAlone := false
		for _, word := range []string{"ruleid", "ok", "todoruleid", "todook", "proruleid", "deepruleid"} {
			before, after, found := strings.Cut(line, word+":")
			code := strings.TrimRight(before, " \t")
			if !found || !slices.ContainsFunc([]string{"#", "//", "/*", "<!--", "--", "*", "{{!"},
				func(opening string) bool { return strings.HasSuffix(code, opening) }) {
				continue
			}
			isAlone = strings.Trim(code, " \t#/*<!-{%@") == ""
			// Semgrep's fixtures may add that its paid engines, which follow flows further, judge otherwise.
			if also, rest, _ := strings.Cut(strings.TrimSpace(after), ":"); strings.HasPrefix(also, "deep") &&
				rest != "" || also == "prook" || also == "proruleid" {
				word, after = "todo"+word, rest
			}
			for id := range strings.SplitSeq(after, ",") {
				id, _, _ = strings.Cut(id, "-->")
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

// Compare adds a fixture, and the lines on which the rule matched, to the outcome.
func (o *Outcome) Compare(fixture *source.File, lines []int) {
	slices.Sort(lines)
	surplus := slices.Compact(slices.Clone(lines))
	for _, m := range marksOf(fixture) {
		if m.id != o.ID {
			continue
		}
		if o.Marks++; m.word == "ruleid" && !slices.Contains(lines, m.line) {
			o.Problems = append(o.Problems, fmt.Sprintf("%s:%d: the rule should match here, and does not", fixture.Path,
				m.line))
		}
		if m.word != "ok" {
			surplus = slices.DeleteFunc(surplus, func(line int) bool { return line == m.line })
		}
	}
	for _, line := range surplus {
		o.Problems = append(o.Problems, fmt.Sprintf("%s:%d: the rule matches here, and should not", fixture.Path, line))
	}
}

// Stray fails the comments that name none of the owner's rules, which would otherwise test nothing.
func Stray(owner string, ids []string, fixtures []*source.File) (outcomes []Outcome) {
	for _, fixture := range fixtures {
		for _, m := range marksOf(fixture) {
			if !slices.Contains(ids, m.id) {
				outcomes = append(outcomes, Outcome{ID: m.id, Marks: 1,
					Problems: []string{fmt.Sprintf("%s:%d: %s has no such rule", fixture.Path, m.line, owner)}})
			}
		}
	}
	return outcomes
}
