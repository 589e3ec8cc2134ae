package main

import (
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vetdiff/vetdiff/review/report"
)

//go:embed defects.txtar
var defectCases []byte

// labelledChange is a change with one planted defect, or with none.
type labelledChange struct {
	name       string
	base, head map[string]string
	defect     []report.Place
}

// labelledChanges returns each case of defects.txtar, followed by its clean twin.
func labelledChanges() (changes []labelledChange) {
	for _, file := range txtar.Parse(defectCases).Files {
		name, path, _ := strings.Cut(file.Name, "/")
		if len(changes) == 0 || changes[len(changes)-2].name != name {
			for _, suffix := range []string{"", ", clean twin"} {
				changes = append(changes, labelledChange{name: name + suffix, base: map[string]string{},
					head: map[string]string{}})
			}
		}
		changes[len(changes)-2].add(path, string(file.Data), '!')
		changes[len(changes)-1].add(path, string(file.Data), '=')
	}
	return changes
}

func (c *labelledChange) add(path, marked string, ownMark byte) {
	for line := range strings.Lines(marked) {
		mark, code := line[0], line[1:]
		if mark == '\n' {
			mark, code = ' ', line
		}
		if mark == ' ' || mark == '-' {
			c.base[path] += code
		}
		if mark == ' ' || mark == '+' || mark == ownMark {
			c.head[path] += code
		}
		if mark == ownMark && mark == '!' {
			c.defect = append(c.defect, report.Place{Path: path, Line: strings.Count(c.head[path], "\n")})
		}
	}
}

func (c *labelledChange) isDefect(claim report.Issue) bool {
	return slices.ContainsFunc(c.defect, func(at report.Place) bool {
		return at.Path == claim.Path && claim.Line <= at.Line && at.Line <= claim.EndLine
	})
}

func (c *labelledChange) build(p project) (err error) {
	for _, files := range []map[string]string{c.base, c.head} {
		for path, content := range files {
			err = errors.Join(err, p.write(path, content))
		}
		err = errors.Join(err, p.commit("Work in progress"))
	}
	return err
}
