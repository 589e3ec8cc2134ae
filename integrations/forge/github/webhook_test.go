package github

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/review/git"
)

// TestPublishedExamples reads api.github.com/index.json of the npm package @octokit/webhooks-examples.
func TestPublishedExamples(t *testing.T) {
	path := os.Getenv("GITHUB_WEBHOOK_EXAMPLES")
	if path == "" && os.Getenv("CI") == "" {
		t.Skip("GITHUB_WEBHOOK_EXAMPLES is not set")
	}
	var events []struct {
		Name     string
		Examples []json.RawMessage
	}
	if saved, err := os.ReadFile(path); err != nil || json.Unmarshal(saved, &events) != nil {
		t.Fatalf("cannot read the examples at %q: %v", path, err)
	}
	read, started := 0, 0
	for _, kind := range events {
		for _, body := range kind.Examples {
			var said struct{ Action string }
			_ = json.Unmarshal(body, &said)
			event, err := parseEvent(http.Header{"X-Github-Event": {kind.Name}}, body)
			starts := kind.Name == "pull_request" &&
				slices.Contains([]string{"opened", "reopened", "ready_for_review", "synchronize"}, said.Action)
			if kind.Name == "merge_group" && said.Action == "checks_requested" {
				if starts = true; event.Queued == nil || !git.IsCommitID(event.Queued.Base) {
					t.Fatalf("merge_group: got %+v, %v", event, err)
				}
				event.Target = event.Queued.Target
			}
			if pushed := event.Push != nil && len(event.Push.Commit) == 40 &&
				Kind.ValidRepo(event.Repo); pushed != (kind.Name == "push") {
				t.Errorf("%s: got %+v", kind.Name, event)
			}
			if strings.HasSuffix(kind.Name, "_comment") && said.Action == "created" {
				checkAsCommand(t, kind.Name, body)
			}
			if err != nil || starts != (event.Number > 0 && Kind.ValidRepo(event.Repo) && git.IsCommitID(event.Head) &&
				event.Target != "") {
				t.Errorf("%s %s: got %+v, %v", kind.Name, said.Action, event, err)
			}
			if read++; starts {
				started++
			}
		}
	}
	if t.Logf("%d payloads, of which %d start a review", read, started); started == 0 {
		t.Error("no example starts a review")
	}
}

// checkAsCommand puts a command in a published comment. It counts exactly if the comment is on a request.
func checkAsCommand(t *testing.T, name string, body []byte) {
	var payload map[string]any
	_ = json.Unmarshal(body, &payload)
	payload["comment"].(map[string]any)["body"] = "/vetdiff help"
	issue, _ := payload["issue"].(map[string]any)
	body, _ = json.Marshal(payload)
	event, err := parseEvent(http.Header{"X-Github-Event": {name}}, body)
	if onRequest := payload["pull_request"] != nil || issue["pull_request"] != nil; err != nil ||
		onRequest != (event.Commanded && event.Number > 0) {
		t.Errorf("%s: got %+v, %v", name, event, err)
	}
}

func TestFormEncodedDelivery(t *testing.T) {
	body := url.Values{
		"payload": {`{"action": "closed", "repository": {"full_name": "a/b"}, "pull_request": {"number": 7}}`},
	}.Encode()
	event, err := parseEvent(http.Header{"X-Github-Event": {"pull_request"},
		"Content-Type": {"application/x-www-form-urlencoded"}}, []byte(body))
	if err != nil || event.Ref != (forge.Ref{Repo: "a/b", Number: 7}) {
		t.Errorf("got %+v, %v", event, err)
	}
}

func TestAPIAddresses(t *testing.T) {
	for root, want := range map[string]string{
		"https://github.com":       "https://api.github.com/ https://api.github.com/graphql",
		"https://corp.ghe.com":     "https://api.corp.ghe.com/ https://api.corp.ghe.com/graphql",
		"https://example.org/code": "https://example.org/code/api/v3/ https://example.org/code/api/graphql",
	} {
		if c, err := newClient(forge.Server{URL: root}, nil); err != nil ||
			c.api.BaseURL.String()+" "+c.graphQL != want {
			t.Errorf("%s: got %s %s, %v", root, c.api.BaseURL, c.graphQL, err)
		}
	}
}
