package webhook

import "net/http"

func (s *service) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /webhook", s.receive)
	mux.HandleFunc("GET /metrics", s.showMetrics)
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { answer(w, http.StatusOK, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		switch {
		case s.stopping.Load():
			answer(w, http.StatusServiceUnavailable, "stopping")
		case s.store.DB.PingContext(r.Context()) != nil:
			answer(w, http.StatusServiceUnavailable, "the database does not answer")
		default:
			answer(w, http.StatusOK, "ready")
		}
	})
	if s.AdminToken != "" {
		mux.Handle("GET /status", s.forAdmin(s.showStatus))
		mux.Handle("POST /status", s.forAdmin(s.retry))
	}
	return mux
}

// answer sends one line of plain text.
func answer(w http.ResponseWriter, status int, text string) { http.Error(w, text, status) }
