package llmtest

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
)

type chatRequest struct {
	Model    string `json:"model"`
	Messages []struct {
		Role      string  `json:"role"`
		Content   *string `json:"content"`
		Reasoning string  `json:"reasoning_content"`
		CallID    string  `json:"tool_call_id"`
		Calls     []struct {
			ID       string `json:"id"`
			Type     string `json:"type"`
			Function object `json:"function"`
		} `json:"tool_calls"`
	} `json:"messages"`
	Tools []struct {
		Type     string `json:"type"`
		Function struct {
			Name, Description string
			Parameters        object
		} `json:"function"`
	} `json:"tools"`
	Effort              string `json:"reasoning_effort"`
	MaxTokens           int    `json:"max_tokens"`
	MaxCompletionTokens int    `json:"max_completion_tokens"`
	ResponseFormat      struct {
		Type   string `json:"type"`
		Schema object `json:"json_schema"`
	} `json:"response_format"`
}

// decodeStrictly refuses unknown fields, among them temperature and tool_choice, which some models reject.
func decodeStrictly(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (s *Server) readChat(r *http.Request, body []byte) (Seen, error) {
	var request chatRequest
	switch err := decodeStrictly(body, &request); {
	case err != nil:
		return Seen{}, err
	case r.Method != http.MethodPost || r.URL.Path != "/v1/chat/completions" ||
		r.Header.Get("Authorization") != "Bearer "+Key:
		return Seen{}, errors.New("wrong method, path or key")
	case s.provider == "openai" && request.MaxTokens != 0, s.provider == "deepseek" && request.MaxCompletionTokens != 0:
		return Seen{}, errors.New("the output is capped by the wrong field")
	case s.provider == "deepseek" && !slices.Contains([]string{"", "low", "high", "max"}, request.Effort):
		return Seen{}, errors.New("unknown reasoning_effort")
	case s.provider == "deepseek" && request.ResponseFormat.Type == "json_schema":
		return Seen{}, errors.New("this response_format is unavailable")
	case request.ResponseFormat.Type == "json_object" && !strings.Contains(strings.ToLower(string(body)), " json"):
		return Seen{}, errors.New("JSON mode needs the word json in the prompt")
	}
	return s.readChatHistory(request)
}

func (s *Server) readChatHistory(request chatRequest) (Seen, error) {
	seen := Seen{HasTools: request.Tools != nil, MaxOutput: request.MaxTokens + request.MaxCompletionTokens}
	seen.Effort = request.Effort
	var unanswered []string
	for _, message := range request.Messages {
		if message.Content == nil || (message.Role == "tool") != slices.Contains(unanswered, message.CallID) ||
			message.Role != "tool" && len(unanswered) > 0 {
			return seen, errors.New("a message has no content, or results do not follow their calls")
		}
		switch message.Role {
		case "system":
			seen.System = *message.Content
		case "user":
			seen.Prompt = *message.Content
		case "tool":
			seen.Results = append(seen.Results, *message.Content)
			unanswered = slices.DeleteFunc(unanswered, func(id string) bool { return id == message.CallID })
		}
		for _, call := range message.Calls {
			if unanswered = append(unanswered, call.ID); message.Reasoning != s.thoughts[call.ID] {
				return seen, errors.New("reasoning_content must be passed back")
			}
		}
	}
	if len(unanswered) > 0 || seen.MaxOutput < 1 {
		return seen, errors.New("a call has no result, or the output has no cap")
	}
	return seen, nil
}

func (s *Server) chatResponse(answer Answer, input, output int) object {
	message, reason, thought := object{"role": "assistant", "content": answer.Text}, "stop", ""
	if s.provider == "deepseek" {
		thought = rand.Text()
		message["reasoning_content"] = thought
	}
	var calls []object
	for _, call := range answer.Calls {
		id := "call_" + rand.Text()
		s.thoughts[id] = thought
		calls = append(calls, object{"id": id, "type": "function",
			"function": object{"name": call.Name, "arguments": call.Arguments}})
	}
	switch {
	case calls != nil:
		message["tool_calls"], message["content"], reason = calls, nil, "tool_calls"
	case answer.Stop == CutOff:
		reason = "length"
	case answer.Stop == Refused:
		message["refusal"] = "I cannot help with that."
	}
	return object{
		"choices": []object{{"index": 0, "message": message, "finish_reason": reason}},
		"usage":   object{"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output},
	}
}
