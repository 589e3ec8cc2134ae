package ci

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/integrations/forge/gitlab"
)

func gitLabJob(env connect.Env) (job Job, err error) {
	job = Job{
		Head: env.Get("CI_COMMIT_SHA"), Checkout: env.Get("CI_PROJECT_DIR"), JobToken: env.Get("CI_JOB_TOKEN"),
		NoStatus: true,
	}
	job.Repo = env.Get("CI_PROJECT_PATH")
	if job.Server, err = pipelineServer(env, gitlab.Kind, "CI_SERVER_URL", env.Get("CI_API_V4_URL"), ""); err != nil {
		return job, err
	}

	if job.Number, _ = strconv.Atoi(env.Get("CI_MERGE_REQUEST_IID")); job.Number != 0 {
		// With merged results and in merge trains, CI_COMMIT_SHA is a merge that holds other people's work.
		job.Head = cmp.Or(env.Get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), job.Head)
		job.Target = env.Get("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")
		job.Base = cmp.Or(env.Get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), env.Get("CI_MERGE_REQUEST_DIFF_BASE_SHA"))
		if target := cmp.Or(env.Get("CI_MERGE_REQUEST_PROJECT_PATH"), job.Repo); target != job.Repo {
			job.Repo, job.ReadOnly = target, "a fork's pipeline runs in the fork, without this project's variables"
		}
		return job, nil
	}

	branch := env.Get("CI_COMMIT_BRANCH")
	err = job.compareBranch(branch, env.Get("CI_DEFAULT_BRANCH"), env.Get("CI_COMMIT_BEFORE_SHA"),
		env.Get("CI_PIPELINE_SOURCE") == "push")
	for request := range strings.SplitSeq(env.Get("CI_OPEN_MERGE_REQUESTS"), ",") {
		if number, ours := strings.CutPrefix(request, job.Repo+"!"); ours && job.Target != "" {
			job.Number, _ = strconv.Atoi(number)
			job.TargetGuessed = true
			break
		}
	}
	return job, err
}
