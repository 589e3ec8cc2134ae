package llm_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vetdiff/vetdiff/integrations/llm"
	"github.com/vetdiff/vetdiff/integrations/llm/llmtest"
	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

// thinker spends some tokens on every turn, and calls a tool whenever it may.
func thinker(tokens int, text string) func(seen) answer {
	return func(s seen) answer {
		switch {
		case s.HasTools && len(s.Results) == 0:
			return answer{Thinks: tokens, Calls: []llmtest.Call{call("read_file", "path", "shop/part0.py")}}
		case isSceptic(s):
			return answer{Thinks: tokens, Text: upheld}
		}
		return answer{Thinks: tokens, Text: text}
	}
}

func TestAThinkingModelCoversAMidSizedChange(t *testing.T) {
	base, head := madeup.Files{"shop/cart.py": oldCart}, madeup.Files{"shop/cart.py": newCart}
	for i := range 11 {
		name := fmt.Sprintf("shop/part%d.py", i)
		base[name] = functions("part", 45)
		head[name] = strings.ReplaceAll(base[name], "* 2", "* 3")
		head[fmt.Sprintf("tests/test_%d.py", i)] = functions("test", 60)
	}
	repo := branch(t, base, head)
	eachProvider(t, func(t *testing.T, provider string) {
		server := llmtest.New(t, provider, thinker(3000, claims("shop/cart.py", defect)))
		result := run(t, repo, server, agent.Options{})
		second := result.SecondReview
		if second.Incomplete != "" || second.Tokens > agent.DefaultMaxTokens || len(result.Issues) != 1 {
			t.Errorf("got %+v, %+v", second, result.Issues)
		}
		lacks(t, fmt.Sprint(second.LeftOut), "shop/")
		if first := server.Requests()[0]; first.Effort == "" {
			t.Error("no effort was sent")
		}
	})
}

func TestGoesOnAfterACutOffAnswer(t *testing.T) {
	repo := cartBranch(t)
	eachProvider(t, func(t *testing.T, provider string) {
		server := llmtest.New(t, provider, thinker(17_000, clean))
		second := run(t, repo, server, agent.Options{}).SecondReview
		if second.Incomplete != "" || second.Requests != 2 || second.Tokens > agent.DefaultMaxTokens {
			t.Errorf("got %+v", second)
		}
	})
}

func TestAPassIsSplitForASmallContext(t *testing.T) {
	repo := branch(t, nil, madeup.Files{"a.py": functions("a", 60), "b.py": functions("b", 60), "cart.py": newCart})
	server := llmtest.New(t, "openai", func(s seen) answer {
		if len(s.Prompt) > 8000 {
			return answer{Status: 400, Text: "the request exceeds the available context size"}
		}
		return reviewing(claims("cart.py", defect))(s)
	})
	result := run(t, repo, server, agent.Options{})
	if second := result.SecondReview; second.Incomplete != "" || len(second.Files) != 3 || len(result.Issues) != 1 {
		t.Errorf("got %+v", second)
	}
}

func withVariables(server *llmtest.Server, variables map[string]string) (*llm.Client, error) {
	return llm.FromEnvironment(func(name string) string {
		if value, isSet := variables[strings.TrimPrefix(name, "VETDIFF_LLM_")]; isSet {
			return value
		}
		return server.Getenv(name)
	})
}

func TestAGatewayGetsItsFieldsAndHeaders(t *testing.T) {
	var refusals atomic.Int32
	server := llmtest.New(t, "gateway", func(s seen) answer {
		if strings.Contains(s.Body, `"max_tokens"`) {
			refusals.Add(1)
			return answer{Status: 400, Text: "Unsupported parameter: 'max_tokens' is not supported with this model. " +
				"Use 'max_completion_tokens' instead."}
		}
		if s.Header.Get("Api-Key") != "a-second-credential" || s.Header.Get("X-Team") != "a:b" || s.Effort != "high" {
			return answer{Status: 401, Text: "wrong key " + s.Header.Get("Api-Key")}
		}
		return answer{Text: "ready"}
	})
	variables := map[string]string{"PROVIDER": "", "EFFORT": "High",
		"HEADERS": "api-key: a-second-credential;X-Team:a:b"}
	model, err := withVariables(server, variables)
	for i := 0; i < 2 && err == nil; i++ {
		_, err = model.Probe(t.Context())
	}
	if err != nil || refusals.Load() != 1 {
		t.Errorf("%d refusals: %v", refusals.Load(), err)
	}
	variables["HEADERS"] = "api-key: a-wrong-credential"
	model, _ = withVariables(server, variables)
	_, err = model.Probe(t.Context())
	contains(t, fmt.Sprint(err), "wrong key ***")
	variables["HEADERS"] = "api-key=a-wrong-credential"
	_, err = withVariables(server, variables)
	contains(t, fmt.Sprint(err), "VETDIFF_LLM_HEADERS")
	lacks(t, fmt.Sprint(err), "credential")
}

func TestOnlyTheDefaultEffortIsGivenUp(t *testing.T) {
	eachProvider(t, func(t *testing.T, provider string) {
		server := llmtest.New(t, provider, func(s seen) answer {
			if s.Effort != "" {
				return answer{Status: 400, Text: "This model does not support the effort parameter."}
			}
			return answer{Text: "ready"}
		})
		for effort, works := range map[string]bool{"": true, "default": true, "high": false} {
			model, _ := withVariables(server, map[string]string{"EFFORT": effort})
			if _, err := model.Probe(t.Context()); (err == nil) != works {
				t.Errorf("with effort %q: %v", effort, err)
			}
		}
	})
}

func TestAModelThatOnlyCallsToolsIsAskedWithoutThem(t *testing.T) {
	repo := cartBranch(t)
	eachProvider(t, func(t *testing.T, provider string) {
		server := llmtest.New(t, provider, func(s seen) answer {
			if s.HasTools {
				return answer{Calls: []llmtest.Call{call("read_file", "path", "tax.py")}}
			}
			contains(t, s.Prompt, "RATE = 19")
			return answer{Text: clean}
		})
		if second := run(t, repo, server, agent.Options{}).SecondReview; second.Incomplete != "" ||
			second.Requests != 3 {
			t.Errorf("got %+v", second)
		}
	})
}
