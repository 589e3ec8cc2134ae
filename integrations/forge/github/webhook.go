package github

import (
	"net/http"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

func verify(header http.Header, body []byte, secret string, _ time.Time) bool {
	signature, prefixed := strings.CutPrefix(header.Get("X-Hub-Signature-256"), "sha256=")
	return forge.SignedInHex(signature, body, secret) && prefixed
}

func parseEvent(header http.Header, body []byte) (forge.Event, error) {
	return forge.ParseHubEvent(header.Get("X-GitHub-Event"), header, body)
}
