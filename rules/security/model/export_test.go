package model

import "github.com/vetdiff/vetdiff/review/syntax"

// Watched returns the built-in model, which tells of each row that applies to something, and all of its rows.
func Watched(applied func(*Row)) (*Model, []*Row) {
	watched, all := &Model{}, []*Row(nil)
	for _, family := range syntax.Families() {
		rows := watched.For(family).All
		for i := range rows {
			row, asked := &rows[i], rows[i].When
			all = append(all, row)
			row.When.holds = func(site *Site) bool {
				holds := !asked.IsSet() || asked.Holds(site)
				if holds {
					applied(row)
				}
				return holds
			}
		}
	}
	return watched, all
}
