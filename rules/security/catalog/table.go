package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// Table finds the rows for a path. It is safe for concurrent use.
type Table struct {
	byLastName map[string][]pattern
	// open holds the patterns with a * in their last name, by their last byte.
	open         map[byte][]pattern
	shortClasses bool
	anyCase      bool
}

type pattern struct {
	text string
	row  *Row
}

// knowledge is all that is known of one family of languages.
type knowledge struct {
	family syntax.Language
	rows   func() []Row
	// inputs are words that code which reads request input has. Each flow starts at one.
	inputs []string
	// dangers are words that code has which is worth a report without any input.
	dangers []string

	once    sync.Once
	words   []string
	matcher *keyword.Matcher
}

var families = []*knowledge{&python, &javascript, &java, &kotlin, &golang, &php, &ruby, &csharp, &rust, &cFamily, &shell}

func knowledgeOf(language syntax.Language) *knowledge {
	family := language.Family()
	return families[slices.IndexFunc(families, func(k *knowledge) bool { return k.family == family })]
}

// Concerns tells by a text's words whether it may read request input, and whether anything can be found in it at all.
func Concerns(language syntax.Language, text []byte) (readsInput, matters bool) {
	k := knowledgeOf(language)
	k.once.Do(func() {
		k.words = slices.Concat(k.inputs, k.dangers)
		k.matcher = keyword.New(k.words)
	})
	for at, index := range k.matcher.All(text) {
		if word := k.words[index]; string(text[at:at+len(word)]) == word {
			if index < len(k.inputs) {
				return true, true
			}
			matters = true
		}
	}
	return false, matters
}

// Tables builds each language's table when it is first needed. It is safe for concurrent use.
type Tables struct {
	// Team holds a team's own rows, which count first in every language.
	Team  []Row
	built source.Memo
}

// For returns a language's table.
func (t *Tables) For(language syntax.Language) *Table {
	k := knowledgeOf(language)
	return source.Remember(&t.built, k, func() *Table { return newTable(k.family, slices.Concat(t.Team, k.rows(), commonRows())) })
}

func newTable(family syntax.Language, rows []Row) *Table {
	t := &Table{
		byLastName: make(map[string][]pattern, 1024), open: map[byte][]pattern{}, anyCase: family == syntax.PHP,
		shortClasses: slices.Contains([]syntax.Language{syntax.Java, syntax.Kotlin, syntax.CSharp, syntax.PHP}, family),
	}
	for i := range rows {
		for written := range strings.FieldsSeq(rows[i].Patterns) {
			t.add(written, &rows[i])
		}
	}
	return t
}

// add indexes a pattern by each spelling of its last name. Choices before that stay for match.
func (t *Table) add(written string, row *Row) {
	if !slices.Contains([]Effect{Rename, Source, Host, Folder, Part}, row.Effect) && !strings.HasSuffix(written, "=") {
		written += "()"
	}
	cut, depth := 0, 0
	for i := range len(written) {
		switch c := written[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == '.' && depth == 0:
			cut = i + 1
		}
	}
	for _, ending := range expand(written[cut:]) {
		p := pattern{written[:cut] + ending, row}
		if name := t.lastName(ending); strings.Contains(name, "*") {
			t.open[name[len(name)-1]] = append(t.open[name[len(name)-1]], p)
		} else {
			t.byLastName[name] = append(t.byLastName[name], p)
		}
	}
}

func expand(text string) []string {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return []string{text}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var all []string
	for _, ending := range expand(after) {
		for choice := range strings.SplitSeq(choices, ",") {
			all = append(all, before+choice+ending)
		}
	}
	return all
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
	for _, patterns := range [][]pattern{t.byLastName[t.lastName(path)], t.open[path[len(path)-1]], t.open['*']} {
		for _, p := range patterns {
			if t.matches(p.text, path) && !slices.Contains(rows, p.row) {
				rows = append(rows, p.row)
			}
		}
	}
	return rows
}

func (t *Table) matches(pattern, path string) bool {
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

// match ignores letter case. A * in the last name stays within it.
func match(pattern, path string) bool {
	for ; pattern != ""; pattern, path = pattern[1:], path[1:] {
		switch c := pattern[0]; {
		case c == '*':
			inLastName := !strings.Contains(pattern, ".")
			for i := 0; i <= len(path); i++ {
				if match(pattern[1:], path[i:]) {
					return true
				}
				if inLastName && i < len(path) && path[i] == '.' {
					break
				}
			}
			return false
		case c == '{':
			choices, rest, _ := strings.Cut(pattern[1:], "}")
			for choice := range strings.SplitSeq(choices, ",") {
				if strings.Contains(choice, "*") && match(choice+rest, path) ||
					len(path) >= len(choice) && strings.EqualFold(choice, path[:len(choice)]) && match(rest, path[len(choice):]) {
					return true
				}
			}
			return false
		case path == "" || c != path[0] && (c|0x20 != path[0]|0x20 || c|0x20 < 'a' || c|0x20 > 'z'):
			return false
		}
	}
	return path == ""
}
