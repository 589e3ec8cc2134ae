package llm

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/agent"
)

const dialect = `{"choices": [{"finish_reason": "tool_calls", "message": {
	"content": [{"type": "thinking", "thinking": [{"text": "hm"}]}, {"type": "text", "text": "so"}],
	"tool_calls": [{"id": "1", "function": {"name": "search", "arguments": {"pattern":"a"}}}]}}]}`

func TestDialectsOfChat(t *testing.T) {
	reply, err := chat{}.decode([]byte(dialect), agent.Request{})
	if err != nil || reply.Text != "so" || string(reply.Calls[0].Arguments) != `{"pattern":"a"}` {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestOllamaCutsAreNoticed(t *testing.T) {
	request := agent.Request{Prompt: strings.Repeat("        total += 1\n", 1250)}
	for counted, want := range map[int]bool{0: false, 6200: false, 4098: false, 4096: true, 2050: true, 300: true} {
		if wasCut(counted, request) != want {
			t.Errorf("with %d tokens counted, want %t", counted, want)
		}
	}
}

// Whatever a server answers is either an error or a turn that can be sent back.
func FuzzResponse(f *testing.F) {
	f.Add(200, dialect)
	f.Add(200, `{"content": [{"type": "tool_use", "id": "1", "input": {}}], `+
		`"stop_reason": "tool_use", "usage": {"input_tokens": 1}}`)
	f.Add(429, ": keep-alive\n"+`[{"error": {"message": "bad s3cr3t", "code": 429}}]`)
	f.Fuzz(func(t *testing.T, status int, content string) {
		for _, p := range []protocol{chat{cutsPrompts: true}, messages{}} {
			c := &Client{protocol: p, address: &url.URL{}, key: "s3cr3t"}
			reply, err := c.read(&http.Response{StatusCode: status}, withoutKeepAlives([]byte(content)),
				agent.Request{})
			if err != nil {
				if strings.Contains(err.Error(), c.key) {
					t.Fatalf("the key is in %q", err)
				}
				continue
			}
			next := c.Body(agent.Request{Rounds: []agent.Round{{Reply: reply,
				Results: make([]string, len(reply.Calls))}}})
			if status != http.StatusOK || !json.Valid(next) {
				t.Fatalf("status %d led to %s", status, next)
			}
		}
	})
}
