package webhook

import (
	"testing"

	"github.com/vetdiff/vetdiff/review/report"
)

func TestOneUnreadFileKeepsOnlyItsOwnIssuesOpen(t *testing.T) {
	covers := coveredBy(&report.Report{Gaps: []report.Gap{{Path: "broken.tf", Rules: []string{"infra"}}}})
	for path, want := range map[string]bool{"broken.tf": false, "mended.tf": true} {
		if got := covers("infra/open-port", path); got != want {
			t.Errorf("an issue that is gone from %s counts as fixed: %t", path, got)
		}
	}
}
