package plugin

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
)

const (
	protocolVersion = 1
	maxMessageBytes = 16 << 20
)

// The error codes of JSON-RPC 2.0 that are used, and one of our own.
const (
	codeUnknownMethod = -32601
	codeRefused       = 1
)

// message is one line of JSON-RPC 2.0, in either direction.
type message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method,omitempty"`
	Params  json.RawMessage `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *answerError    `json:"error,omitempty"`
}

// answerError is an error that came as a proper answer, after which the conversation goes on.
type answerError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *answerError) Error() string { return fmt.Sprintf("%.1000s", e.Message) }

var errClosed = errors.New("it closed its output")

// handler answers the requests that a plugin makes while it works on one of ours.
type handler func(method string, params json.RawMessage) (any, error)

// conversation has one request open at a time.
type conversation struct {
	to     *json.Encoder
	from   *bufio.Scanner
	lastID int
}

func newConversation(to io.Writer, from io.Reader) *conversation {
	c := &conversation{to: json.NewEncoder(to), from: bufio.NewScanner(from)}
	c.from.Buffer(nil, maxMessageBytes)
	return c
}

func (c *conversation) call(method string, params, result any, handle handler) error {
	c.lastID++
	id := strconv.Itoa(c.lastID)
	// A plugin that has stopped reading has more to say in its output and its exit than the broken pipe has.
	_ = c.to.Encode(map[string]any{"jsonrpc": "2.0", "id": c.lastID, "method": method, "params": params})
	for {
		received, err := c.receive()
		switch {
		case err != nil:
			return err
		case received.Method != "":
			c.answer(received, handle)
		case string(received.ID) != id:
			return fmt.Errorf("it answered request %.20s while request %s was open", received.ID, id)
		case received.Error != nil:
			return received.Error
		default:
			if err := json.Unmarshal(received.Result, result); err != nil {
				return fmt.Errorf("its answer to %s is malformed: %w", method, err)
			}
			return nil
		}
	}
}

func (c *conversation) receive() (received message, err error) {
	switch {
	case c.from.Scan():
	case errors.Is(c.from.Err(), bufio.ErrTooLong):
		return received, fmt.Errorf("it wrote a line longer than the limit of %d MB", maxMessageBytes>>20)
	default:
		return received, errClosed
	}
	if json.Unmarshal(c.from.Bytes(), &received) != nil || received.Version != "2.0" {
		return received, fmt.Errorf("it wrote %.200q, which is not JSON-RPC 2.0; logs go to stderr", c.from.Bytes())
	}
	return received, nil
}

func (c *conversation) answer(request message, handle handler) {
	if request.ID == nil {
		return
	}
	reply := message{Version: "2.0", ID: request.ID}
	result, err := handle(request.Method, request.Params)
	if err == nil {
		reply.Result, err = json.Marshal(result)
	}
	if known, ok := errors.AsType[*answerError](err); ok {
		reply.Error = known
	} else if err != nil {
		reply.Error = &answerError{codeRefused, err.Error()}
	}
	_ = c.to.Encode(reply)
}

func noRequests(method string, _ json.RawMessage) (any, error) {
	return nil, &answerError{codeUnknownMethod, fmt.Sprintf("the method %.50q is not available here", method)}
}
