package render_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

func TestSARIFHasTheFingerprintThatGitHubReads(t *testing.T) {
	var log strings.Builder
	result := &report.Report{Issues: []report.Issue{{Severity: report.Error, Fingerprint: "0123456789abcdef-2"}}}
	err := render.SARIF(&log, result, render.Options{})
	if err != nil || !strings.Contains(log.String(), `"primaryLocationLineHash": "0123456789abcdef:1"`) {
		t.Errorf("got %s, %v", &log, err)
	}
}

func TestSARIFSaysThatTheModelDidNotFinish(t *testing.T) {
	var log strings.Builder
	result := &report.Report{SecondReview: &report.SecondReview{Incomplete: "the server is down"}}
	if err := render.SARIF(&log, result, render.Options{}); err != nil ||
		!strings.Contains(log.String(), "incomplete: the server is down") {
		t.Errorf("got %s, %v", &log, err)
	}
}
