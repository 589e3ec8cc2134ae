package forgetest

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/gitlab"
)

// Delivery is one call of a webhook.
type Delivery struct {
	Header http.Header
	Body   []byte
}

// Pushed is the delivery of a push to a request.
func (f *Fake) Pushed(secret string, ref forge.Ref, head string) Delivery {
	return f.requestChanged(secret, ref, head, "synchronize", object{})
}

// requestChanged takes the change as GitHub names it, and as GitLab lists it.
// The delivery's addresses lead nowhere, because nothing may use them.
func (f *Fake) requestChanged(secret string, ref forge.Ref, head, action string, changes object) Delivery {
	const nowhere = "https://elsewhere.invalid/x.git"
	if f.server.Kind == gitlab.Kind {
		return f.Signed(secret, "Merge Request Hook", object{
			"project": object{"path_with_namespace": ref.Repo, "git_http_url": nowhere},
			"changes": changes,
			"object_attributes": object{
				"iid": ref.Number, "action": "update", "target_branch": "main", "last_commit": object{"id": head},
			},
		})
	}
	return f.Signed(secret, "pull_request", object{
		"action":       action,
		"repository":   object{"full_name": ref.Repo, "clone_url": nowhere},
		"pull_request": object{"number": ref.Number, "head": object{"sha": head}, "base": object{"ref": "main"}},
	})
}

// PushedBranch is the delivery of a push that moved a repository's branch to a commit.
func (f *Fake) PushedBranch(secret, repo, branch, commit string) Delivery {
	payload := object{"ref": "refs/heads/" + branch, "after": commit}
	if f.server.Kind == gitlab.Kind {
		payload["project"] = object{"path_with_namespace": repo}
		return f.Signed(secret, "Push Hook", payload)
	}
	payload["repository"] = object{"full_name": repo}
	return f.Signed(secret, "push", payload)
}

// Edited is the delivery of a change to a request's description.
func (f *Fake) Edited(secret string, ref forge.Ref, head string) Delivery {
	return f.requestChanged(secret, ref, head, "edited", object{"description": object{"previous": ""}})
}

// PipelineRan is GitLab's delivery for a pipeline in Repo. That of a branch has no request, and so the number 0.
func (f *Fake) PipelineRan(secret, commit string, number int) Delivery {
	payload := object{
		"project": object{"path_with_namespace": Repo}, "merge_request": nil,
		"object_attributes": object{"id": 31, "iid": 77, "sha": commit, "status": "running"},
	}
	if number != 0 {
		payload["merge_request"] = object{"iid": number}
	}
	return f.Signed(secret, "Pipeline Hook", payload)
}

// Queued is GitHub's delivery for a merge group in Repo.
func (f *Fake) Queued(secret string, group forge.MergeGroup) Delivery {
	return f.Signed(secret, "merge_group", object{
		"action": "checks_requested", "repository": object{"full_name": Repo},
		"merge_group": object{
			"head_sha": group.Head, "head_ref": "refs/heads/" + group.Branch,
			"base_sha": group.Base, "base_ref": "refs/heads/" + group.Target,
		},
	})
}

// Commented is the delivery of a comment on a request.
func (f *Fake) Commented(secret string, ref forge.Ref, user, text string) Delivery {
	if f.server.Kind == gitlab.Kind {
		return f.Signed(secret, "Note Hook", object{
			"project": object{"path_with_namespace": ref.Repo}, "user": gitLabUser(user),
			"object_attributes": object{"note": text}, "merge_request": object{"iid": ref.Number},
		})
	}
	return f.Signed(secret, "issue_comment", object{
		"action": "created", "repository": object{"full_name": ref.Repo},
		"issue": object{"number": ref.Number, "pull_request": object{}}, "comment": object{
			"body": text, "user": object{"login": user},
		},
	})
}

// Signed is the delivery of any event.
func (f *Fake) Signed(secret, event string, payload map[string]any) Delivery {
	body, err := json.Marshal(payload)
	check(f.t, err)
	if f.server.Kind == gitlab.Kind {
		return Delivery{http.Header{"X-Gitlab-Event": {event}, "X-Gitlab-Token": {secret}}, body}
	}
	return Delivery{
		http.Header{
			"X-Github-Event":      {event},
			"X-Hub-Signature-256": {"sha256=" + hex.EncodeToString(forge.Sign([]byte(secret), body))},
		},
		body,
	}
}

// Send returns the answer's status, or 0 if there was none.
func (d Delivery) Send(service string) int {
	request, err := http.NewRequest(http.MethodPost, service+"/webhook", bytes.NewReader(d.Body))
	if err != nil {
		return 0
	}
	request.Header = d.Header.Clone()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}
