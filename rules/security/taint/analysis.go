// Package taint follows request input to the places where it does harm.
//
// It runs a file's code on abstract values (value.go): constants are folded, branches that cannot
// be taken are left out, and a call runs its function on the caller's values. What a function does
// with arguments that hold no input is kept as its summary. Each function of the file is an entry.
//
// Other files are read on demand (demand.go): only when a name from one meets input or a sink.
package taint

import (
	"context"
	"fmt"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// The limits. Beyond all but the last, a call or a name counts as one that cannot be read.
const (
	// MaxCalls is how deep input is followed through calls, and MaxFiles through other files.
	MaxCalls = 8
	MaxFiles = 4
	// Calls without input are followed only to learn constants and types.
	maxPlainCalls, maxPlainFiles = 3, 2
	// longestDefinition is how many names deep a definition is followed.
	longestDefinition = 100
	// stepsPerEntry is how many nodes an entry may evaluate before it stops following calls.
	stepsPerEntry = 100_000
	// MaxSteps is how many nodes the analysis of one file may evaluate before it fails.
	MaxSteps = 20_000_000
)

// Project is what the analysis of a file needs around it.
type Project struct {
	Tree source.Tree
	// Changed reports whether a finding may stand in a file.
	Changed func(path string) bool
	Table   func(syntax.Language) *catalog.Table
	// MaxFiles is how many files deep imports are followed.
	MaxFiles int
}

type analysis struct {
	Project
	ctx  context.Context
	home *unit
	err  error

	units     map[string]*unit
	outer     map[outerKey]*value
	summaries map[summaryKey]*value
	started   map[*ast.Node]bool
	findings  []Finding
	// harmless holds the sinks that a caller in this file reaches with a value that is known.
	harmless map[*ast.Node]bool

	demand
	// At nextLook steps, the budget and the context are looked at again.
	steps, entryEnd, nextLook int
	// defining counts the definitions that are being evaluated, each for the one before.
	defining int
}

// unit is a parsed file.
type unit struct {
	file  *source.File
	code  *syntax.File
	table *catalog.Table
	// family is that of the file's language.
	family syntax.Language
	// rows remembers the rows for each path.
	rows map[string][]*catalog.Row

	variables  map[variable]*variable
	variableAt map[*ast.Node]*variable
}

// Analyse returns the weaknesses in a file, and those in other files that its input reaches.
func Analyse(ctx context.Context, project Project, file *source.File) ([]Finding, error) {
	a := &analysis{
		Project: project, ctx: ctx, units: map[string]*unit{}, outer: map[outerKey]*value{},
		summaries: map[summaryKey]*value{}, started: map[*ast.Node]bool{}, harmless: map[*ast.Node]bool{},
		demand: demand{bits: map[string]nameSet{}},
	}
	if a.home, a.err = a.open(file); a.err == nil {
		a.enter(&entity{unit: a.home, node: a.home.code.Root})
	}
	return a.results(), a.err
}

func (a *analysis) open(file *source.File) (*unit, error) {
	code, err := file.Syntax(a.ctx)
	if err != nil {
		return nil, err
	}
	u := &unit{
		file: file, code: code, table: a.Table(file.Language), family: file.Language.Family(),
		rows:      map[string][]*catalog.Row{},
		variables: map[variable]*variable{}, variableAt: map[*ast.Node]*variable{},
	}
	a.units[file.Path] = u
	return u, nil
}

// load opens another file. One that cannot be parsed is like a library: its own check reports it.
func (a *analysis) load(path string) *unit {
	u, known := a.units[path]
	if known || path == "" {
		return u
	}
	a.units[path] = nil
	if file := a.Tree.File(path); file != nil && file.Language != "" {
		u, _ = a.open(file)
	}
	return u
}

// enter runs a function as a framework or a stranger would call it, then the functions within it.
func (a *analysis) enter(function *entity) {
	if a.started[function.node] {
		return
	}
	a.started[function.node] = true
	found, start := len(a.findings), a.steps
	var f *frame
	for again := true; again; again = a.grant(a.steps - start) {
		a.entryEnd, a.findings = a.steps+stepsPerEntry, a.findings[:found]
		f = a.newFrame(function, nil, nil)
		f.run(function.self, nil)
	}
	for _, inner := range f.inner {
		if !f.ran[inner.node] {
			a.enter(inner)
		}
	}
}

// step counts one evaluation, and reports whether to go on.
func (a *analysis) step() bool {
	if a.steps++; a.steps >= a.nextLook && a.err == nil {
		a.nextLook = a.steps + 4096
		if a.err = a.ctx.Err(); a.steps > MaxSteps {
			a.err = fmt.Errorf("following data through this file takes more than %d steps", MaxSteps)
		}
	}
	return a.err == nil
}

// rowsFor returns the rows that match a path and whose words the file has.
func (u *unit) rowsFor(path string) []*catalog.Row {
	rows, known := u.rows[path]
	if known {
		return rows
	}
	for _, row := range u.table.Rows(path) {
		if (row.Mentions == "" || u.code.Mentions(row.Mentions)) && (row.Lacks == "" || !u.code.Mentions(row.Lacks)) {
			rows = append(rows, row)
		}
	}
	u.rows[path] = rows
	return rows
}
