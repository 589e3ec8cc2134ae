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
	// Commanded says that a comment holds another command, which the next review reads and answers.
	Commanded bool
	// Push is set if a branch or tag was pushed.
	Push *Push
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

// Push is a ref that moved.
type Push struct {
	// Branch is empty for a tag.
	Branch string
	// Commit is where the ref points now. It is all zeros if the ref was deleted.
	Commit string
}

// PushEvent is the event of a push to a ref.
func PushEvent(repo, ref, commit string) Event {
	push := &Push{Commit: commit}
	if branch, isBranch := strings.CutPrefix(ref, branchPrefix); isBranch {
		push.Branch = branch
	}
	return Event{Ref: Ref{Repo: repo}, Push: push}
}

// CommentEvent is the event of a new comment on a request. It is empty unless the comment is a command.
func CommentEvent(ref Ref, by User, body string) Event {
	switch command, isCommand := parseCommand(body); {
	case !isCommand:
		return Event{}
	case command.verb == reviewVerb:
		return Event{Ref: ref, AskedBy: &by}
	}
	return Event{Ref: ref, Commanded: true}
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
