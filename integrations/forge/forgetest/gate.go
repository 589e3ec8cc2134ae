package forgetest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
)

// Fault is what goes wrong with one call.
type Fault int

// The faults.
const (
	None Fault = iota
	// RateLimit answers 429, and asks for no wait so that tests stay quick.
	RateLimit
	// Outage answers 502 without doing anything.
	Outage
	// LostAnswer does what was asked, and then answers 502.
	LostAnswer
)

// Call is one request to a forge's API.
type Call struct {
	Method, URL, Body string
}

// Writes reports whether the call means to change something.
func (c Call) Writes() bool {
	return c.Method != http.MethodGet && !strings.Contains(c.Body, `"query":"query`)
}

// Gate stands before a forge, notes the calls to its API and makes some fail.
type Gate struct {
	mu     sync.Mutex
	calls  []Call
	faults func(Call) Fault
}

// Inject sets the function that picks each call's fault. It is never called concurrently.
func (g *Gate) Inject(faults func(Call) Fault) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.faults = faults
}

// Calls returns the calls so far.
func (g *Gate) Calls() []Call {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.calls)
}

// Writes counts the attempts to change something.
func (g *Gate) Writes() int {
	return len(slices.DeleteFunc(g.Calls(), func(call Call) bool { return !call.Writes() }))
}

func (g *Gate) before(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fault := None
		if strings.Contains(r.URL.Path, "/api/") {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			fault = g.note(Call{r.Method, r.URL.RequestURI(), string(body)})
		}
		switch fault {
		case None:
			next.ServeHTTP(w, r)
		case RateLimit:
			w.Header().Set("Retry-After", "0")
			http.Error(w, `{"message":"slow down"}`, http.StatusTooManyRequests)
		case LostAnswer:
			next.ServeHTTP(httptest.NewRecorder(), r)
			fallthrough
		case Outage:
			http.Error(w, "<html>Bad Gateway</html>", http.StatusBadGateway)
		}
	})
}

func (g *Gate) note(call Call) Fault {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.calls = append(g.calls, call); g.faults == nil {
		return None
	}
	return g.faults(call)
}
