package render_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

func TestSARIFSaysThatTheModelDidNotFinish(t *testing.T) {
	var log strings.Builder
	result := &report.Report{SecondReview: &report.SecondReview{Incomplete: "the server is down"}}
	if err := render.SARIF(&log, result, render.Options{}); err != nil || !strings.Contains(log.String(), "incomplete: the server is down") {
		t.Errorf("got %s, %v", &log, err)
	}
}
