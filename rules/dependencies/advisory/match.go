package advisory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

// Advisory is one flaw, with all the records that describe it under different ids.
type Advisory struct {
	// Name is its CVE if it has one. It stays the same when another database adds a record.
	Name string
	// Page is the id under which OSV shows it.
	Page string
	// IDs holds every id and alias, in order.
	IDs       []string
	Summary   string
	Rating    Rating
	Malicious bool
	Symbols   map[string][]string

	records []*Record
}

// Match is what is known against one version of a package.
type Match struct {
	// Advisories has the worst first. It is empty for a version with a clean record.
	Advisories []*Advisory
	// Fixed is the least later version that is free of them all, less the Unfixed ones, which no version is free of.
	Fixed   string
	Unfixed int
}

// Match looks a version up. An empty version matches only a package that is malicious in every version.
func (x *Index) Match(name, version string) (Match, error) {
	records, err := x.records(x.Ecosystem.Canonical(name))
	records = slices.DeleteFunc(records, func(r *Record) bool { return !r.affects(x.Ecosystem, version) })
	match := Match{Advisories: merge(records)}
	if version != "" {
		match.findFix(x.Ecosystem, version)
	}
	return match, err
}

// merge joins the records that share an id or an alias, directly or through others.
func merge(records []*Record) (merged []*Advisory) {
	for _, record := range records {
		joined := &Advisory{IDs: append([]string{record.ID}, record.Aliases...), records: []*Record{record}}
		merged = append(slices.DeleteFunc(merged, func(other *Advisory) bool {
			shares := slices.ContainsFunc(other.IDs, func(id string) bool { return slices.Contains(joined.IDs, id) })
			if shares {
				joined.IDs, joined.records = append(joined.IDs, other.IDs...), append(joined.records, other.records...)
			}
			return shares
		}), joined)
	}
	for _, each := range merged {
		each.describe()
	}
	// Unrated ones stand with the moderate.
	weight := func(a *Advisory) int { return int(cmp.Or(a.Rating, Moderate)) }
	slices.SortFunc(merged, func(a, b *Advisory) int {
		return cmp.Or(weight(b)-weight(a), strings.Compare(b.Name, a.Name))
	})
	return merged
}

func (a *Advisory) describe() {
	slices.Sort(a.IDs)
	slices.SortFunc(a.records, func(x, y *Record) int { return strings.Compare(x.ID, y.ID) })
	a.IDs, a.Page = slices.Compact(a.IDs), a.records[0].ID
	a.Name = a.IDs[max(slices.IndexFunc(a.IDs, func(id string) bool { return strings.HasPrefix(id, "CVE-") }), 0)]
	for _, record := range a.records {
		a.Summary, a.Rating = cmp.Or(a.Summary, record.Summary), max(a.Rating, record.Rating)
		a.Malicious = a.Malicious || record.Malicious
		if record.Symbols != nil {
			a.Symbols = record.Symbols
		}
	}
}

func (m *Match) findFix(in ecosystem.Ecosystem, version string) {
	var fixable []*Record
	var candidates []string
	for _, each := range m.Advisories {
		before := len(candidates)
		for _, record := range each.records {
			fixes := record.fixesAfter(in, version)
			if candidates = append(candidates, fixes...); len(fixes) > 0 {
				fixable = append(fixable, record)
			}
		}
		if len(candidates) == before {
			m.Unfixed++
		}
	}
	slices.SortFunc(candidates, in.Compare)
	for _, candidate := range slices.Compact(candidates) {
		if !slices.ContainsFunc(fixable, func(r *Record) bool { return r.affects(in, candidate) }) {
			m.Fixed = candidate
			return
		}
	}
}

func (r *Record) fixesAfter(in ecosystem.Ecosystem, version string) (fixes []string) {
	for _, each := range r.Ranges {
		if each.Fixed != "" && in.Compare(each.Fixed, version) > 0 {
			fixes = append(fixes, each.Fixed)
		}
	}
	return fixes
}
