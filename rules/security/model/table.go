package model

import (
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// Model holds the rows of every language. It builds a language's table when that is first needed.
type Model struct {
	// Extra holds a team's own rows, which count first in every language.
	Extra []Row
	// Bare leaves out the built-in rows that start, end or stop a flow, for a rule that brings its own.
	Bare bool
	// Matches, if set, gives rows to pieces of a file's syntax. A Source, Sink or Sanitiser row then
	// holds for the expression at that span, whatever its path.
	Matches func(tree source.Tree, path string) map[source.Span][]*Row

	tables source.Memo
}

// For returns the table of a family of languages.
func (m *Model) For(family syntax.Language) *Table {
	if family == syntax.Kotlin {
		family = syntax.Java // it uses Java's libraries
	}
	return source.Remember(&m.tables, family, func() *Table {
		rows := slices.Concat(doubtingGuardedClients(rowsOf(family)), commonRows())
		if m.Bare {
			rows = slices.DeleteFunc(rows, func(row Row) bool {
				return slices.Contains([]Effect{
					Source, Sink, Setting, Sanitiser, Lookup, Store, Validator, Assertion, Part, Rename, Schema,
				}, row.Effect)
			})
		}
		return newTable(family, slices.Concat(m.Extra, rows))
	})
}

// MatchedSources returns the offsets, in order, of the pieces of a file that Matches makes sources.
func (m *Model) MatchedSources(tree source.Tree, path string) (offsets []int) {
	for span, rows := range m.Matches(tree, path) {
		if slices.ContainsFunc(rows, func(row *Row) bool { return row.Effect == Source && row.Requires == nil }) {
			offsets = append(offsets, span.Start)
		}
	}
	slices.Sort(offsets)
	return offsets
}

func rowsOf(family syntax.Language) []Row {
	switch family {
	case syntax.Python:
		return slices.Concat(pythonParameters(), pythonSources(), pythonSinks(), pythonValues(), pythonSettings())
	case syntax.JavaScript:
		return slices.Concat(scriptParameters(), scriptSources(), scriptSinks(), scriptValues(), scriptSettings())
	case syntax.Java:
		return slices.Concat(javaParameters(), javaSources(), javaSinks(), javaValues(), javaSettings())
	case syntax.Go:
		return slices.Concat(goSources(), goSinks(), goValues(), goSettings())
	case syntax.PHP:
		return slices.Concat(phpSources(), phpSinks(), phpValues(), phpSettings())
	case syntax.Ruby:
		return slices.Concat(rubySources(), rubySinks(), rubyValues(), rubySettings())
	case syntax.CSharp:
		return slices.Concat(csharpSources(), csharpSinks(), csharpValues(), csharpSettings())
	case syntax.Rust:
		return slices.Concat(rustSources(), rustSinks(), rustValues(), rustSettings())
	case syntax.C:
		return cRows()
	}
	return shellRows()
}

// Table finds the rows for a path. It is safe for concurrent use.
type Table struct {
	// All holds the rows, in order.
	All []Row

	byLastName map[string][]pattern
	// open holds the patterns with a * in their last name, by their last byte.
	open map[byte][]pattern
	// parameterNames and openParameters spare most parameters a look-up.
	parameterNames, openParameters map[string]bool
	shortClasses, anyCase          bool
	triggers                       func() *triggers
}

type pattern struct {
	text string
	row  *Row
}

func newTable(family syntax.Language, rows []Row) *Table {
	t := &Table{
		All: rows, byLastName: make(map[string][]pattern, 1024), open: map[byte][]pattern{},
		parameterNames: map[string]bool{}, openParameters: map[string]bool{}, anyCase: family == syntax.PHP,
		shortClasses: family == syntax.Java || family == syntax.CSharp || family == syntax.PHP || family == syntax.Rust,
	}
	t.triggers = sync.OnceValue(func() *triggers { return newTriggers(deriveNeeds(family, rows)) })
	for i := range rows {
		rows[i].order = i
		for _, written := range rows[i].Patterns {
			t.add(written, &rows[i])
		}
	}
	return t
}

// add indexes a pattern by each spelling of its last name. Choices before that stay for match.
func (t *Table) add(written string, row *Row) {
	names := segments(written)
	last := names[len(names)-1]
	start, isParameter := written[:len(written)-len(last)], written[0] == '#' && len(names) > 1
	describesMembers := slices.Contains([]Effect{Rename, Source, Host, Folder, Part}, row.Effect)
	if !describesMembers && !isParameter && !strings.HasSuffix(last, "=") && !strings.HasSuffix(last, ")") {
		last += "()"
	}
	for _, ending := range expand(last) {
		p, name := pattern{start + ending, row}, t.lastName(ending)
		if strings.Contains(name, "*") {
			t.open[name[len(name)-1]] = append(t.open[name[len(name)-1]], p)
			t.openParameters[start] = true
		} else {
			t.byLastName[name] = append(t.byLastName[name], p)
		}
		if isParameter {
			t.parameterNames[strings.ToLower(name)] = true
		}
	}
}

func (t *Table) lastName(path string) string {
	name := path[strings.LastIndexByte(path, '.')+1:]
	if t.anyCase {
		return strings.ToLower(name)
	}
	return name
}

// Rows returns the rows whose patterns match a path, in the table's order.
func (t *Table) Rows(path string) (rows []*Row) {
	if path == "" {
		return nil
	}
	for _, patterns := range [...][]pattern{t.byLastName[t.lastName(path)], t.open[path[len(path)-1]], t.open['*']} {
		for _, p := range patterns {
			if t.matches(p.text, path) && !slices.Contains(rows, p.row) {
				rows = append(rows, p.row)
			}
		}
	}
	if len(rows) > 1 {
		slices.SortFunc(rows, func(a, b *Row) int { return a.order - b.order })
	}
	return rows
}

func (t *Table) matches(pattern, path string) bool {
	if (pattern[0] == '#') != (path[0] == '#') {
		return false
	}
	if match(pattern, path) {
		return true
	}
	if first := strings.TrimPrefix(pattern, "{")[0]; !t.shortClasses || first < 'A' || first > 'Z' || path[0] == '~' {
		return false
	}
	for i := range len(path) - 1 {
		if path[i] == '.' && path[i+1] <= 'Z' && match(pattern, path[i+1:]) {
			return true
		}
	}
	return false
}
