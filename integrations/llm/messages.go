package llm

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/vetdiff/vetdiff/review/agent"
)

// messages is Anthropic's Messages API.
type messages struct{}

func (messages) endpoint(base string) string {
	return strings.TrimSuffix(strings.TrimSuffix(base, "/messages"), "/v1") + "/v1/messages"
}

func (messages) authorise(header http.Header, key string) {
	header.Set("X-Api-Key", key)
	header.Set("Anthropic-Version", "2023-06-01")
}

func (messages) encode(request agent.Request, with tuning) object {
	// The provider caches all that comes before a marked block, and charges more for writing than for plain input.
	ephemeral := object{"type": "ephemeral"}
	last := object{"type": "text", "text": request.Prompt}
	first := []object{last}
	if request.Shared != "" {
		first = []object{{"type": "text", "text": request.Shared, "cache_control": ephemeral}, last}
	}
	history := []object{{"role": "user", "content": first}}
	for _, round := range request.Rounds {
		var results []object
		for i, call := range round.Reply.Calls {
			last = object{"type": "tool_result", "tool_use_id": call.ID, "content": round.Results[i]}
			results = append(results, last)
		}
		history = append(history, object{"role": "assistant", "content": round.Reply.Turn},
			object{"role": "user", "content": results})
	}
	body := object{"model": with.model, "system": request.System, "messages": history, "max_tokens": request.MaxOutput}
	if with.effort != "" {
		body["output_config"] = object{"effort": with.effort}
	}
	var tools []object
	for _, tool := range request.Tools {
		tools = append(tools, object{"name": tool.Name, "description": tool.Description,
			"input_schema": tool.Parameters})
	}
	if tools != nil {
		// Each round of tool calls repeats everything up to here.
		body["tools"], last["cache_control"] = tools, ephemeral
	}
	return body
}

type messagesResponse struct {
	Content    json.RawMessage `json:"content"`
	StopReason string          `json:"stop_reason"`
	Usage      struct {
		Input        int `json:"input_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		Output       int `json:"output_tokens"`
	} `json:"usage"`
}

func (messages) decode(response []byte, _ agent.Request) (agent.Reply, error) {
	var parsed messagesResponse
	if err := parse(response, &parsed); err != nil {
		return agent.Reply{}, err
	}
	usage := parsed.Usage
	reply := agent.Reply{Turn: parsed.Content, Output: usage.Output,
		Tokens: usage.Input + usage.CacheWritten + usage.CacheRead + usage.Output}
	var blocks []struct {
		Type, Text, ID, Name string
		Input                json.RawMessage
	}
	if json.Unmarshal(parsed.Content, &blocks) != nil {
		return reply, unusable("it holds no message")
	}
	for _, block := range blocks {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "tool_use":
			reply.Calls = append(reply.Calls, agent.Call{ID: block.ID, Name: block.Name, Arguments: block.Input})
		}
	}
	switch parsed.StopReason {
	case "end_turn", "tool_use", "stop_sequence":
		return reply, nil
	case "refusal":
		return reply, unusable("the model refused")
	}
	return reply, agent.ErrCutOff
}
