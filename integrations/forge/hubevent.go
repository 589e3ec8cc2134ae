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
	Ref, Before string
	Deleted     bool
}

type hubUser struct {
	ID    int64
	Login string
}

// ParseHubEvent reads a delivery from GitHub or Gitea, sent as JSON or as a form.
func ParseHubEvent(name string, header http.Header, body []byte) (Event, error) {
	if !slices.Contains([]string{"ping", "pull_request", "issue_comment", "push", "merge_group"}, name) {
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
	switch name + " " + p.Action {
	case "ping ":
		return Event{Ref: Ref{Repo: repo}}, nil
	case "pull_request opened", "pull_request reopened", "pull_request edited", "pull_request ready_for_review",
		"pull_request synchronize", "pull_request synchronized":
		return Event{Ref: Ref{repo, pull.Number}, Head: pull.Head.SHA, Target: pull.Base.Ref}, nil
	case "push ":
		return PushEvent(repo, p.Ref), nil
	case "merge_group checks_requested":
		return p.queued()
	case "pull_request closed":
		return Event{Ref: Ref{repo, pull.Number}}, nil
	case "issue_comment created":
		if p.Issue.PullRequest != nil && AsksForReview(p.Comment.Body) {
			return Event{Ref: Ref{repo, p.Issue.Number}, AskedBy: &User{p.Comment.User.ID, p.Comment.User.Login}}, nil
		}
	}
	return Event{}, nil
}

// queued takes the request's number from the group's branch, which is named gh-readonly-queue/TARGET/pr-NUMBER-COMMIT.
func (p HubPayload) queued() (Event, error) {
	group := p.MergeGroup
	event := Event{Ref: Ref{Repo: p.Repository.FullName}, Head: group.HeadSHA, Queued: &MergeGroup{
		Branch: strings.TrimPrefix(group.HeadRef, branchPrefix), Head: group.HeadSHA,
		Target: strings.TrimPrefix(group.BaseRef, branchPrefix), Base: group.BaseSHA,
	}}
	_, err := fmt.Sscanf(path.Base(group.HeadRef), "pr-%d-", &event.Number)
	return event, err
}
