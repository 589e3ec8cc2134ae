package gitlab

import (
	"context"
	"fmt"
	"slices"

	gl "github.com/xanzy/go-gitlab"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// gate is where a status has to stand to decide a merge. On GitLab a status is a job in one
// pipeline, and only the request's head pipeline counts.
type gate struct {
	project any
	commit  string
	// pipeline is 0 while the head has none. The status then joins, or starts, one for the branch.
	pipeline int
	branch   string
	inFork   bool
}

func (c *client) SetStatus(ctx context.Context, request forge.PullRequest, status forge.Status) error {
	at, err := c.gateOf(ctx, request)
	if err != nil {
		return err
	}
	err = c.setStatusAt(ctx, at, status)
	if at.inFork && forge.Denied(err) {
		return fmt.Errorf("%w: %w", forge.ErrForkOutOfReach, err)
	}
	return err
}

func (c *client) gateOf(ctx context.Context, request forge.PullRequest) (gate, error) {
	merge, _, err := c.api.MergeRequests.GetMergeRequest(request.Repo, request.Number, nil, gl.WithContext(ctx))
	if err != nil {
		return gate{}, err
	}
	// A branch's pipeline counts only in the project that has the branch.
	at, project := gate{project: request.Repo, commit: request.Head, branch: merge.SourceBranch}, merge.SourceProjectID
	if pipeline := merge.HeadPipeline; pipeline != nil {
		current, err := c.runsOn(ctx, request, pipeline)
		if err != nil {
			return gate{}, err
		} else if current {
			at.commit, at.pipeline, project = pipeline.SHA, pipeline.ID, pipeline.ProjectID
		}
	}
	if at.inFork = project != merge.TargetProjectID; at.inFork {
		at.project = project
	}
	return at, nil
}

// runsOn reports whether the pipeline is that of the request's head. After a push, GitLab goes on
// naming the last one for a while, and a merged result shows its head only as a parent.
func (c *client) runsOn(ctx context.Context, request forge.PullRequest, pipeline *gl.Pipeline) (bool, error) {
	refs := fmt.Sprintf("refs/merge-requests/%d/", request.Number)
	if pipeline.SHA == request.Head || pipeline.Ref != refs+"merge" && pipeline.Ref != refs+"train" {
		return pipeline.SHA == request.Head, nil
	}
	merged, _, err := c.api.Commits.GetCommit(request.Repo, pipeline.SHA, nil, gl.WithContext(ctx))
	if forge.Denied(err) {
		return false, nil
	}
	return err == nil && slices.Contains(merged.ParentIDs, request.Head), err
}

func (c *client) setStatusAt(ctx context.Context, at gate, status forge.Status) error {
	wanted := &gl.SetCommitStatusOptions{
		State: gl.Failed, Name: new(forge.StatusName), Description: &status.Description,
	}
	switch status.State {
	case forge.Success:
		wanted.State = gl.Success
	case forge.Pending:
		wanted.State = gl.Pending
	}
	if at.pipeline != 0 {
		wanted.PipelineID = &at.pipeline
	} else {
		wanted.Ref = &at.branch
	}
	// The list spans all the commit's pipelines.
	all, err := allPages(func(page gl.ListOptions) ([]*gl.CommitStatus, *gl.Response, error) {
		options := &gl.GetCommitStatusesOptions{ListOptions: page, Name: wanted.Name, Ref: wanted.Ref}
		return c.api.Commits.GetCommitStatuses(at.project, at.commit, options, gl.WithContext(ctx))
	})
	if err != nil {
		return err
	}
	newest := &gl.CommitStatus{}
	for _, ours := range all {
		if ours.ID > newest.ID && (at.pipeline == 0 || ours.PipelineId == at.pipeline) {
			newest = ours
		}
	}
	if newest.Status == string(wanted.State) && newest.Description == status.Description {
		return nil
	}
	_, _, err = c.api.Commits.SetCommitStatus(at.project, at.commit, wanted, gl.WithContext(ctx))
	return err
}
