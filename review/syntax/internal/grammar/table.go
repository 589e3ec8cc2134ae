package grammar

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/treesitter"
)

const usualPunctuation = "( ) [ ] { } , ; . \" ' ` \n"

// Roles that exist only in rows.
const (
	asKeyword = ast.RoleCount + iota
	asDropped
)

// table is a grammar's rows by symbol id. The last entry serves error nodes.
type table struct {
	entries []entry
	actions []treesitter.Action
	types   []string
	// unknown lists what the rows name and the grammar lacks.
	unknown []string
}

type entry struct {
	*Row
	selectors []selector
	named     bool
	modifier  bool
	// canonical is the first symbol with the same name; aliases give a name several ids.
	canonical uint16
}

// selector picks children. Its zero fields do not narrow the choice.
type selector struct {
	field, symbol uint16
	position      int // from 1
	role          ast.Role
}

func (s selector) fits(child *entry, field uint16, position int) bool {
	switch {
	case s.field != 0:
		return s.field == field
	case s.symbol != 0:
		return s.symbol == child.canonical
	}
	return child.named && (s.position == 0 || s.position == position)
}

func (g *Grammar) compiled() *table {
	g.once.Do(func() { g.table = g.compile() })
	return g.table
}

// Unknown lists the node types, fields and roles that the rows name and the grammar lacks.
func (g *Grammar) Unknown() []string { return g.compiled().unknown }

func (g *Grammar) compile() *table {
	symbols := treesitter.Symbols(g.Language())
	t := &table{
		entries: make([]entry, len(symbols)+1),
		actions: make([]treesitter.Action, len(symbols)),
		types:   make([]string, len(symbols)),
	}
	ids := make(map[treesitter.Symbol]uint16, len(symbols))
	for id, symbol := range slices.Backward(symbols) {
		ids[symbol] = uint16(id)
	}
	names := vocabulary{
		table: t, ids: ids, fields: treesitter.Fields(g.Language()),
		roles: append(ast.RoleNames(), "keyword", "drop"),
	}
	rows := g.Rows()
	for i := range rows {
		row := entry{Row: &rows[i], selectors: names.selectors(rows[i].roles)}
		for name := range strings.FieldsSeq(row.types) {
			if id := names.symbol(name, true); id != 0 {
				t.entries[id] = row
			}
		}
	}
	punctuation, modifiers := strings.Split(cmp.Or(g.Punctuation, usualPunctuation), " "), strings.Fields(g.Modifiers)
	other, token := &Row{kind: ast.Other}, &Row{kind: ast.Token}
	for id, symbol := range symbols {
		e := t.entries[ids[symbol]]
		e.named, e.canonical = symbol.Named, ids[symbol]
		e.modifier = !symbol.Named && slices.Contains(modifiers, symbol.Name)
		switch {
		case !symbol.Named:
			e.Row = token
		case e.Row == nil:
			e.Row = other
		}
		switch {
		case e.shape == dropped, !symbol.Named && slices.Contains(punctuation, symbol.Name):
			t.actions[id] = treesitter.Skip
		case e.shape == leaf, !symbol.Named:
			t.actions[id] = treesitter.Leaf
		}
		t.entries[id], t.types[id] = e, symbol.Name
	}
	t.entries[len(symbols)] = entry{Row: &Row{kind: ast.Error}, named: true}
	return t
}

// vocabulary looks up the names that rows use.
type vocabulary struct {
	table         *table
	ids           map[treesitter.Symbol]uint16
	fields, roles []string
}

func (v vocabulary) symbol(name string, named bool) uint16 {
	id, found := v.ids[treesitter.Symbol{Name: name, Named: named}]
	if !found {
		v.table.unknown = append(v.table.unknown, name)
	}
	return id
}

func (v vocabulary) index(names []string, name string) int {
	index := slices.Index(names, name)
	if index < 0 {
		v.table.unknown = append(v.table.unknown, name)
	}
	return max(index, 0)
}

func (v vocabulary) selectors(roles string) []selector {
	var selectors []selector
	for pair := range strings.FieldsSeq(roles) {
		colon := strings.LastIndexByte(pair, ':')
		name, s := pair[:colon], selector{role: ast.Role(v.index(v.roles, pair[colon+1:]))}
		switch first := name[0]; {
		case first == '<' || first == '\'':
			s.symbol = v.symbol(name[1:len(name)-1], first == '<')
		case '0' <= first && first <= '9':
			position, _ := strconv.Atoi(name)
			s.position = position + 1
		case first != '*':
			s.field = uint16(v.index(v.fields, name))
		}
		if name == "*" || s != (selector{role: s.role}) {
			selectors = append(selectors, s)
		}
	}
	return selectors
}
