package ci

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/integrations/forge/gitea"
	"github.com/vetdiff/vetdiff/integrations/forge/github"
)

// onActions reports whether this is GitHub Actions, or Gitea's, which copies its variables.
func onActions(env connect.Env) bool {
	return env.Get("GITHUB_ACTIONS") != "" || env.Get("GITEA_ACTIONS") != ""
}

func actionsJob(env connect.Env) (job Job, err error) {
	kind := github.Kind
	if env.Get("GITEA_ACTIONS") != "" {
		kind = gitea.Kind
	}
	if job.Server, err = pipelineServer(env, kind, "GITHUB_SERVER_URL", env.Get("GITHUB_API_URL"),
		env.Get("GITHUB_GRAPHQL_URL")); err != nil {
		return job, err
	}
	var event forge.HubPayload
	saved, err := os.ReadFile(env.Get("GITHUB_EVENT_PATH"))
	if err == nil {
		err = json.Unmarshal(saved, &event)
	}
	if err != nil {
		return job, fmt.Errorf("reading the event at GITHUB_EVENT_PATH: %w", err)
	}
	job.Repo, job.Head, job.Checkout = cmp.Or(env.Get("GITHUB_REPOSITORY"), event.Repository.FullName),
		env.Get("GITHUB_SHA"), env.Get("GITHUB_WORKSPACE")

	switch name, pull := env.Get("GITHUB_EVENT_NAME"), event.PullRequest; {
	case pull.Number != 0:
		// GITHUB_SHA is a test merge or the default branch here, never the head.
		job.Number, job.Head, job.Target, job.Base = pull.Number, pull.Head.SHA,
			cmp.Or(pull.Base.Ref, env.Get("GITHUB_BASE_REF")), pull.Base.SHA
		if name != "pull_request_target" && pull.Head.Repo != pull.Base.Repo {
			job.ReadOnly = "a request from a fork gets a read-only token"
		} else if pull.User.Login == "dependabot[bot]" {
			job.ReadOnly = "a request from Dependabot gets a read-only token"
		}
	case name == "merge_group":
		job.Head, job.Base = event.MergeGroup.HeadSHA, event.MergeGroup.BaseSHA
		job.Queued = event.QueuedNumber()
	case event.Deleted:
		err = ErrBranchDeleted
	case name == "push" || name == "workflow_dispatch":
		err = job.compareBranch(strings.TrimPrefix(env.Get("GITHUB_REF"), "refs/heads/"),
			event.Repository.DefaultBranch, event.Before, name == "push")
	default:
		err = fmt.Errorf(
			"the event %q has no change to review; run on pull_request, pull_request_target, merge_group or push", name)
	}
	return job, err
}
