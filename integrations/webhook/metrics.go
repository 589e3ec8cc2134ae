package webhook

import (
	"context"
	"math"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics name no repository, so /metrics needs no password.
type metrics struct {
	handler             http.Handler
	deliveries, reviews *prometheus.CounterVec
	retries, tokens     prometheus.Counter
	intake, duration    prometheus.Histogram
}

func newMetrics(s *service) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "vetdiff_requests_owed", Help: "Requests that wait for a review or are in one."}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), clientTimeout)
		defer cancel()
		if owed, err := s.store.Owed(ctx); err == nil {
			return float64(owed)
		}
		return math.NaN()
	})
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "vetdiff_clone_bytes", Help: "Disk space of this instance's clones."},
		func() float64 { return float64(s.clones.Bytes()) })
	m := &metrics{
		handler:    promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		deliveries: add.NewCounterVec(prometheus.CounterOpts{Name: "vetdiff_deliveries_total", Help: "Deliveries by outcome."}, []string{"outcome"}),
		reviews:    add.NewCounterVec(prometheus.CounterOpts{Name: "vetdiff_reviews_total", Help: "Reviews by verdict."}, []string{"verdict"}),
		retries:    add.NewCounter(prometheus.CounterOpts{Name: "vetdiff_retries_total", Help: "Attempts that failed and will be repeated."}),
		tokens:     add.NewCounter(prometheus.CounterOpts{Name: "vetdiff_llm_tokens_total", Help: "Tokens that second reviews used."}),
		intake:     add.NewHistogram(prometheus.HistogramOpts{Name: "vetdiff_delivery_seconds", Help: "Time to answer a delivery."}),
		duration: add.NewHistogram(prometheus.HistogramOpts{
			Name: "vetdiff_review_seconds", Help: "Time from taking a request to having posted.", Buckets: prometheus.ExponentialBuckets(0.05, 2, 14),
		}),
	}
	// A series that exists from the start lets an alert see its first increase.
	for _, verdict := range append(verdicts[:], failed) {
		m.reviews.WithLabelValues(verdict)
	}
	for _, outcome := range []string{"stored", "ignored", "unsigned", "malformed", "failed"} {
		m.deliveries.WithLabelValues(outcome)
	}
	return m
}
