package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/retry"
)

const (
	maxTries    = 5
	callTimeout = time.Minute
	// maxAnswer is far above any page of JSON. Only Gitea's diff comes in one piece.
	maxAnswer = 64 << 20
	// defaultRest is what GitHub asks of a client that is limited without being told for how long.
	defaultRest = time.Minute
)

// Transport signs, paces and retries the calls of every forge's client. Unlike most round trippers
// it turns a failing status into an *Error, so that three libraries fail in one way.
//
// A POST is sent again only after a rate limit, which is known to have done nothing.
// After any other failure, Publish reads back before it decides.
type Transport struct {
	Base       http.RoundTripper
	Token      Token
	Budget     Budget
	FirstRetry time.Duration
}

type readOnlyKey struct{}

// ReadOnly marks the POSTs that write nothing, such as GraphQL queries.
func ReadOnly(ctx context.Context) context.Context {
	return context.WithValue(ctx, readOnlyKey{}, true)
}

// RoundTrip implements http.RoundTripper.
func (t *Transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	write := request.Method != http.MethodGet && ctx.Value(readOnlyKey{}) == nil
	var body []byte
	if request.Body != nil {
		defer func() { _ = request.Body.Close() }()
		var err error
		if body, err = io.ReadAll(request.Body); err != nil {
			return nil, err
		}
	}
	backoff := retry.Backoff{First: t.FirstRetry, Retries: maxTries - 1}
	for try := 1; ; try++ {
		if err := t.Budget.Wait(ctx, write); err != nil {
			return nil, err
		}
		response, rest, err := t.send(request, body)
		if !rest.IsZero() {
			if err := t.Budget.Rest(ctx, rest); err != nil {
				return nil, err
			}
		}
		limited := !rest.IsZero() && HasStatus(err, http.StatusForbidden, http.StatusUnprocessableEntity,
			http.StatusTooManyRequests)
		switch {
		case limited && try >= 2*maxTries:
			return nil, &RateLimitError{rest}
		case limited:
			continue
		case !Transient(err) || write && request.Method == http.MethodPost:
			return response, err
		case !backoff.Again(ctx, 0):
			return response, cmp.Or(ctx.Err(), err)
		}
	}
}

// send makes one call and reads its whole answer. rest is set if the forge asks for one.
func (t *Transport) send(original *http.Request, body []byte) (_ *http.Response, rest time.Time, _ error) {
	ctx, cancel := context.WithTimeout(original.Context(), callTimeout)
	defer cancel()
	token, err := t.Token(ctx)
	if err != nil {
		return nil, rest, err
	}
	request, err := http.NewRequestWithContext(ctx, original.Method, original.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, rest, err
	}
	request.Header = original.Header.Clone()
	request.Header.Set("User-Agent", "vetdiff")
	request.Header.Del("Private-Token")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := t.Base.RoundTrip(request)
	if err != nil {
		return nil, rest, err
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	_ = response.Body.Close()
	if err != nil {
		return nil, rest, err
	}
	if len(answer) > maxAnswer {
		return nil, rest, &Error{
			http.StatusRequestEntityTooLarge, fmt.Sprintf("the answer is over %d MB", maxAnswer>>20),
		}
	}
	if strings.HasSuffix(request.URL.Path, "/graphql") && limitedInGraphQL(answer) {
		response.StatusCode = http.StatusTooManyRequests
	}
	rest = restAskedFor(response, answer)
	if response.StatusCode >= http.StatusBadRequest {
		return nil, rest, &Error{response.StatusCode, explain(response.Header, answer, token)}
	}
	// go-github would otherwise refuse calls on its own, where the budget waits.
	response.Header.Del("X-RateLimit-Reset")
	response.Body, response.Request = io.NopCloser(bytes.NewReader(answer)), original
	return response, rest, nil
}

// limitedInGraphQL finds GitHub's rate limits where they come with a 200.
func limitedInGraphQL(answer []byte) bool {
	var said struct {
		Errors []struct{ Type, Message string }
	}
	return json.Unmarshal(answer, &said) == nil && len(said.Errors) > 0 &&
		(strings.HasPrefix(said.Errors[0].Type, "RATE_LIMIT") || strings.Contains(said.Errors[0].Message, "rate limit"))
}

func restAskedFor(response *http.Response, answer []byte) time.Time {
	header, now := response.Header, time.Now()
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 31); err == nil {
		return now.Add(time.Duration(seconds) * time.Second)
	}
	if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return date
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		if reset, err := strconv.ParseInt(header.Get(prefix+"Reset"), 10, 64); err == nil &&
			header.Get(prefix+"Remaining") == "0" {
			// The extra second covers a reset time that was rounded down.
			return time.Unix(max(reset, now.Unix())+1, 0)
		}
	}
	if response.StatusCode == http.StatusTooManyRequests ||
		response.StatusCode == http.StatusForbidden && bytes.Contains(answer, []byte("rate limit")) ||
		response.StatusCode == http.StatusUnprocessableEntity &&
			bytes.Contains(answer, []byte("submitted too quickly")) {
		return now.Add(defaultRest)
	}
	return time.Time{}
}

// explain returns the forge's own words on one line.
func explain(header http.Header, answer []byte, token string) string {
	var said struct {
		Message     any    `json:"message"`
		Errors      any    `json:"errors"`
		Error       string `json:"error"`
		Description string `json:"error_description"`
	}
	text := string(answer)
	if json.Unmarshal(answer, &said) == nil {
		text = cmp.Or(said.Description, said.Error)
		for _, part := range []any{said.Message, said.Errors} {
			if part != nil {
				text += fmt.Sprint(" ", part)
			}
		}
	}
	if needed := header.Get("X-Accepted-GitHub-Permissions"); needed != "" {
		text += " (the call needs " + needed + ")"
	}
	if token != "" {
		text = strings.ReplaceAll(text, token, "***")
	}
	return fmt.Sprintf("%.300s", strings.Join(strings.Fields(text), " "))
}
