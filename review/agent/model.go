package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// Model is a chat API.
type Model interface {
	// Name is shown in the report.
	Name() string
	// Identity differs between models, servers and accounts. It is only ever hashed.
	Identity() string
	// Body returns exactly what Complete would send.
	Body(Request) []byte
	// Complete makes one request. Even with an error, the reply counts the tokens that were spent.
	Complete(context.Context, Request) (Reply, error)
}

var (
	// ErrAnswer marks a refusal, or a blank, cut-off or malformed answer. Other requests may fare better.
	ErrAnswer = errors.New("unusable answer")
	// ErrCutOff marks an answer that stopped before its end.
	ErrCutOff = fmt.Errorf("%w: it was cut off", ErrAnswer)
	// ErrNoTools marks a request that the server refused for offering tools.
	ErrNoTools = errors.New("the model takes no tools")
	// ErrTooLarge marks a request that does not fit the model's context. Smaller ones may.
	ErrTooLarge = errors.New("too much for the model")
)

// Request is a conversation so far.
type Request struct {
	System string
	// Shared comes before Prompt, and is the same in every pass, so that the provider can cache it.
	Shared, Prompt string
	Rounds         []Round
	Tools          []Tool
	// AnswerSchema is the JSON Schema of the answer, for servers that can hold a model to one.
	AnswerSchema json.RawMessage
	MaxOutput    int
}

// Round is a reply that called tools, with a result for each call.
type Round struct {
	Reply   Reply
	Results []string
}

// Tool describes a function that the model may call.
type Tool struct {
	Name, Description string
	Parameters        json.RawMessage
}

// Reply is one turn of the model.
type Reply struct {
	Text  string
	Calls []Call
	// Turn is the turn in the API's own form, which goes back whole, reasoning included.
	Turn json.RawMessage
	// Tokens counts input and output. Output is the reply's share, thoughts included.
	// They are zero if the server did not say.
	Tokens, Output int
}

// Call is the model's wish to use a tool.
type Call struct {
	ID, Name  string
	Arguments json.RawMessage
}
