package llm

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// refusal is a response that holds an error and no answer.
type refusal struct {
	host   string
	status int
	// message is for people, and code is for programs. Either may be empty.
	message, code string
	// wait is how long the server asks to be left alone.
	wait time.Duration
}

// readRefusal finds the error in a response, and drops the key and the extra headers, which servers repeat.
func (c *Client) readRefusal(status int, response []byte) *refusal {
	// Gemini's compatible endpoint wraps its error in a list.
	response = bytes.Trim(response, "[] \t\r\n")
	var nested struct {
		Error struct {
			Message, Type, Code string
			Details             struct {
				Code string `json:"error_code"`
			}
		}
	}
	var flat struct{ Error, Message, Detail string }
	// A server uses one form or the other, or neither.
	_, _ = json.Unmarshal(response, &nested), json.Unmarshal(response, &flat)
	e := nested.Error
	message := cmp.Or(e.Message, flat.Error, flat.Message, flat.Detail)
	if c.key != "" {
		message = strings.ReplaceAll(message, c.key, "***")
	}
	for _, values := range c.headers {
		// A short value is a switch or a version, and would blot out other words.
		if secret := strings.TrimPrefix(values[0], "Bearer "); len(secret) >= 8 {
			message = strings.ReplaceAll(message, secret, "***")
		}
	}
	return &refusal{host: c.Host(), status: status, message: message,
		code: e.Type + " " + e.Code + " " + e.Details.Code}
}

func (r *refusal) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", r.status, http.StatusText(r.status)))
	return fmt.Sprintf("%s answered %s: %s", r.host, status, cmp.Or(r.message, "no reason given"))
}

func (r *refusal) mentions(words ...string) bool {
	text := strings.ToLower(r.message + " " + r.code)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// objectsTo reports whether the server found fault with the request, in one of these words.
// Some builds of llama.cpp do that with status 500.
func (r *refusal) objectsTo(words ...string) bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusUnprocessableEntity, http.StatusInternalServerError},
		r.status) && r.mentions(words...)
}

// isPassing reports whether the same request may succeed later. OpenAI and Anthropic use 429 for spent credit too.
func (r *refusal) isPassing() bool {
	switch r.status {
	case http.StatusTooManyRequests:
		return !r.mentions("insufficient_quota", "spend_limit", "request too large")
	case http.StatusRequestTimeout, http.StatusConflict:
		return true
	}
	return r.status >= http.StatusInternalServerError && r.status != http.StatusNotImplemented &&
		!r.objectsTo("tool", "schema")
}

// isAboutSize reports whether a smaller request would do.
func (r *refusal) isAboutSize() bool {
	return r.status == http.StatusRequestEntityTooLarge || r.mentions("request too large") ||
		r.objectsTo("context length", "context size", "context_length", "context limit", "too long") ||
		r.isAboutOutputCap()
}

// isAboutOutputCap reports whether the cap on the answer is above the model's, or leaves its context no room for the
// prompt.
func (r *refusal) isAboutOutputCap() bool {
	return !r.isAboutCapField() && r.objectsTo("max_tokens", "max_completion_tokens", "in the completion",
		"output tokens")
}

// isAboutCapField reports whether the server does not know the field that held the cap.
func (r *refusal) isAboutCapField() bool {
	return r.objectsTo("max_tokens", "max_completion_tokens") &&
		r.mentions("unsupported", "not supported", "unrecognized", "unknown", "not permitted", "instead")
}
