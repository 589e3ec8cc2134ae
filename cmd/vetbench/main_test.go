package main

import "testing"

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
