package llmtest

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
)

type messagesRequest struct {
	Model     string                  `json:"model"`
	System    string                  `json:"system"`
	MaxTokens int                     `json:"max_tokens"`
	Output    struct{ Effort string } `json:"output_config"`
	Messages  []struct {
		Role    string  `json:"role"`
		Content []block `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Name, Description string
		InputSchema       object `json:"input_schema"`
	} `json:"tools"`
}

type block struct {
	Type, Text, Thinking, Signature, ID, Name, Content string
	Input                                              object
	ToolUseID                                          string `json:"tool_use_id"`
	CacheControl                                       object `json:"cache_control"`
}

func (s *Server) readMessages(r *http.Request, body []byte) (Seen, error) {
	var request messagesRequest
	switch err := decodeStrictly(body, &request); {
	case err != nil:
		return Seen{}, err
	case r.Method != http.MethodPost || r.URL.Path != "/v1/messages" || r.Header.Get("X-Api-Key") != Key ||
		r.Header.Get("Anthropic-Version") != "2023-06-01":
		return Seen{}, errors.New("wrong method, path, key or version")
	case request.MaxTokens < 1 || len(request.Messages)%2 == 0:
		return Seen{}, errors.New("max_tokens is required, and the last turn must be the user's")
	case bytes.Count(body, []byte(`"cache_control":`)) > 4:
		return Seen{}, errors.New("at most 4 blocks may have cache_control")
	case len(request.Messages) > 1 && request.Tools == nil:
		return Seen{}, errors.New("tool_use blocks need tools")
	}
	seen := Seen{System: request.System, HasTools: request.Tools != nil, MaxOutput: request.MaxTokens}
	seen.Effort = request.Output.Effort
	var unanswered []string
	for i, message := range request.Messages {
		if message.Role != []string{"user", "assistant"}[i%2] {
			return seen, errors.New("roles must alternate")
		}
		for _, b := range message.Content {
			switch {
			case b.Type == "text" && b.Text != "":
				if i == 0 {
					seen.Prompt += b.Text
				}
			case b.Type == "thinking":
			case b.Type == "tool_use" && message.Content[0].Signature == s.thoughts[b.ID]:
				unanswered = append(unanswered, b.ID)
			case b.Type == "tool_result" && slices.Contains(unanswered, b.ToolUseID):
				seen.Results = append(seen.Results, b.Content)
				unanswered = slices.DeleteFunc(unanswered, func(id string) bool { return id == b.ToolUseID })
			default:
				return seen, errors.New("a block is empty, answers no call, or has lost its thinking")
			}
		}
		if message.Role == "user" && len(unanswered) > 0 {
			return seen, errors.New("a tool_use has no tool_result")
		}
	}
	return seen, nil
}

func (s *Server) messagesResponse(answer Answer, input, output int) object {
	signature, reason := rand.Text(), "end_turn"
	content := []object{{"type": "thinking", "thinking": "…", "signature": signature}}
	if answer.Text != "" {
		content = append(content, object{"type": "text", "text": answer.Text})
	}
	for _, call := range answer.Calls {
		id := "toolu_" + rand.Text()
		s.thoughts[id], reason = signature, "tool_use"
		content = append(content, object{"type": "tool_use", "id": id, "name": call.Name,
			"input": json.RawMessage(call.Arguments)})
	}
	return object{
		"type": "message", "role": "assistant", "content": content,
		"stop_reason": cmp.Or(map[string]string{CutOff: "max_tokens", Refused: "refusal"}[answer.Stop], reason),
		"usage": object{"input_tokens": input / 2, "cache_read_input_tokens": input - input/2,
			"output_tokens": output},
	}
}
