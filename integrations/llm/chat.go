package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/agent"
)

// chat is OpenAI's Chat Completions, as one server speaks it.
type chat struct {
	// capsCompletion servers take the answer's bound in max_completion_tokens, and the others in max_tokens.
	capsCompletion bool
	// onlyJSONMode servers can be asked for JSON, but not for a schema.
	onlyJSONMode bool
	// cutsPrompts servers drop what exceeds their context without saying so.
	cutsPrompts bool
}

func (chat) endpoint(base string) string {
	return strings.TrimSuffix(cmp.Or(base, "/v1"), "/chat/completions") + "/chat/completions"
}

func (chat) authorise(header http.Header, key string) {
	if key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
}

func (c chat) encode(request agent.Request, with tuning) object {
	history := []any{object{"role": "system", "content": request.System},
		object{"role": "user", "content": request.Shared + request.Prompt}}
	for _, round := range request.Rounds {
		history = append(history, round.Reply.Turn)
		for i, call := range round.Reply.Calls {
			history = append(history, object{"role": "tool", "tool_call_id": call.ID, "content": round.Results[i]})
		}
	}
	capField := "max_tokens"
	if c.capsCompletion != with.otherCap {
		capField = "max_completion_tokens"
	}
	body := object{"model": with.model, "messages": history, capField: request.MaxOutput}
	if with.effort != "" {
		body["reasoning_effort"] = with.effort
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"type": "function",
			"function": object{"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters}})
	}
	switch {
	// Many servers cannot both hold a model to a format and let it call tools.
	case tools != nil:
		body["tools"] = tools
	case request.AnswerSchema == nil:
	case c.onlyJSONMode:
		body["response_format"] = object{"type": "json_object"}
	default:
		body["response_format"] = object{"type": "json_schema",
			"json_schema": object{"name": "answer", "strict": true, "schema": request.AnswerSchema}}
	}
	return body
}

type chatResponse struct {
	Choices []struct {
		Message      json.RawMessage `json:"message"`
		FinishReason string          `json:"finish_reason"`
	} `json:"choices"`
	Usage struct {
		Input  int `json:"prompt_tokens"`
		Output int `json:"completion_tokens"`
		Total  int `json:"total_tokens"`
	} `json:"usage"`
}

type chatMessage struct {
	Content   json.RawMessage `json:"content"`
	Refusal   string          `json:"refusal"`
	ToolCalls []struct {
		ID       string `json:"id"`
		Function struct {
			Name      string          `json:"name"`
			Arguments json.RawMessage `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

func (c chat) decode(response []byte, request agent.Request) (agent.Reply, error) {
	var parsed chatResponse
	if err := parse(response, &parsed); err != nil {
		return agent.Reply{}, err
	}
	reply := agent.Reply{Tokens: max(parsed.Usage.Total, parsed.Usage.Input+parsed.Usage.Output)}
	// Some servers count thoughts only in the total.
	reply.Output = reply.Tokens - parsed.Usage.Input
	var message chatMessage
	var turn map[string]json.RawMessage
	if len(parsed.Choices) == 0 || json.Unmarshal(parsed.Choices[0].Message, &message) != nil ||
		json.Unmarshal(parsed.Choices[0].Message, &turn) != nil || turn == nil {
		return reply, unusable("it holds no message")
	}
	// DeepSeek sends null content beside tool calls, but wants a string back.
	if message.Content == nil || string(message.Content) == "null" {
		turn["content"] = []byte(`""`)
	}
	reply.Text = textOf(message.Content)
	reply.Turn, _ = json.Marshal(turn) // Its parts have just been parsed.
	for _, call := range message.ToolCalls {
		reply.Calls = append(reply.Calls, agent.Call{ID: call.ID, Name: call.Function.Name,
			Arguments: unquoted(call.Function.Arguments)})
	}
	switch reason := parsed.Choices[0].FinishReason; {
	case message.Refusal != "" || reason == "content_filter":
		return reply, unusable("the model refused")
	case c.cutsPrompts && wasCut(parsed.Usage.Input, request):
		return reply, fmt.Errorf("%w: the server cut the prompt short; raise OLLAMA_CONTEXT_LENGTH", agent.ErrTooLarge)
	case slices.Contains(earlyStops, reason):
		return reply, agent.ErrCutOff
	}
	return reply, nil
}

// earlyStops are the reasons that OpenAI, DeepSeek, vLLM, Mistral and OpenRouter give for an unfinished answer.
var earlyStops = []string{"length", "insufficient_system_resource", "aborted", "abort", "model_length", "error"}

// textOf reads content that is a string, or a list of parts with the model's thoughts among them.
func textOf(content json.RawMessage) (text string) {
	var parts []struct{ Type, Text string }
	if json.Unmarshal(content, &text) != nil && json.Unmarshal(content, &parts) == nil {
		for _, part := range parts {
			if part.Type == "text" {
				text += part.Text
			}
		}
	}
	return text
}

// unquoted reads a call's arguments. They should be JSON inside a string, but some servers leave out the string.
func unquoted(arguments json.RawMessage) json.RawMessage {
	var inner string
	if json.Unmarshal(arguments, &inner) == nil {
		return []byte(inner)
	}
	return arguments
}

// wasCut tells from Ollama's count of tokens that it dropped some. It drops whole turns, or trims
// the prompt to its context, or to two tokens more than half of that. Contexts are powers of two.
func wasCut(counted int, request agent.Request) bool {
	const smallestContext, usualBytesPerToken, mostBytesPerToken = 1024, 4, 6
	size := visibleBytes(request.System) + visibleBytes(request.Shared+request.Prompt)
	for _, round := range request.Rounds {
		size += visibleBytes(strings.Join(round.Results, ""))
	}
	isContext := func(n int) bool { return n >= smallestContext && n&(n-1) == 0 }
	return counted > 0 && counted*mostBytesPerToken < size || isContext(counted) ||
		isContext(counted-2) && counted*usualBytesPerToken < size
}

func visibleBytes(text string) int {
	return len(text) - strings.Count(text, " ") - strings.Count(text, "\t")
}
