// Package llmtest has fakes of the model APIs. They refuse what the real ones are documented to refuse.
package llmtest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Key is the only key that a fake accepts.
const Key = "fake-model-key"

// Seen is a request that was accepted, in the same form for every API.
type Seen struct {
	Body, System, Prompt string
	// Results are those of all tool calls so far.
	Results   []string
	HasTools  bool
	MaxOutput int
	// Effort is how hard the model was asked to think, if it was.
	Effort string
	Header http.Header
}

// Answer is what a fake does with a request.
type Answer struct {
	Text  string
	Calls []Call
	// Stop is CutOff, Refused or empty.
	Stop string
	// Status, if set, makes Text an error message.
	Status int
	// Raw, if set, writes the whole response itself.
	Raw http.HandlerFunc
	// Queued puts keep-alive blank lines before the response.
	Queued bool
	// Verbose reports all of the allowed output as used.
	Verbose bool
	// Thinks is how many tokens go into thoughts. An answer that then passes the cap is cut off.
	Thinks int
}

// The ways in which an answer can stop early.
const (
	CutOff  = "cut off"
	Refused = "refused"
)

// Call is a tool call with its arguments as JSON.
type Call struct{ Name, Arguments string }

// Server is a fake API on the loopback interface.
type Server struct {
	provider, url string
	t             testing.TB
	script        func(Seen) Answer

	mu   sync.Mutex
	seen []Seen
	// thoughts holds the reasoning that went out with each tool call's id.
	thoughts map[string]string
}

type object = map[string]any

// New starts a fake of "deepseek", "openai", "anthropic" or a "gateway".
// A request that it refuses fails the test.
func New(t testing.TB, provider string, script func(Seen) Answer) *Server {
	s := &Server{provider: provider, t: t, script: script, thoughts: map[string]string{}}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// Getenv gives the variables that point vetdiff at the fake.
func (s *Server) Getenv(name string) string {
	return map[string]string{"VETDIFF_LLM_PROVIDER": s.provider, "VETDIFF_LLM_URL": s.url, "VETDIFF_LLM_KEY": Key,
		"VETDIFF_LLM_MODEL": "fake"}[name]
}

// Requests returns what has been accepted so far.
func (s *Server) Requests() []Seen {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.seen)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	read, write := s.readChat, s.chatResponse
	if s.provider == "anthropic" {
		read, write = s.readMessages, s.messagesResponse
	}
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	seen, err := read(r, body)
	if seen.Body, seen.Header = string(body), r.Header; err == nil {
		s.seen = append(s.seen, seen)
	}
	s.mu.Unlock()
	if err != nil {
		s.t.Errorf("%s refuses the request: %v", s.provider, err)
		respond(w, http.StatusBadRequest, object{"error": object{"message": err.Error()}})
		return
	}
	switch answer := s.script(seen); {
	case answer.Raw != nil:
		answer.Raw(w, r)
	case answer.Status != 0:
		w.Header().Set("Retry-After", "0")
		respond(w, answer.Status, object{"error": object{"message": answer.Text}})
	default:
		input, output := len(body)/3, len(answer.Text)/3+20+answer.Thinks
		if output > seen.MaxOutput {
			answer = Answer{Stop: CutOff}
		}
		if answer.Verbose {
			output = seen.MaxOutput
		}
		s.mu.Lock()
		response := write(answer, input, min(output, seen.MaxOutput))
		s.mu.Unlock()
		if answer.Queued {
			_, _ = io.WriteString(w, "\n\n\r\n")
			_ = http.NewResponseController(w).Flush()
		}
		_ = json.NewEncoder(w).Encode(response)
	}
}

func respond(w http.ResponseWriter, status int, body object) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
