package llm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vetdiff/vetdiff/review/agent"
)

// Probe tests the connection with one small request that holds no code, and says how it went.
func (c *Client) Probe(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request := agent.Request{
		System: "This is a test of the connection.", Prompt: "Call the tool named ready.", MaxOutput: 256,
		Tools: []agent.Tool{
			{
				Name: "ready", Description: "Confirms the connection.",
				Parameters: []byte(`{"type":"object","properties":{}}`),
			},
		},
	}
	reply, err := c.Complete(ctx, request)
	if errors.Is(err, agent.ErrNoTools) {
		request.Tools, request.Prompt = nil, "Say ready."
		reply, err = c.Complete(ctx, request)
	}
	// A thinking model may not finish in so few tokens, but it has answered.
	if err != nil && reply.Turn == nil {
		return "", err
	}
	if len(reply.Calls) == 0 {
		return fmt.Sprintf("%s at %s answers, but called no tool; it may do better with VETDIFF_LLM_TOOLS=off", c.model,
			c.Host()), nil
	}
	return fmt.Sprintf("%s at %s answers and calls tools", c.model, c.Host()), nil
}
