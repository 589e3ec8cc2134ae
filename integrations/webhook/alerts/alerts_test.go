package alerts

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestSlackGetsReviewedTextOnlyAsPlainText(t *testing.T) {
	var sent struct {
		Text   string
		Blocks []struct{ Text struct{ Type, Text string } }
	}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_ = json.NewDecoder(r.Body).Decode(&sent)
	}))
	defer server.Close()
	receiver, _ := NewReceiver(server.URL, "Slack")
	if err := receiver.Send(t.Context(),
		Alert{Kind: "secret", Repository: "a/b", Path: "<!channel>", URL: "https://example.invalid"}); err != nil {
		t.Fatal(err)
	}
	if sent.Text != "New secret in a/b" || len(sent.Blocks) != 2 ||
		strings.Contains(sent.Blocks[0].Text.Text, "channel") ||
		sent.Blocks[1].Text.Type != "plain_text" {
		t.Errorf("got %+v", sent)
	}
}

func TestFailuresNeverRepeatTheAddress(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusFound))
	receiver, _ := NewReceiver(server.URL+"/private-part", "")
	redirected := receiver.Send(t.Context(), Alert{})
	server.Close()
	_, malformed := NewReceiver("private-part", "")
	for _, err := range []error{redirected, receiver.Send(t.Context(), Alert{}), malformed} {
		if err == nil || strings.Contains(err.Error(), "private-part") {
			t.Errorf("got %v", err)
		}
	}
}
