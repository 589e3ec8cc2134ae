// Package osvtest lays made-up advisories out as OSV's bucket does, for tests and benchmarks.
package osvtest

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Record is an advisory for one package. An empty Fixed leaves its range open.
type Record struct {
	ID, Ecosystem, Name string
	Introduced, Fixed   string
	Aliases             []string
	Severity            string
	// Symbols are functions of the Go package that has the module's own path.
	Symbols []string
	// Modified defaults to the start of 2020. A record that sets it also gets a file of its own,
	// which an incremental update downloads.
	Modified  string
	Withdrawn bool
}

type object = map[string]any

func (r Record) modified() string { return cmp.Or(r.Modified, "2020-01-01T00:00:00Z") }

func (r Record) json() []byte {
	events := []object{{"introduced": cmp.Or(r.Introduced, "0")}}
	if r.Fixed != "" {
		events = append(events, object{"fixed": r.Fixed})
	}
	record := object{
		"id": r.ID, "modified": r.modified(), "aliases": r.Aliases, "summary": "A flaw in " + r.Name,
		"database_specific": object{"severity": r.Severity},
		"affected": []object{{
			"package":            object{"ecosystem": r.Ecosystem, "name": r.Name},
			"ranges":             []object{{"type": "ECOSYSTEM", "events": events}},
			"ecosystem_specific": object{"imports": []object{{"path": r.Name, "symbols": r.Symbols}}},
		}},
	}
	if r.Withdrawn {
		record["withdrawn"] = r.modified()
	}
	text, _ := json.Marshal(record) // It holds only strings.
	return text
}

// Write fills a folder for each ecosystem that the records name.
func Write(dir string, records ...Record) error {
	byEcosystem := map[string][]Record{}
	for _, record := range records {
		byEcosystem[record.Ecosystem] = append(byEcosystem[record.Ecosystem], record)
	}
	for name, records := range byEcosystem {
		if err := writeEcosystem(filepath.Join(dir, name), records); err != nil {
			return err
		}
	}
	return nil
}

func writeEcosystem(dir string, records []Record) error {
	slices.SortStableFunc(records, func(a, b Record) int { return strings.Compare(b.modified(), a.modified()) })
	err := os.MkdirAll(dir, 0o755)
	var archive, list bytes.Buffer
	zipped := zip.NewWriter(&archive)
	for _, record := range records {
		entry, createErr := zipped.Create(record.ID + ".json")
		if createErr != nil {
			return createErr
		}
		_, writeErr := entry.Write(record.json())
		list.WriteString(record.modified() + "," + record.ID + "\n")
		if err = errors.Join(err, writeErr); record.Modified != "" {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, record.ID+".json"), record.json(), 0o644))
		}
	}
	return errors.Join(err, zipped.Close(), os.WriteFile(filepath.Join(dir, "all.zip"), archive.Bytes(), 0o644),
		os.WriteFile(filepath.Join(dir, "modified_id.csv"), list.Bytes(), 0o644))
}
