// Package pages shows the service's inventory to its operator: as HTML without scripts, as JSON and as CSV.
//
// All pages lie in one folder and link to each other by relative addresses, which hold behind a proxy that adds a
// prefix.
package pages

import (
	"bytes"
	"context"
	"crypto/hmac"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/webhook/store"
)

const (
	pageRows    = 50
	maxFormSize = 16 << 10
)

//go:embed templates
var templateFiles embed.FS

// Site is what the pages need of the service.
type Site struct {
	Store  *store.Store
	Server forge.Server
	// Token is the admin token.
	Token string
	// Mode returns a repository's.
	Mode func(repo string) string
	// Review asks for a request's review, or for a repository's scan.
	Review func(context.Context, forge.Ref) error

	templates *template.Template
}

// AddTo adds the routes.
func (s *Site) AddTo(mux *http.ServeMux) {
	s.templates = template.Must(template.New("").Funcs(s.functions()).ParseFS(templateFiles, "templates/*"))
	for pattern, handle := range map[string]handler{
		"GET /{$}":          s.page("overview", s.overview),
		"GET /repositories": s.page("repositories", s.repositories),
		"GET /rules":        s.page("rules", s.rules),
		"GET /issues":       s.page("issues", s.issues),
		"GET /issue":        s.page("issue", s.issue),
		"POST /issue":       s.dismiss,
		"GET /dismissals":   s.page("dismissals", s.dismissals),
		"GET /status":       s.page("status", s.status),
		"POST /status":      s.retry,
		"GET /preview":      s.page("preview", s.preview),
		"GET /issues.csv":   s.csv,
		"GET /api/issues":   s.json,
	} {
		mux.Handle(pattern, s.forAdmin(handle))
	}
}

type handler func(http.ResponseWriter, *http.Request) error

// refusal is an error that is the visitor's, with its status.
type refusal struct {
	status int
	text   string
}

func (r refusal) Error() string { return r.text }

func badRequest(text string) error { return refusal{http.StatusBadRequest, text} }

// forAdmin asks for the admin token: as a bearer token, or as a password with any name.
func (s *Site) forAdmin(handle handler) http.Handler {
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, given, _ := r.BasicAuth()
		if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			given = token
		}
		// Hashing first hides the token's length too.
		if !hmac.Equal(forge.Sign(nil, []byte(given)), forge.Sign(nil, []byte(s.Token))) {
			w.Header().Set("WWW-Authenticate", `Basic realm="vetdiff", charset="UTF-8"`)
			http.Error(w, "sign in with any name, and the admin token as the password", http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Security-Policy",
			"default-src 'none'; style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "same-origin")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		r.Body = http.MaxBytesReader(w, r.Body, maxFormSize)
		err := handle(w, r)
		if refused, is := errors.AsType[refusal](err); is {
			http.Error(w, refused.text, refused.status)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	}))
}

// page renders the template of that name with what load returns.
func (s *Site) page(name string, load func(*http.Request) (any, error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		content, err := load(r)
		if err != nil {
			return err
		}
		var html bytes.Buffer
		if err := s.templates.ExecuteTemplate(&html, name+".html", content); err != nil {
			return err
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = html.WriteTo(w)
		return nil
	}
}

// seeOther keeps the address relative, which http.Redirect would not.
func seeOther(w http.ResponseWriter, address string) {
	w.Header().Set("Location", address)
	w.WriteHeader(http.StatusSeeOther)
}
