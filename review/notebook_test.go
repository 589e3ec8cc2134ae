package review_test

import (
	"slices"
	"testing"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/report"
)

func TestANotebookWhoseCodeIsNotAllReadIsListed(t *testing.T) {
	const cells = `{"cells": [{"cell_type": "code", "source": ["breakpoint()"]}]`
	result := mustRun(t, requestFor(branchOf(t, nil, files{
		"cut.ipynb":   cells,
		"empty.ipynb": "",
		"old.ipynb":   `{"nbformat": 3, "worksheets": []}`,
		"r.ipynb":     cells + `, "metadata": {"kernelspec": {"language": "R"}}}`,
		"whole.ipynb": cells + "}",
	}), review.Branch{}))
	wantPlaces(t, result, "debug-code cut.ipynb:1", "debug-code whole.ipynb:1")
	if !slices.Equal(result.Skipped, []report.Skipped{
		{Path: "cut.ipynb", Reason: "not a valid notebook", Source: true},
		{Path: "old.ipynb", Reason: "not a valid notebook", Source: true},
		{Path: "r.ipynb", Reason: "a notebook that is not in Python", Source: true},
	}) {
		t.Errorf("got %+v", result.Skipped)
	}
}
