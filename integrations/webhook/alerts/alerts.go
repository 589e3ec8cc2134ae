// Package alerts tells an operator's webhook of a new secret or malicious package.
package alerts

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/webhook/store"
	"github.com/vetdiff/vetdiff/review/render"
)

// Alert is the plain JSON form. It holds no code, not even masked.
type Alert struct {
	// ID is the issue's. It is the same in each attempt, so that a receiver can drop a repeat.
	ID          string `json:"id"`
	Kind        string `json:"kind"`
	Repository  string `json:"repository"`
	Rule        string `json:"rule"`
	Severity    string `json:"severity"`
	Message     string `json:"message"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
	Commit      string `json:"commit,omitempty"`
	Request     int    `json:"request,omitempty"`
	Author      string `json:"author"`
	Fingerprint string `json:"fingerprint"`
	URL         string `json:"url"`
	// FirstScan says that the repository's first scan found it, so it may be old.
	FirstScan bool `json:"first_scan"`
}

// Of returns the alert for an issue, which the forge shows at link.
func Of(issue store.Issue, link string, firstScan bool) Alert {
	kind := "malicious-package"
	if issue.Secret {
		kind = "secret"
	}
	return Alert{
		ID: strconv.FormatInt(issue.ID, 10), Kind: kind, Repository: issue.Repository, Rule: issue.Rule,
		Severity: issue.Severity.String(), Message: issue.Message, Path: issue.Path, Line: issue.Line,
		Commit:  issue.SeenAt,
		Request: issue.Request, Author: issue.Author, Fingerprint: issue.Fingerprint, URL: link, FirstScan: firstScan,
	}
}

// Receiver is the operator's webhook. Its address is a secret, and no error repeats it.
type Receiver struct {
	address string
	slack   bool
}

// NewReceiver checks the settings. The format is json or slack; without one, Slack's own host gets its form.
func NewReceiver(address, format string) (*Receiver, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return nil, errors.New("VETDIFF_ALERT_URL must begin with https:// or http://")
	}
	if format = strings.ToLower(format); format != "" && format != "json" && format != "slack" {
		return nil, fmt.Errorf("VETDIFF_ALERT_FORMAT is %q; use json or slack", format)
	}
	return &Receiver{address, format == "slack" || format == "" && parsed.Hostname() == "hooks.slack.com"}, nil
}

// Send makes one attempt.
func (r *Receiver) Send(ctx context.Context, alert Alert) error {
	var content any = alert
	if r.slack {
		content = alert.forSlack()
	}
	body, err := json.Marshal(content)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.address, bytes.NewReader(body))
	if err != nil {
		return errors.New("the alert's address cannot be called")
	}
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"vetdiff"}, "Idempotency-Key": {alert.ID},
	}
	// A redirect would turn the POST into a GET, and pass for a delivery.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return fmt.Errorf("calling the alert's address: %w", errors.Unwrap(err))
	}
	_ = response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("the alert's address answered %d %s", response.StatusCode,
			http.StatusText(response.StatusCode))
	}
	return nil
}

// forSlack puts all that came from a repository in plain text, where it can neither mention nor link.
func (a Alert) forSlack() map[string]any {
	type object = map[string]any
	escape := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace
	kind := strings.ReplaceAll(a.Kind, "-", " ")
	title := fmt.Sprintf("New %s in %s", kind, a.Repository)
	if a.FirstScan {
		title = fmt.Sprintf("The first scan of %s found a %s", a.Repository, kind)
	}
	detail := fmt.Sprintf("%.500s\n%.500s:%d, by %.100s (%s)", render.Printable(a.Message),
		render.Printable(cmp.Or(a.Path, "a commit message")), a.Line,
		render.Printable(cmp.Or(a.Author, "an unknown author")), a.Rule)
	return object{"text": title, "blocks": []object{
		{"type": "section", "text": object{"type": "mrkdwn", "text": fmt.Sprintf("*<%s|%s>*", escape(a.URL), title)}},
		{"type": "section", "text": object{"type": "plain_text", "text": detail, "emoji": false}},
	}}
}
