package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"github.com/vetdiff/vetdiff/review/agent"
)

const (
	largestResponse = 4 << 20
	retries         = 3
	longestPause    = 30 * time.Second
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
	http       *retryablehttp.Client
}

func newClient(p protocol, address *url.URL, key, model string) *Client {
	retrying := retryablehttp.NewClient()
	retrying.Logger, retrying.RetryMax, retrying.RetryWaitMin = nil, retries, time.Second/2
	retrying.ErrorHandler = retryablehttp.PassthroughErrorHandler
	// A request that broke off may have been paid for, so only the server's own refusals are tried again.
	retrying.CheckRetry = func(_ context.Context, response *http.Response, err error) (bool, error) {
		return err == nil && (response.StatusCode == http.StatusTooManyRequests || response.StatusCode >= http.StatusInternalServerError), nil
	}
	retrying.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		return min(longestPause, retryablehttp.DefaultBackoff(least, most, attempt, response))
	}
	// A redirect would take the code, and perhaps the key, to an address that nobody chose.
	retrying.HTTPClient.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{p, address, key, model, retrying}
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

// Complete makes one request. The context bounds all of it, since a busy server may send blank lines for minutes.
func (c *Client) Complete(ctx context.Context, request agent.Request) (agent.Reply, error) {
	status, response, err := c.post(ctx, c.Body(request))
	if err != nil {
		return agent.Reply{}, err
	}
	if status == http.StatusOK {
		reply, err := c.protocol.decode(response, request)
		if complaint := c.complaint(response); err != nil && complaint != "" && json.Valid(response) {
			err = fmt.Errorf("%s answered: %s", c.Host(), complaint)
		}
		return reply, err
	}
	complaint := c.complaint(response)
	err = fmt.Errorf("%s answered %d %s: %s", c.Host(), status, http.StatusText(status), cmp.Or(complaint, "no reason given"))
	switch about := strings.ToLower(complaint); {
	case status != http.StatusBadRequest && status != http.StatusUnprocessableEntity && status != http.StatusInternalServerError:
	case request.Tools != nil && strings.Contains(about, "tool"):
		err = fmt.Errorf("%w: %w", agent.ErrNoTools, err)
	case request.AnswerSchema != nil && (strings.Contains(about, "response_format") || strings.Contains(about, "schema")):
		request.AnswerSchema = nil
		return c.Complete(ctx, request)
	}
	return agent.Reply{}, err
}

func (c *Client) post(ctx context.Context, body []byte) (status int, content []byte, err error) {
	request, err := retryablehttp.NewRequestWithContext(ctx, http.MethodPost, c.address.String(), body)
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	c.protocol.authorise(request.Header, c.key)
	response, err := c.http.Do(request)
	if err != nil {
		// The whole address may hold a key of its own.
		if withAddress, ok := errors.AsType[*url.Error](err); ok {
			err = withAddress.Err
		}
		return 0, nil, fmt.Errorf("cannot reach %s: %w", c.Host(), err)
	}
	defer response.Body.Close()
	if content, err = io.ReadAll(io.LimitReader(response.Body, largestResponse)); err != nil {
		return 0, nil, fmt.Errorf("the answer from %s broke off: %w", c.Host(), err)
	}
	return response.StatusCode, content, nil
}

// complaint returns the error message in a response, without the key, which some servers repeat.
func (c *Client) complaint(response []byte) string {
	var nested struct{ Error struct{ Message string } }
	var flat struct{ Error, Message string }
	// A server uses one form or the other, or neither.
	_, _ = json.Unmarshal(response, &nested), json.Unmarshal(response, &flat)
	message := cmp.Or(nested.Error.Message, flat.Error, flat.Message)
	if c.key == "" {
		return message
	}
	return strings.ReplaceAll(message, c.key, "***")
}

func unusable(why string) error { return fmt.Errorf("%w: %s", agent.ErrAnswer, why) }

// parse reads a response, which keep-alive lines may precede.
func parse(response []byte, into any) error {
	response = bytes.TrimSpace(response)
	for bytes.HasPrefix(response, []byte(":")) {
		_, response, _ = bytes.Cut(response, []byte("\n"))
		response = bytes.TrimSpace(response)
	}
	if len(response) == 0 {
		return unusable("it is blank")
	}
	if json.Unmarshal(response, into) != nil {
		return unusable("it is not in the API's format")
	}
	return nil
}
