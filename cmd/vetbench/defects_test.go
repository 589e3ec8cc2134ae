package main

import (
	"maps"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/report"
)

func TestEachDefectHasACleanTwin(t *testing.T) {
	changes := labelledChanges()
	for i := 0; i < len(changes); i += 2 {
		flawed, twin := changes[i], changes[i+1]
		if len(flawed.defect) == 0 || len(twin.defect) > 0 || !maps.Equal(flawed.base, twin.base) ||
			maps.Equal(flawed.head, twin.head) || maps.Equal(twin.base, twin.head) {
			t.Errorf("%s and %s are no pair", flawed.name, twin.name)
		}
	}
	first, path := changes[0], "catalog/paging.py"
	line := strings.Count(first.head[path][:strings.Index(first.head[path], "count =")], "\n") + 1
	for at, want := range map[int]bool{line - 1: false, line: true, line + 1: false} {
		if first.isDefect(report.Issue{Location: report.Location{Path: path, Line: at, EndLine: at}}) != want {
			t.Errorf("a claim at line %d counts: %t", at, !want)
		}
	}
}
