package main

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestCountsBelowOneAreRefused(t *testing.T) {
	for _, each := range []struct {
		runs, scale int
		isRefused   bool
	}{{1, 1, false}, {21, 3, false}, {0, 1, true}, {-1, 1, true}, {1, 0, true}} {
		if err := (&bench{runs: each.runs, scale: each.scale}).checkCounts(); (err != nil) != each.isRefused {
			t.Errorf("-runs %d -scale %d: %v", each.runs, each.scale, err)
		}
	}
}

func buildVetdiff(t *testing.T) string {
	if testing.Short() {
		t.Skip("this builds vetdiff")
	}
	binary := filepath.Join(t.TempDir(), "vetdiff")
	build := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", binary, "../vetdiff")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return binary
}
