package gitlab

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

func TestSignedWebhooks(t *testing.T) {
	key, now := []byte("thirty-two bytes of signing key!"), time.Now()
	secret := "whsec_" + base64.StdEncoding.EncodeToString(key)
	signed := func(id, body string, at time.Time) http.Header {
		mac := hmac.New(sha256.New, key)
		_, _ = fmt.Fprintf(mac, "%s.%d.%s", id, at.Unix(), body)
		return http.Header{
			"Webhook-Id": {"1"}, "Webhook-Timestamp": {fmt.Sprint(at.Unix())},
			"Webhook-Signature": {"v1,b2xk v1," + base64.StdEncoding.EncodeToString(mac.Sum(nil))},
		}
	}
	for name, c := range map[string]struct {
		header http.Header
		secret string
		want   bool
	}{
		"signed":                  {signed("1", "{}", now), secret, true},
		"another body":            {signed("1", "[]", now), secret, false},
		"another id":              {signed("2", "{}", now), secret, false},
		"replayed":                {signed("1", "{}", now.Add(-time.Hour)), secret, false},
		"the key as a bare token": {http.Header{"X-Gitlab-Token": {secret}}, secret, false},
		"a secret token":          {http.Header{"X-Gitlab-Token": {"plain"}}, "plain", true},
		"nothing":                 {http.Header{}, "plain", false},
	} {
		if verify(c.header, []byte("{}"), c.secret, now) != c.want {
			t.Errorf("%s: want %t", name, c.want)
		}
	}
}

// TestPublishedExamples reads the examples of GitLab's documentation, as our client library keeps them for its own
// tests.
func TestPublishedExamples(t *testing.T) {
	library, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}",
		"github.com/xanzy/go-gitlab").Output()
	if err != nil {
		t.Fatal(err)
	}
	pushed := func(e forge.Event) bool { return e.Push != nil && len(e.Push.Commit) == 40 }
	for file, c := range map[string]struct {
		event string
		holds func(forge.Event) bool
	}{
		"push":     {"Push Hook", func(e forge.Event) bool { return pushed(e) && e.Push.Branch == "master" }},
		"tag_push": {"Tag Push Hook", func(e forge.Event) bool { return pushed(e) && e.Push.Branch == "" }},
		"pipeline": {
			"Pipeline Hook", func(e forge.Event) bool { return e.Number == 1 && len(e.PipelineOn) == 40 },
		},
		"merge_request":      {"Merge Request Hook", func(e forge.Event) bool { return e.Number == 1 }},
		"note_merge_request": {"Note Hook", func(e forge.Event) bool { return e.Number == 1 && e.Commanded }},
		"note_issue":         {"Note Hook", func(e forge.Event) bool { return e == forge.Event{} }},
	} {
		body, err := os.ReadFile(
			filepath.Join(strings.TrimSpace(string(library)), "testdata", "webhooks", file+".json"))
		if err != nil {
			t.Fatal(err)
		}
		body = bytes.ReplaceAll(body, []byte(`"note": "`), []byte(`"note": "/vetdiff help `))
		event, err := parseEvent(http.Header{"X-Gitlab-Event": {c.event}}, body)
		if err != nil || !c.holds(event) || event.Repo != "" && !Kind.ValidRepo(event.Repo) {
			t.Errorf("%s: got %+v, %v", file, event, err)
		}
	}
}
