package forge

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type answer struct {
	status int
	header http.Header
	body   string
}

// script gives its answers in turn and then succeeds, noting when it was called.
type script struct {
	answers []answer
	calls   []time.Time
}

func (s *script) RoundTrip(*http.Request) (*http.Response, error) {
	next := answer{status: http.StatusOK}
	if len(s.calls) < len(s.answers) {
		next = s.answers[len(s.calls)]
	}
	s.calls = append(s.calls, time.Now())
	return &http.Response{StatusCode: next.status, Header: next.header,
		Body: io.NopCloser(strings.NewReader(next.body))}, nil
}

func (s *script) client(limits ...Limit) *http.Client {
	budget := Budget{Ledger: &memoryLedger{}, Limits: limits, LongestWait: 5 * time.Minute}
	return &http.Client{
		Transport: &Transport{Base: s, Token: FixedToken("hunter2"), Budget: budget, FirstRetry: time.Second},
	}
}

func send(ctx context.Context, client *http.Client, method, address string) error {
	request, _ := http.NewRequestWithContext(ctx, method, address, strings.NewReader("{}"))
	response, err := client.Do(request)
	if err == nil {
		err = response.Body.Close()
	}
	return err
}

func TestWaitingAndRetrying(t *testing.T) {
	// The clock of a bubble starts at this time.
	start := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	spent := http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {strconv.FormatInt(start.Unix()+90, 10)}}
	outage := answer{status: 502}
	for name, c := range map[string]struct {
		method  string
		answers []answer
		calls   int
		waited  time.Duration
		failure string
	}{
		"a read is repeated": {"GET", []answer{outage, outage}, 3, 3 * time.Second, ""},
		"but not for ever": {
			"GET", []answer{outage, outage, outage, outage, outage}, 5, 15 * time.Second, "502",
		},
		"a POST is not": {"POST", []answer{outage}, 1, 0, "502"},
		"Retry-After in seconds": {
			"POST", []answer{{429, http.Header{"Retry-After": {"7"}}, ""}}, 2, 7 * time.Second, "",
		},
		"Retry-After as a date": {
			"POST",
			[]answer{{403, http.Header{"Retry-After": {start.Add(9 * time.Second).Format(http.TimeFormat)}}, ""}}, 2,
			9 * time.Second, "",
		},
		"the hour's calls spent": {"GET", []answer{{403, spent, ""}}, 2, 91 * time.Second, ""},
		"a limit with no header": {
			"POST", []answer{{403, nil, `{"message": "a secondary rate limit"}`}}, 2, time.Minute, "",
		},
		"a limit told as a 422": {
			"POST", []answer{{422, nil, `{"errors": ["was submitted too quickly"]}`}}, 2, time.Minute, "",
		},
		"a limit told as a 200": {
			"POST", []answer{{200, nil, `{"errors": [{"type": "RATE_LIMITED"}]}`}}, 2, time.Minute, "",
		},
		"a comment about limits": {"POST", []answer{{200, nil, `{"data": {"body": "rate limit"}}`}}, 1, 0, ""},
		"too long to wait for": {
			"GET", []answer{{429, http.Header{"Retry-After": {"3600"}}, ""}}, 1, 0,
			"rate-limited until 2000-01-01T01:00:00Z",
		},
		"a refusal, token hidden": {
			"GET", []answer{{403, nil, `{"message": "hunter2 may\nnot"}`}}, 1, 0, "403 Forbidden: *** may not",
		},
		"a permission gets a name": {
			"POST", []answer{{403, http.Header{"X-Accepted-Github-Permissions": {"statuses=write"}}, ""}}, 1, 0,
			"needs statuses=write",
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := script{answers: c.answers}
			err := send(t.Context(), s.client(), c.method, "http://forge.invalid/graphql")
			if len(s.calls) != c.calls || time.Since(start) != c.waited || (err == nil) != (c.failure == "") ||
				err != nil && !strings.Contains(err.Error(), c.failure) {
				t.Errorf("%s: %d calls in %s, %v", name, len(s.calls), time.Since(start), err)
			}
		})
	}
}

func TestWritesStayWithinEveryLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s script
		limits := []Limit{{500, time.Hour}, {80, time.Minute}}
		client := s.client(limits...)
		for range 1200 {
			if err := send(t.Context(), client, "POST", "http://forge.invalid"); err != nil {
				t.Fatal(err)
			}
		}
		for _, limit := range limits {
			for i := limit.Writes; i < len(s.calls); i++ {
				if s.calls[i].Sub(s.calls[i-limit.Writes]) < limit.Period {
					t.Fatalf("write %d breaks %v", i, limit)
				}
			}
		}
		if !s.calls[29].Equal(s.calls[0]) {
			t.Error("one review's writes had to wait")
		}
	})
}

func TestTokenFollowsNoRedirectToAnotherServer(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the other server was called")
	}))
	defer elsewhere.Close()
	forge := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	defer forge.Close()
	dialer, _ := NewDialer(Server{Kind: &Kind{}})
	err := send(t.Context(), dialer.HTTP("", FixedToken("hunter2")), "GET", forge.URL)
	if _, refused := errors.AsType[*Error](err); !refused || Transient(err) {
		t.Errorf("got %v", err)
	}
}
