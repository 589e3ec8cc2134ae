package advisory

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	cvss30 "github.com/pandatix/go-cvss/30"
	cvss31 "github.com/pandatix/go-cvss/31"
	cvss40 "github.com/pandatix/go-cvss/40"

	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

// osvRecord holds the fields of OSV's schema that matter here.
type osvRecord struct {
	ID, Modified, Withdrawn, Summary, Details string
	Aliases                                   []string
	Severity                                  []struct{ Score string }
	Affected                                  []osvAffected
	// Each database has its own fields here, so their types are not certain.
	Database struct {
		Severity any
		CWEs     any `json:"cwe_ids"`
	} `json:"database_specific"`
}

type osvAffected struct {
	Package  struct{ Ecosystem, Name string }
	Severity []struct{ Score string }
	Versions []string
	Ranges   []struct {
		Type   string
		Events []osvEvent
	}
	Database struct{ Informational any } `json:"database_specific"`
	Go       struct {
		Imports []struct {
			Path    string
			Symbols []string
		}
	} `json:"ecosystem_specific"`
}

type osvEvent struct {
	Introduced, Fixed string
	Last              string `json:"last_affected"`
}

// compiled is one advisory, as a Record for each package that it names. A withdrawn one has none.
type compiled struct {
	id       string
	modified time.Time
	records  map[string]*Record
}

func compile(in ecosystem.Ecosystem, text []byte) (compiled, error) {
	var osv osvRecord
	if err := json.Unmarshal(text, &osv); err != nil {
		return compiled{}, err
	} else if osv.ID == "" {
		return compiled{}, errors.New("the record has no id")
	}
	result := compiled{id: osv.ID, records: map[string]*Record{}}
	result.modified, _ = time.Parse(time.RFC3339, osv.Modified) // The zero time only makes the next update fetch more.
	for _, affected := range osv.Affected {
		// A suffix after a colon names another registry of the same kind.
		if family, _, _ := strings.Cut(affected.Package.Ecosystem, ":"); family != string(in) || osv.Withdrawn != "" {
			continue
		}
		name := in.Canonical(affected.Package.Name)
		if result.records[name] == nil {
			result.records[name] = osv.record(affected)
		}
		result.records[name].add(in, affected)
	}
	return result, nil
}

func (o *osvRecord) record(affected osvAffected) *Record {
	const longestSummary, embeddedMaliciousCode = 140, "CWE-506"
	record := &Record{ID: o.ID, Aliases: o.Aliases, Rating: o.rating(affected)}
	cwes, _ := o.Database.CWEs.([]any)
	record.Malicious = strings.HasPrefix(o.ID, "MAL-") || slices.Contains(cwes, any(embeddedMaliciousCode))
	// All the MAL records have the same words, which would be most of npm's index.
	if !strings.HasPrefix(o.ID, "MAL-") {
		sentence, _, _ := strings.Cut(strings.Join(strings.Fields(cmp.Or(o.Summary, o.Details)), " "), ". ")
		if record.Summary = fmt.Sprintf("%.*s", longestSummary, sentence); record.Summary != sentence {
			record.Summary += "…"
		}
	}
	return record
}

func (o *osvRecord) rating(affected osvAffected) Rating {
	if kind, _ := affected.Database.Informational.(string); kind != "" {
		return Informational
	}
	stated, _ := o.Database.Severity.(string)
	for rating := Low; rating <= Critical; rating++ {
		if strings.EqualFold(stated, rating.String()) {
			return rating
		}
	}
	worst := Unrated
	for _, severity := range slices.Concat(o.Severity, affected.Severity) {
		worst = max(worst, ratingOfVector(severity.Score))
	}
	return worst
}

func ratingOfVector(vector string) Rating {
	var score float64
	if v31, err := cvss31.ParseVector(vector); err == nil {
		score = v31.BaseScore()
	} else if v30, err := cvss30.ParseVector(vector); err == nil {
		score = v30.BaseScore()
	} else if v40, err := cvss40.ParseVector(vector); err == nil {
		score = v40.Score()
	} else {
		return Unrated
	}
	switch {
	case score >= 9:
		return Critical
	case score >= 7:
		return High
	case score >= 4:
		return Moderate
	}
	return Low
}

func (r *Record) add(in ecosystem.Ecosystem, affected osvAffected) {
	for _, each := range affected.Ranges {
		if each.Type != "GIT" {
			r.Ranges = append(r.Ranges, rangesOf(in, each.Events)...)
		}
	}
	for _, version := range affected.Versions {
		if version != "" && !slices.ContainsFunc(r.Ranges, func(each Range) bool { return each.holds(in, version) }) {
			r.Versions = append(r.Versions, version)
		}
	}
	for _, imported := range affected.Go.Imports {
		if len(imported.Symbols) == 0 {
			continue
		} else if r.Symbols == nil {
			r.Symbols = map[string][]string{}
		}
		r.Symbols[imported.Path] = append(r.Symbols[imported.Path], imported.Symbols...)
	}
}

// rangesOf pairs the events up. They may come in any order, and "0" is below every version.
func rangesOf(in ecosystem.Ecosystem, events []osvEvent) (ranges []Range) {
	// At one version, a fix ends the range before, and a last affected version ends the one that starts there.
	rank := func(e osvEvent) int { return min(len(e.Last), 1) - min(len(e.Fixed), 1) }
	slices.SortStableFunc(events, func(a, b osvEvent) int {
		switch {
		case a.Introduced == "0":
			return -1
		case b.Introduced == "0":
			return 1
		}
		return cmp.Or(in.Compare(a.Introduced+a.Fixed+a.Last, b.Introduced+b.Fixed+b.Last), rank(a)-rank(b))
	})
	open := false
	for _, event := range events {
		if event.Introduced == "0" && !open {
			ranges, open = append(ranges, Range{}), true
		} else if event.Introduced != "" && !open {
			ranges, open = append(ranges, Range{Introduced: event.Introduced}), true
		} else if last := len(ranges) - 1; open && event.Fixed+event.Last != "" {
			ranges[last].Fixed, ranges[last].Last, open = event.Fixed, event.Last, false
		}
	}
	return ranges
}
