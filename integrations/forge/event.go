package forge

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Event is what a delivery says. It is a hint to look at the forge, which has the last word.
// The zero value is an event that does not concern us.
type Event struct {
	// Ref has no Number if the event only shows that the repository sends us events.
	Ref
	// Head and Target are empty if the request may have changed in another way.
	Head, Target string
	// AskedBy is set if that user asked for a rerun.
	AskedBy *User
}

// AsksForReview reports whether a comment is the command `/vetdiff review`. Ours never are.
func AsksForReview(comment string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(comment), "\n")
	return strings.EqualFold(strings.Join(strings.Fields(first), " "), "/vetdiff review")
}

// Sign returns the HMAC-SHA256 of the parts, one after the other.
func Sign(key []byte, parts ...[]byte) []byte {
	mac := hmac.New(sha256.New, key)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

// SignedInHex checks, in constant time, a signature of the kind that GitHub and Gitea send.
func SignedInHex(signature string, body []byte, secret string) bool {
	given, err := hex.DecodeString(signature)
	return err == nil && hmac.Equal(given, Sign([]byte(secret), body))
}
