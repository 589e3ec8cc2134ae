package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/vetdiff/vetdiff/integrations/retry"
	"github.com/vetdiff/vetdiff/review/agent"
)

const (
	largestResponse = 4 << 20
	retries         = 3
	firstPause      = time.Second / 2
	leastOutput     = 500
)

// protocol is the wire format of one API.
type protocol interface {
	// endpoint completes the path of a base address.
	endpoint(base string) string
	authorise(header http.Header, key string)
	encode(request agent.Request, with tuning) object
	decode(response []byte, request agent.Request) (agent.Reply, error)
}

type object = map[string]any

// tuning is what a request says beside the conversation.
type tuning struct {
	model string
	// effort is how hard the model should think. If it is empty, the server decides.
	effort string
	// otherCap bounds the answer by the field that the protocol would not have used.
	otherCap bool
}

// Client is an agent.Model.
type Client struct {
	protocol           protocol
	address            *url.URL
	key, model, effort string
	// insists says that the operator chose the effort, so that a refusal of it is an error.
	insists bool
	headers http.Header
	// What a server has refused once is not sent to it again.
	effortRefused, capRefused atomic.Bool
}

// Name is the model's name.
func (c *Client) Name() string { return c.model }

// Host is the server's name and port.
func (c *Client) Host() string { return c.address.Host }

// Identity holds the key, and must not be shown.
func (c *Client) Identity() string {
	return fmt.Sprintf("%q %q %q %q", c.address, c.model, c.key, c.effort)
}

// Body returns exactly what Complete would send.
func (c *Client) Body(request agent.Request) []byte {
	with := tuning{model: c.model, effort: c.effort, otherCap: c.capRefused.Load()}
	if c.effortRefused.Load() {
		with.effort = ""
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c.protocol.encode(request, with)); err != nil {
		panic(err) // The only raw JSON in a request is constant, or has been parsed before.
	}
	return bytes.TrimSpace(body.Bytes())
}

// Complete gets one reply. The context bounds all of it, since a busy server may send blank lines for minutes.
// A request that broke off may have been paid for, so only the server's own refusals are tried again.
func (c *Client) Complete(ctx context.Context, request agent.Request) (agent.Reply, error) {
	backoff := retry.Backoff{First: firstPause, Jitter: firstPause, Retries: retries}
	for {
		sendsEffort, sendsUsualCap := c.effort != "" && !c.effortRefused.Load(), !c.capRefused.Load()
		reply, err := c.post(ctx, request)
		refused, isRefusal := errors.AsType[*refusal](err)
		switch {
		case !isRefusal:
			return reply, err
		case sendsUsualCap && refused.isAboutCapField():
			c.capRefused.Store(true)
		case refused.isAboutOutputCap() && request.MaxOutput >= 2*leastOutput:
			request.MaxOutput /= 2
		case refused.isAboutSize():
			return reply, fmt.Errorf("%w: %w", agent.ErrTooLarge, err)
		case request.Tools != nil && refused.objectsTo("tool"):
			return reply, fmt.Errorf("%w: %w", agent.ErrNoTools, err)
		case sendsEffort && !c.insists && refused.objectsTo("effort", "output_config", "reasoning", "thinking"):
			c.effortRefused.Store(true)
		case request.AnswerSchema != nil && refused.objectsTo("response_format", "schema"):
			request.AnswerSchema = nil
		case refused.isPassing() && backoff.Again(ctx, refused.wait):
		default:
			return reply, err
		}
	}
}

func (c *Client) post(ctx context.Context, request agent.Request) (agent.Reply, error) {
	posted, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.String(),
		bytes.NewReader(c.Body(request)))
	if err != nil {
		return agent.Reply{}, err
	}
	posted.Header.Set("Content-Type", "application/json")
	c.protocol.authorise(posted.Header, c.key)
	maps.Copy(posted.Header, c.headers)
	// A redirect would take the code, and perhaps the key, to an address that nobody chose.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{CheckRedirect: stay}).Do(posted)
	if err != nil {
		// The whole address may hold a key of its own.
		if withAddress, ok := errors.AsType[*url.Error](err); ok {
			err = withAddress.Err
		}
		return agent.Reply{}, fmt.Errorf("cannot reach %s: %w", c.Host(), err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, largestResponse))
	if err != nil {
		return agent.Reply{}, fmt.Errorf("the answer from %s broke off: %w", c.Host(), err)
	}
	return c.read(response, withoutKeepAlives(content), request)
}

func (c *Client) read(response *http.Response, content []byte, request agent.Request) (agent.Reply, error) {
	refused := c.readRefusal(response.StatusCode, content)
	if response.StatusCode != http.StatusOK {
		if asked, err := time.ParseDuration(response.Header.Get("Retry-After") + "s"); err == nil {
			refused.wait = max(asked, time.Millisecond)
		}
		return agent.Reply{}, refused
	}
	reply, err := c.protocol.decode(content, request)
	// A server that has sent keep-alive lines can no longer change its status.
	if err != nil && refused.message != "" {
		err = refused
	}
	return reply, err
}

func withoutKeepAlives(response []byte) []byte {
	response = bytes.TrimSpace(response)
	for bytes.HasPrefix(response, []byte(":")) {
		_, rest, _ := bytes.Cut(response, []byte("\n"))
		response = bytes.TrimSpace(rest)
	}
	return response
}

func unusable(why string) error { return fmt.Errorf("%w: %s", agent.ErrAnswer, why) }

func parse(response []byte, into any) error {
	if len(response) == 0 {
		return unusable("it is blank")
	}
	if json.Unmarshal(response, into) != nil {
		return unusable("it is not in the API's format")
	}
	return nil
}
