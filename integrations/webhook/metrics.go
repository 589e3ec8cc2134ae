package webhook

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/http"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

// metrics name no repository, so /metrics needs no password. They write Prometheus's text
// format themselves, because its client libraries do work at every start of the binary, the hook's too.
type metrics struct {
	deliveries, reviews labelled
	retries, tokens     atomic.Int64
	intake, duration    histogram
}

func newMetrics() *metrics {
	return &metrics{
		deliveries: newLabelled("outcome", "stored", "ignored", "unsigned", "malformed", "failed"),
		reviews:    newLabelled("verdict", append(verdicts[:], failed)...),
		intake:     histogram{first: 5 * time.Millisecond},
		duration:   histogram{first: 50 * time.Millisecond},
	}
}

func (s *service) showMetrics(w http.ResponseWriter, r *http.Request) {
	var page bytes.Buffer
	family := func(name, kind, help string) string {
		fmt.Fprintf(&page, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help, kind)
		return name
	}
	single := func(name, kind, help string, value any) { fmt.Fprintln(&page, family(name, kind, help), value) }
	// A count that cannot be read is no number, so that it does not pass for none.
	orNaN := func(count int, err error) any {
		if err != nil {
			return math.NaN()
		}
		return count
	}
	reviews, scans, owedErr := s.store.Owed(r.Context())
	alerts, _, alertsErr := s.store.OwedAlerts(r.Context())
	rules, _ := s.store.TallyByRule(r.Context())
	m := s.metrics
	single("vetdiff_requests_owed", "gauge", "Requests that wait for a review or are in one.", orNaN(reviews, owedErr))
	single("vetdiff_scans_owed", "gauge", "Repositories that wait for a scan or are in one.", orNaN(scans, owedErr))
	single("vetdiff_alerts_owed", "gauge", "Alerts that are not yet delivered.", orNaN(alerts, alertsErr))
	family("vetdiff_issues", "gauge", "Issues of all instances, by rule and state.")
	for _, rule := range rules {
		name := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(rule.Name)
		for i, count := range []int{rule.Open(), rule.Fixed, rule.Dismissed} {
			state := []store.State{store.Open, store.Fixed, store.Dismissed}[i]
			fmt.Fprintf(&page, "vetdiff_issues{rule=\"%s\",state=%q} %d\n", name, state, count)
		}
	}
	single("vetdiff_clone_bytes", "gauge", "Disk space of this instance's clones.", s.clones.Bytes())
	single("vetdiff_retries_total", "counter", "Attempts that failed and will be repeated.", m.retries.Load())
	single("vetdiff_llm_tokens_total", "counter", "Tokens that second reviews used.", m.tokens.Load())
	m.deliveries.write(&page, family("vetdiff_deliveries_total", "counter", "Deliveries by outcome."))
	m.reviews.write(&page, family("vetdiff_reviews_total", "counter", "Reviews by verdict."))
	m.intake.write(&page, family("vetdiff_delivery_seconds", "histogram", "Time to answer a delivery."))
	m.duration.write(
		&page, family("vetdiff_review_seconds", "histogram", "Time from taking a request to having posted."))
	single("go_goroutines", "gauge", "Goroutines that exist.", runtime.NumGoroutine())
	var mapped, resident int
	if usage, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(usage), &mapped, &resident)
		single("process_resident_memory_bytes", "gauge", "Resident memory, without that of the reviews' processes.",
			resident*os.Getpagesize())
	}
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = page.WriteTo(w)
}

// labelled is a counter for each of a label's values. All exist from the start, so that an alert sees a first increase.
type labelled struct {
	label  string
	values []string
	counts map[string]*atomic.Int64
}

func newLabelled(label string, values ...string) labelled {
	l := labelled{label, values, map[string]*atomic.Int64{}}
	for _, value := range values {
		l.counts[value] = &atomic.Int64{}
	}
	return l
}

func (l labelled) count(value string) { l.counts[value].Add(1) }

func (l labelled) write(w io.Writer, name string) {
	for _, value := range l.values {
		fmt.Fprintf(w, "%s{%s=%q} %d\n", name, l.label, value, l.counts[value].Load())
	}
}

// histogram has buckets whose bounds double.
type histogram struct {
	first time.Duration

	mu     sync.Mutex
	within [14]int64
	count  int64
	sum    time.Duration
}

func (h *histogram) observe(took time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.count, h.sum = h.count+1, h.sum+took
	for i := range h.within {
		if took <= h.first<<i {
			h.within[i]++
		}
	}
}

func (h *histogram) write(w io.Writer, name string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, count := range h.within {
		fmt.Fprintf(w, "%s_bucket{le=\"%.6g\"} %d\n", name, (h.first << i).Seconds(), count)
	}
	fmt.Fprintf(w, "%s_bucket{le=\"+Inf\"} %d\n%[1]s_sum %[3]g\n%[1]s_count %[2]d\n", name, h.count, h.sum.Seconds())
}
