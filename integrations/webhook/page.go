package webhook

import (
	"bytes"
	"crypto/hmac"
	_ "embed"
	"errors"
	"html/template"
	"net/http"
	"strconv"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

const pageRows = 50

//go:embed page.html
var pageSource string

// forAdmin asks for the admin token as a password, with any name.
func (s *service) forAdmin(handle http.HandlerFunc) http.Handler {
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		// Hashing first hides the token's length too.
		if !hmac.Equal(forge.Sign(nil, []byte(password)), forge.Sign(nil, []byte(s.AdminToken))) {
			w.Header().Set("WWW-Authenticate", `Basic realm="vetdiff", charset="UTF-8"`)
			answer(w, http.StatusUnauthorized, "sign in with any name, and the admin token as the password")
			return
		}
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "same-origin")
		handle(w, r)
	}))
}

type statusPage struct {
	Forge           string
	Mode            Mode
	Owed            int
	Queue, Failures []store.Request
	Reviews         []store.Review
}

func (s *service) showStatus(w http.ResponseWriter, r *http.Request) {
	ctx, page := r.Context(), statusPage{Forge: s.server.URL, Mode: s.Policy.Mode}
	var errs [5]error
	page.Owed, errs[0] = s.store.Owed(ctx)
	page.Queue, errs[1] = s.store.Queue(ctx, pageRows)
	page.Failures, errs[2] = s.store.Failures(ctx, pageRows)
	page.Reviews, errs[3] = s.store.RecentReviews(ctx, pageRows)

	var html bytes.Buffer
	errs[4] = template.Must(template.New("status").Funcs(template.FuncMap{
		"link": func(key forge.Ref) string {
			if store.IsQueueEntry(key) {
				key = store.InQueue(key)
			}
			return s.server.RequestURL(key)
		},
		"ago":  func(then time.Time) string { return time.Since(then).Round(time.Second).String() + " ago" },
		"took": func(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', 2, 64) + " s" },
	}).Parse(pageSource)).Execute(&html, page)
	if err := errors.Join(errs[:]...); err != nil {
		answer(w, http.StatusInternalServerError, cause(err))
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = html.WriteTo(w)
}

func (s *service) retry(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, smallBody)
	number, _ := strconv.Atoi(r.PostFormValue("number"))
	ref := key(forge.Ref{Repo: r.PostFormValue("repo"), Number: number})
	if number == 0 || !s.server.ValidRepo(ref.Repo) {
		answer(w, http.StatusBadRequest, "the form names no request")
		return
	}
	if err := s.askNow(r.Context(), wish{Ref: ref, urgency: store.Forced}); err != nil {
		answer(w, http.StatusInternalServerError, cause(err))
		return
	}
	// A relative address holds behind a proxy that adds a prefix.
	w.Header().Set("Location", "status")
	w.WriteHeader(http.StatusSeeOther)
}
