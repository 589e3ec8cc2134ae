package webhook

import (
	"context"
	"net/http"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/pages"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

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
		site := &pages.Site{
			Store: s.store, Server: s.server, Token: s.AdminToken,
			Mode: func(repo string) string { return string(s.Policy.ModeOf(repo)) },
			Review: func(ctx context.Context, request forge.Ref) error {
				return s.askNow(ctx, wish{Ref: key(request), urgency: store.Forced})
			},
		}
		site.AddTo(mux)
	}
	return mux
}

// answer sends one line of plain text.
func answer(w http.ResponseWriter, status int, text string) { http.Error(w, text, status) }
