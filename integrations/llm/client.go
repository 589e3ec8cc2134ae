package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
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
	encode(model string, request agent.Request) object
	decode(response []byte, request agent.Request) (agent.Reply, error)
}

type object = map[string]any

// Client is an agent.Model.
type Client struct {
	protocol   protocol
	address    *url.URL
	key, model string
	http       *http.Client
}

func newClient(p protocol, address *url.URL, key, model string) *Client {
	// A redirect would take the code, and perhaps the key, to an address that nobody chose.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{p, address, key, model, &http.Client{CheckRedirect: stay}}
}

// Name is the model's name.
func (c *Client) Name() string { return c.model }

// Host is the server's name and port.
func (c *Client) Host() string { return c.address.Host }

// Identity holds the key, and must not be shown.
func (c *Client) Identity() string { return fmt.Sprintf("%q %q %q", c.address, c.model, c.key) }

// Body returns exactly what Complete would send.
func (c *Client) Body(request agent.Request) []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(c.protocol.encode(c.model, request)); err != nil {
		panic(err) // The only raw JSON in a request is constant, or has been parsed before.
	}
	return bytes.TrimSpace(body.Bytes())
}

// Complete gets one reply. The context bounds all of it, since a busy server may send blank lines for minutes.
// A request that broke off may have been paid for, so only the server's own refusals are tried again.
func (c *Client) Complete(ctx context.Context, request agent.Request) (agent.Reply, error) {
	backoff := retry.Backoff{First: firstPause, Jitter: firstPause, Retries: retries}
	for {
		reply, err := c.post(ctx, request)
		refused, isRefusal := errors.AsType[*refusal](err)
		switch {
		case !isRefusal:
			return reply, err
		case refused.isAboutOutputCap() && request.MaxOutput >= 2*leastOutput:
			request.MaxOutput /= 2
		case refused.isAboutSize():
			return reply, fmt.Errorf("%w: %w", agent.ErrTooLarge, err)
		case request.Tools != nil && refused.objectsTo("tool"):
			return reply, fmt.Errorf("%w: %w", agent.ErrNoTools, err)
		case request.AnswerSchema != nil && refused.objectsTo("response_format", "schema"):
			request.AnswerSchema = nil
		case refused.isPassing() && backoff.Again(ctx, refused.wait):
		default:
			return reply, err
		}
	}
}

func (c *Client) post(ctx context.Context, request agent.Request) (agent.Reply, error) {
	posted, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.String(), bytes.NewReader(c.Body(request)))
	if err != nil {
		return agent.Reply{}, err
	}
	posted.Header.Set("Content-Type", "application/json")
	c.protocol.authorise(posted.Header, c.key)
	response, err := c.http.Do(posted)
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
	for response = bytes.TrimSpace(response); bytes.HasPrefix(response, []byte(":")); response = bytes.TrimSpace(response) {
		_, response, _ = bytes.Cut(response, []byte("\n"))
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
