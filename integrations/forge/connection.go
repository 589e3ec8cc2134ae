package forge

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// Patience says how long a connection puts up with a forge in trouble.
type Patience struct {
	// FirstRetry is the wait after a first failure. Later waits double.
	FirstRetry time.Duration
	// LongestWait is the most that we wait for a rate limit. Past it, calls fail with RateLimitError.
	LongestWait time.Duration
}

// Dialer makes connections to one server.
type Dialer struct {
	Server   Server
	Patience Patience
	// Ledger holds the rate budgets. It defaults to one in memory.
	Ledger Ledger

	network *http.Transport
}

// NewDialer returns a dialer with the patience of a pipeline job.
func NewDialer(server Server) (*Dialer, error) {
	network := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     time.Minute,
	}
	if server.CAFile != "" {
		saved, err := os.ReadFile(server.CAFile)
		if err != nil {
			return nil, fmt.Errorf("reading the forge's CA file: %w", err)
		}
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, fmt.Errorf("reading the system's certificates: %w", err)
		}
		if !roots.AppendCertsFromPEM(textfile.Decode(saved)) {
			return nil, fmt.Errorf("%s holds no certificate in PEM form", server.CAFile)
		}
		network.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	}
	patience := Patience{FirstRetry: time.Second, LongestWait: 5 * time.Minute}
	return &Dialer{Server: server, Patience: patience, Ledger: &memoryLedger{}, network: network}, nil
}

// HTTP returns a client that signs with the token. Clients of one account share a rate budget.
func (d *Dialer) HTTP(account string, token Token) *http.Client {
	budget := Budget{Ledger: d.Ledger, Account: account, LongestWait: d.Patience.LongestWait}
	if d.Server.WriteLimits != nil {
		budget.Limits = d.Server.WriteLimits(d.Server)
	}
	return &http.Client{
		Transport:     &Transport{Base: d.network, Token: token, Budget: budget, FirstRetry: d.Patience.FirstRetry},
		CheckRedirect: stayOnServer,
	}
}

// stayOnServer keeps the token from following a redirect elsewhere, and a write from turning into a read.
func stayOnServer(next *http.Request, via []*http.Request) error {
	if first := via[0]; !sameOrigin(next.URL, first.URL) || next.Method != first.Method || len(via) > 5 {
		return &Error{
			Status: next.Response.StatusCode, Message: "redirected to " + next.URL.Redacted() + "; use that address",
		}
	}
	return nil
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && a.Host == b.Host }

// Dial connects as the token's account.
func (d *Dialer) Dial(account string, token Token) (*Connection, error) {
	api, err := d.Server.NewClient(d.Server, d.HTTP(account, token))
	return &Connection{Client: api, Admin: api, Server: d.Server, token: token, firstRetry: d.Patience.FirstRetry}, err
}

// Connection is one account on one server.
type Connection struct {
	Client
	Admin  Admin
	Server Server

	token      Token
	firstRetry time.Duration
}

// errHollow is a successful answer that lacks its content, as Gitea sends when it fails to load a request.
var errHollow = &Error{Status: http.StatusBadGateway, Message: "the forge's answer names no repository or request"}

func (c *Connection) hollow(request PullRequest) bool {
	return request.Number <= 0 || !c.Server.ValidRepo(request.Repo)
}

// PullRequest reads a request, and refuses an answer that does not say which request it is.
func (c *Connection) PullRequest(ctx context.Context, ref Ref) (PullRequest, error) {
	request, err := c.Client.PullRequest(ctx, ref)
	if err == nil && c.hollow(request) {
		return PullRequest{}, errHollow
	}
	return request, err
}

// OpenPullRequests leaves out the entries that the forge failed to load.
func (c *Connection) OpenPullRequests(ctx context.Context, repo string) ([]PullRequest, error) {
	requests, err := c.Client.OpenPullRequests(ctx, repo)
	return slices.DeleteFunc(requests, c.hollow), err
}

// Comments returns our own account's comments, without its replies. Only their markers are trusted.
func (c *Connection) Comments(ctx context.Context, ref Ref) ([]Comment, error) {
	all, err := c.AllComments(ctx, ref)
	return slices.DeleteFunc(all, func(comment Comment) bool { return !comment.Ours || comment.RepliesTo != nil }), err
}

// Remote says how git reaches a repository.
func (c *Connection) Remote(ctx context.Context, repo string) (git.Remote, error) {
	token, err := c.token(ctx)
	return git.Remote{URL: c.Server.CloneURL(repo), User: c.Server.GitUser, Token: token, CAFile: c.Server.CAFile}, err
}
