package gitlab

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

const (
	signingPrefix = "whsec_"
	// signatureLife is the tolerance that the Standard Webhooks libraries use against replays.
	signatureLife = 5 * time.Minute
)

// verify takes a secret that begins with whsec_ for a signing token, and any other for a secret token.
func verify(header http.Header, body []byte, secret string, now time.Time) bool {
	encodedKey, signing := strings.CutPrefix(secret, signingPrefix)
	if !signing {
		// Hashing first hides the secret's length too.
		given, wanted := sha256.Sum256([]byte(header.Get("X-Gitlab-Token"))), sha256.Sum256([]byte(secret))
		return hmac.Equal(given[:], wanted[:])
	}
	key, err := base64.StdEncoding.DecodeString(encodedKey)
	timestamp := header.Get("Webhook-Timestamp")
	sent, _ := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || len(key) == 0 || now.Sub(time.Unix(sent, 0)).Abs() > signatureLife {
		return false
	}
	wanted := "v1," + base64.StdEncoding.EncodeToString(
		forge.Sign(key, []byte(header.Get("Webhook-Id")+"."+timestamp+"."), body))
	return slices.ContainsFunc(strings.Fields(header.Get("Webhook-Signature")), func(given string) bool {
		return hmac.Equal([]byte(given), []byte(wanted))
	})
}

type payload struct {
	Ref, After string
	Changes    struct{ Title, Description *struct{} }
	Project    struct {
		Path string `json:"path_with_namespace"`
	}
	User struct {
		ID       int64
		Username string
	}
	Attributes struct {
		IID        int
		Action     string
		Note       string
		SHA        string
		Target     string              `json:"target_branch"`
		LastCommit struct{ ID string } `json:"last_commit"`
	} `json:"object_attributes"`
	MergeRequest struct{ IID int } `json:"merge_request"`
}

func parseEvent(header http.Header, body []byte) (forge.Event, error) {
	name := header.Get("X-Gitlab-Event")
	if !slices.Contains([]string{"Merge Request Hook", "Note Hook", "Push Hook", "Tag Push Hook", "Pipeline Hook"},
		name) {
		return forge.Event{}, nil
	}
	var p payload
	if err := json.Unmarshal(body, &p); err != nil {
		return forge.Event{}, err
	}
	about := p.Attributes
	switch name {
	case "Push Hook", "Tag Push Hook":
		return forge.PushEvent(p.Project.Path, p.Ref, p.After), nil
	case "Pipeline Hook":
		return forge.Event{Ref: forge.Ref{Repo: p.Project.Path, Number: p.MergeRequest.IID}, PipelineOn: about.SHA}, nil
	case "Note Hook":
		if p.MergeRequest.IID == 0 || about.Action == "update" {
			return forge.Event{}, nil
		}
		ref := forge.Ref{Repo: p.Project.Path, Number: p.MergeRequest.IID}
		return forge.CommentEvent(ref, forge.User{ID: p.User.ID, Name: p.User.Username}, about.Note), nil
	}
	ref := forge.Ref{Repo: p.Project.Path, Number: about.IID}
	if about.Action == "update" && (p.Changes.Title != nil || p.Changes.Description != nil) {
		return forge.Event{Ref: ref}, nil
	}
	switch about.Action {
	case "open", "reopen", "update", "": // The settings page's test delivery has no action.
		return forge.Event{Ref: ref, Head: about.LastCommit.ID, Target: about.Target}, nil
	case "close", "merge":
		return forge.Event{Ref: ref}, nil
	}
	return forge.Event{}, nil
}
