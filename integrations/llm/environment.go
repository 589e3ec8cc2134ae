// Package llm speaks to language models, over OpenAI's chat protocol or Anthropic's.
package llm

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/review/agent"
	"github.com/vetdiff/vetdiff/review/cachedir"
)

// ErrUnconfigured is returned when the environment names no model.
var ErrUnconfigured = errors.New(
	"no model is configured: set VETDIFF_LLM_PROVIDER and VETDIFF_LLM_KEY, or VETDIFF_LLM_URL")

// service is a value of VETDIFF_LLM_PROVIDER with its defaults.
type service struct {
	name, address, model string
	// effort is a modest one among those that the API takes.
	effort               string
	needsKey, needsModel bool
	protocol             protocol
}

var services = []service{
	{name: "deepseek", address: "https://api.deepseek.com/chat/completions", model: "deepseek-flash", effort: "low",
		needsKey: true, protocol: chat{onlyJSONMode: true}},
	{name: "openai", address: "https://api.openai.com", effort: "low",
		needsKey: true, needsModel: true, protocol: chat{capsCompletion: true}},
	{name: "anthropic", address: "https://api.anthropic.com", model: "claude-sonnet-5-5", effort: "medium",
		needsKey: true, protocol: messages{}},
	{name: "ollama", address: "http://localhost:11434", needsModel: true, protocol: chat{cutsPrompts: true}},
	{name: "", model: "default", protocol: chat{}},
}

// FromEnvironment returns the model that the VETDIFF_LLM_ variables name. No file and no other variable has a say.
func FromEnvironment(getenv func(string) string) (*Client, error) {
	get := func(name string) string { return strings.TrimSpace(getenv("VETDIFF_LLM_" + name)) }
	name := strings.ToLower(get("PROVIDER"))
	at := slices.IndexFunc(services, func(s service) bool { return s.name == name })
	if at < 0 {
		return nil, errors.New("VETDIFF_LLM_PROVIDER is not one of deepseek, openai, anthropic, ollama")
	}
	s := services[at]
	address, err := url.Parse(cmp.Or(get("URL"), s.address))
	switch {
	case name == "" && get("URL") == "":
		return nil, ErrUnconfigured
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("VETDIFF_LLM_URL is not an http or https address")
	case s.needsKey && get("KEY") == "" && get("URL") == "":
		return nil, fmt.Errorf("%s needs a key: set VETDIFF_LLM_KEY", name)
	case s.needsModel && get("MODEL") == "":
		return nil, fmt.Errorf("%s has no default model: set VETDIFF_LLM_MODEL", name)
	}
	address.Path = s.protocol.endpoint(strings.TrimSuffix(address.Path, "/"))
	client := &Client{protocol: s.protocol, address: address, key: get("KEY"), model: cmp.Or(get("MODEL"), s.model)}
	switch effort := strings.ToLower(get("EFFORT")); effort {
	case "":
		client.effort = s.effort
	case "default":
	default:
		client.effort, client.insists = effort, true
	}
	if client.headers, err = parseHeaders(get("HEADERS")); err != nil {
		return nil, err
	}
	return client, nil
}

// parseHeaders reads "Name: value" entries. Its error quotes none of them, because a value may be a key.
func parseHeaders(list string) (http.Header, error) {
	headers := http.Header{}
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == '\n' || r == '\r' || r == ';' }) {
		name, value, found := strings.Cut(entry, ":")
		if name = strings.TrimSpace(name); !found || name == "" || strings.ContainsAny(name, " \t\"'{=") {
			return nil, errors.New(`VETDIFF_LLM_HEADERS is not "Name: value" entries, parted by lines or semicolons`)
		}
		headers.Set(name, strings.TrimSpace(value))
	}
	return headers, nil
}

// OptionsFromEnvironment returns the operator's limits and the cache folder.
func OptionsFromEnvironment(getenv func(string) string) (options agent.Options, err error) {
	if value := getenv("VETDIFF_LLM_MAX_TOKENS"); value != "" {
		if options.MaxTokens, err = strconv.Atoi(value); err != nil || options.MaxTokens <= 0 {
			return options, fmt.Errorf("VETDIFF_LLM_MAX_TOKENS is %q, not a positive number", value)
		}
	}
	if value := getenv("VETDIFF_LLM_TIMEOUT"); value != "" {
		if options.Timeout, err = time.ParseDuration(value); err != nil || options.Timeout <= 0 {
			return options, fmt.Errorf("VETDIFF_LLM_TIMEOUT is %q, not a duration such as 90s or 10m", value)
		}
	}
	switch value := strings.ToLower(getenv("VETDIFF_LLM_TOOLS")); value {
	case "", "on":
	case "off":
		options.WithoutTools = true
	default:
		return options, fmt.Errorf("VETDIFF_LLM_TOOLS is %q, not on or off", value)
	}
	// Servers that need no key are often given a well-known one, such as "ollama" or "sk-no-key-required".
	const fewestCharacters = 13
	key := []byte(getenv("VETDIFF_LLM_KEY"))
	slices.Sort(key)
	options.SecretIdentity = len(key) >= 24 && len(slices.Compact(key)) >= fewestCharacters
	options.CacheDir = cachedir.Named(getenv, "llm")
	return options, nil
}
