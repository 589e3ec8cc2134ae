package webhook

import (
	"strings"
	"testing"
	"time"
)

func TestHistogramIsCumulative(t *testing.T) {
	h := histogram{first: 50 * time.Millisecond}
	for _, took := range []time.Duration{50 * time.Millisecond, 200 * time.Millisecond, time.Hour} {
		h.observe(took)
	}
	var page strings.Builder
	h.write(&page, "x")
	for _, line := range []string{
		`x_bucket{le="0.05"} 1`, `x_bucket{le="0.1"} 1`, `x_bucket{le="0.2"} 2`, `x_bucket{le="409.6"} 2`,
		`x_bucket{le="+Inf"} 3`, "x_sum 3600.25", "x_count 3",
	} {
		if !strings.Contains(page.String(), line+"\n") {
			t.Errorf("no line %s in:\n%s", line, &page)
		}
	}
}
