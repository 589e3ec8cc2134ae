package gitea_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/gitea"
)

// Gitea answers 200 with null, or without the base, when it fails to load a request.
func TestHollowAnswerIsAFailureWorthRetrying(t *testing.T) {
	for _, answer := range []string{`null`, `{"number": 1, "state": "open"}`} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, answer)
		}))
		dialer, _ := forge.NewDialer(forge.Server{Kind: gitea.Kind, URL: server.URL})
		connection, _ := dialer.Dial("", forge.FixedToken(""))
		if request, err := connection.PullRequest(t.Context(),
			forge.Ref{Repo: "a/b", Number: 1}); !forge.Transient(err) {
			t.Errorf("%s: got %+v, %v", answer, request, err)
		}
		server.Close()
	}
}
