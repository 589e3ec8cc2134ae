package forge

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
)

// HubPayload is what we read of an event from GitHub, or from Gitea, which copies its form.
// Pipelines on both get the same payloads as webhooks do.
type HubPayload struct {
	Action     string
	Repository struct {
		FullName      string `json:"full_name"`
		DefaultBranch string `json:"default_branch"`
	}
	PullRequest struct {
		Number     int
		User       hubUser
		Head, Base struct {
			SHA, Ref string
			Repo     struct {
				ID       int64
				FullName string `json:"full_name"`
			}
		}
	} `json:"pull_request"`
	Issue struct {
		Number      int
		PullRequest *struct{} `json:"pull_request"`
	}
	Comment struct {
		Body string
		User hubUser
	}
	MergeGroup struct {
		BaseSHA string `json:"base_sha"`
		HeadSHA string `json:"head_sha"`
		BaseRef string `json:"base_ref"`
		HeadRef string `json:"head_ref"`
	} `json:"merge_group"`
	Ref, Before, After string
	Deleted            bool
}

type hubUser struct {
	ID    int64
	Login string
}

// ParseHubEvent reads a delivery from GitHub or Gitea, sent as JSON or as a form.
func ParseHubEvent(name string, header http.Header, body []byte) (Event, error) {
	if !slices.Contains([]string{
		"ping", "push", "pull_request", "merge_group", "issue_comment",
		"pull_request_review_comment", "pull_request_comment",
	}, name) {
		return Event{}, nil
	}
	if strings.HasPrefix(header.Get("Content-Type"), "application/x-www-form-urlencoded") && !json.Valid(body) {
		form, err := url.ParseQuery(string(body))
		if err != nil {
			return Event{}, err
		}
		body = []byte(form.Get("payload"))
	}
	var p HubPayload
	if err := json.Unmarshal(body, &p); err != nil {
		return Event{}, err
	}
	repo, pull := p.Repository.FullName, p.PullRequest
	commenter := User{p.Comment.User.ID, p.Comment.User.Login}
	switch name + " " + p.Action {
	case "ping ":
		return Event{Ref: Ref{Repo: repo}}, nil
	case "pull_request opened", "pull_request reopened", "pull_request ready_for_review",
		"pull_request synchronize", "pull_request synchronized":
		return Event{Ref: Ref{repo, pull.Number}, Head: pull.Head.SHA, Target: pull.Base.Ref}, nil
	case "push ":
		return PushEvent(repo, p.Ref, p.After), nil
	case "merge_group checks_requested":
		return p.queued(), nil
	case "pull_request closed", "pull_request edited":
		return Event{Ref: Ref{repo, pull.Number}}, nil
	case "issue_comment created":
		if p.Issue.PullRequest != nil {
			return CommentEvent(Ref{repo, p.Issue.Number}, commenter, p.Comment.Body), nil
		}
	case "pull_request_review_comment created":
		return CommentEvent(Ref{repo, pull.Number}, commenter, p.Comment.Body), nil
	case "pull_request_comment reviewed":
		// Gitea does not send the comments of a review, so any of them may be a command.
		return Event{Ref: Ref{repo, pull.Number}}, nil
	}
	return Event{}, nil
}

// QueuedNumber reads the request's number from a merge group's branch, gh-readonly-queue/TARGET/pr-NUMBER-COMMIT.
// It is 0 for a branch of another form.
func (p HubPayload) QueuedNumber() (number int) {
	_, _ = fmt.Sscanf(path.Base(p.MergeGroup.HeadRef), "pr-%d-", &number)
	return number
}

func (p HubPayload) queued() Event {
	group := p.MergeGroup
	return Event{Ref: Ref{p.Repository.FullName, p.QueuedNumber()}, Head: group.HeadSHA, Queued: &MergeGroup{
		Branch: strings.TrimPrefix(group.HeadRef, branchPrefix), Head: group.HeadSHA,
		Target: strings.TrimPrefix(group.BaseRef, branchPrefix), Base: group.BaseSHA,
	}}
}
