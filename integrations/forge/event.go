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
	// Branch is set if that branch was pushed to.
	Branch string
	// PipelineOn is the commit of a branch's pipeline, which may now decide the merge of requests with that head.
	PipelineOn string
	// Queued is set if the request has entered a merge queue.
	Queued *MergeGroup
}

// MergeGroup is a commit that GitHub's merge queue made, and on which it waits for a status.
type MergeGroup struct {
	// Branch holds Head. Base is what the queue holds before this request, on its way into Target.
	Branch, Head, Base, Target string
}

const branchPrefix = "refs/heads/"

// PushEvent is the event of a push to a ref. It is empty for a ref that is no branch.
func PushEvent(repo, ref string) Event {
	if branch, isBranch := strings.CutPrefix(ref, branchPrefix); isBranch {
		return Event{Ref: Ref{Repo: repo}, Branch: branch}
	}
	return Event{}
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
