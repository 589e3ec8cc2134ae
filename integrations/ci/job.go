// Package ci reviews one change from start to end: that of a pipeline, or a request given by its address.
package ci

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/review/git"
)

// Job is a change on a forge.
type Job struct {
	Server forge.Server
	// Ref has no Number outside a request.
	forge.Ref
	// Head, if empty, is the request's present one.
	Head string
	// Target is the branch to compare with, whose settings govern the review.
	Target string
	// Base is the commit to compare with if there is no Target, or if it cannot be fetched.
	// With neither, all of Head is reviewed.
	Base string
	// TargetGuessed says that the forge should be asked for the request's real target.
	TargetGuessed bool
	// Pushed says that Base is what a branch was before, which a force-push may have wiped out.
	Pushed bool
	// Queued is the number of the request that a merge queue made Head for.
	Queued int

	// Checkout is the pipeline's clone, which saves fetching. It may hold no repository.
	Checkout string
	// JobToken is GitLab's, which can fetch but not comment.
	JobToken string
	// ReadOnly says why the job's token is expected not to write.
	ReadOnly string
	// IsCheck says that the job's own result shows on the request, so that a commit status is optional.
	IsCheck bool
	// NoStatus is set on GitLab, where a status would be one more job in the same pipeline.
	NoStatus bool
}

// ErrNoPipeline is returned outside the pipelines that we know.
var ErrNoPipeline = errors.New("this is not a job of GitHub Actions, GitLab CI or Gitea Actions; elsewhere, use " +
	"`vetdiff pr URL` or `vetdiff review`")

// ErrBranchDeleted is returned for a push that leaves nothing to review.
var ErrBranchDeleted = errors.New("the push deleted a branch; there is nothing to review")

// Detect reads the pipeline's variables.
func Detect(env connect.Env) (job Job, err error) {
	switch {
	case env.Get("GITLAB_CI") != "":
		job, err = gitLabJob(env)
	case onActions(env):
		job, err = actionsJob(env)
	default:
		err = ErrNoPipeline
	}
	job.Checkout, job.IsCheck = cmp.Or(job.Checkout, "."), true
	if err != nil {
		return job, err
	}
	if !git.IsCommitID(job.Head) {
		return job, fmt.Errorf("the pipeline names no commit to review (found %q)", job.Head)
	}
	if !git.IsCommitID(job.Base) {
		job.Base = ""
	}
	return job, nil
}

// pipelineServer is the pipeline's own, unless VETDIFF_FORGE_URL gives another way to it.
func pipelineServer(env connect.Env, kind *forge.Kind, variable, api, graphQL string) (forge.Server, error) {
	own, err := env.NewServer(kind, cmp.Or(env.Get(variable), kind.PublicURL))
	if err != nil {
		return own, fmt.Errorf("%s: %w", variable, err)
	}
	own.API, own.GraphQL = api, graphQL
	if chosen, err := env.NewServer(kind, cmp.Or(env.Get("VETDIFF_FORGE_URL"), own.URL)); err != nil ||
		chosen.URL != own.URL {
		return chosen, err
	}
	return own, nil
}

// compareBranch sets what a pipeline outside a request compares: a branch or tag with
// the default branch, and a push to the default branch with what was there before.
func (j *Job) compareBranch(branch, defaultBranch, before string, pushed bool) error {
	switch {
	case defaultBranch == "":
		return errors.New("the pipeline does not name the default branch")
	case branch != defaultBranch:
		j.Target = defaultBranch
	case pushed:
		j.Base, j.Pushed = before, true
	default:
		return fmt.Errorf("this run on %s comes from no request or push, so it has no change to review; `vetdiff "+
			"scan` checks whole files", branch)
	}
	return nil
}
