package forgetest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

// forkID is the project id of GitLab's fork. Every other project has the id 1.
const forkID = "2"

// Pipeline is one of GitLab's. A status is a job in it.
type Pipeline struct {
	// Ref is a branch, or refs/merge-requests/N/head or /merge.
	Ref, Commit string
	// Source is set for a request's own pipeline: the head that it was started for.
	Source string
	InFork bool

	id     int
	status forge.Status
}

// RunPipeline starts a pipeline, and returns when GitLab has chosen each request's head pipeline anew.
func (f *Fake) RunPipeline(pipeline Pipeline) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.addPipeline(&pipeline)
}

// Pipelines returns all, oldest first.
func (f *Fake) Pipelines() (all []Pipeline) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, pipeline := range f.pipelines {
		all = append(all, *pipeline)
	}
	return all
}

func (f *Fake) addPipeline(added *Pipeline) {
	added.id, f.pipelines = len(f.pipelines)+1, append(f.pipelines, added)
	f.chooseHeadPipelines()
}

// chooseHeadPipelines follows GitLab's finder: a request's own pipelines outrank those of its branch,
// which count only in the project that has the branch.
func (f *Fake) chooseHeadPipelines() {
	for _, p := range f.pulls {
		var ofBranch, own *Pipeline
		for _, pipeline := range f.pipelines {
			switch {
			case !pipeline.runsOn(p.head):
			case pipeline.Ref == p.branch && pipeline.InFork == f.options.Forks:
				ofBranch = pipeline
			case pipeline.Source != "" &&
				strings.HasPrefix(pipeline.Ref, fmt.Sprintf("refs/merge-requests/%d/", p.Number)):
				own = pipeline
			}
		}
		if own != nil {
			p.headPipeline = own
		} else if ofBranch != nil {
			p.headPipeline = ofBranch
		}
	}
}

func (p *Pipeline) runsOn(head string) bool { return p.Commit == head || p.Source == head }

func (p *pull) gatingStatus() forge.Status {
	if p.headPipeline == nil || !p.headPipeline.runsOn(p.head) {
		return forge.Status{}
	}
	return p.headPipeline.status
}

func (p *Pipeline) describe() object {
	if p == nil {
		return nil
	}
	return object{"id": p.id, "sha": p.Commit, "ref": p.Ref, "project_id": map[bool]int{false: 1, true: 2}[p.InFork]}
}

func (f *Fake) gitLabCommit(c call) any {
	parents, err := runGit(f.GitDir(c.repo), "rev-parse", c.PathValue("commit")+"^@")
	if err != nil {
		return notFound
	}
	return object{"id": c.PathValue("commit"), "parent_ids": strings.Fields(parents)}
}

// pipelinesOn returns the commit's pipelines in the project that the call names. An empty ref matches any.
func (f *Fake) pipelinesOn(c call, ref string) []*Pipeline {
	return slices.DeleteFunc(slices.Clone(f.pipelines), func(p *Pipeline) bool {
		return p.Commit != c.PathValue("commit") || p.InFork != (c.repo == forkID) || ref != "" && p.Ref != ref
	})
}

func (f *Fake) gitLabStatuses(c call) any {
	var statuses []object
	for _, p := range f.pipelinesOn(c, c.URL.Query().Get("ref")) {
		if state := strings.Replace(string(p.status.State), "failure", "failed", 1); state != "" {
			statuses = append(statuses, object{
				"id": p.id, "pipeline_id": p.id, "status": state, "description": p.status.Description,
			})
		}
	}
	return c.page(statuses, gitLabPage)
}

// gitLabStatus adds the job to the newest pipeline that matches, or to a new one.
func (f *Fake) gitLabStatus(c call) any {
	var status struct {
		State, Name, Description, Ref string
		Pipeline                      int `json:"pipeline_id"`
	}
	if !c.read(&status) || !slices.Contains([]string{"success", "failed", "pending"}, status.State) ||
		len(status.Description) > 255 {
		return badRequest("not a status")
	}
	if c.repo == forkID && f.options.ForkIsClosed {
		return refusal{http.StatusForbidden, "403 Forbidden"}
	}
	matching := slices.DeleteFunc(f.pipelinesOn(c, status.Ref), func(p *Pipeline) bool {
		return status.Pipeline != 0 && p.id != status.Pipeline
	})
	if len(matching) == 0 && status.Pipeline != 0 {
		return notFound
	} else if len(matching) == 0 {
		matching = append(matching, &Pipeline{Ref: status.Ref, Commit: c.PathValue("commit"), InFork: c.repo == forkID})
		f.addPipeline(matching[0])
	}
	state := forge.State(strings.Replace(status.State, "failed", "failure", 1))
	if state == forge.Pending && matching[len(matching)-1].status.State == state {
		return badRequest("Cannot transition status via :enqueue from :pending")
	}
	matching[len(matching)-1].status = forge.Status{State: state, Description: status.Description}
	return object{}
}
