package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/ci"
	"github.com/vetdiff/vetdiff/integrations/forge/connect"
	"github.com/vetdiff/vetdiff/review/report"
)

func init() { register(newPRCommand) }

func newPRCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pr URL",
		Short: "Review a pull or merge request on GitHub, GitLab or Gitea",
		Long: `Review a pull or merge request. It needs no clone, and writes to the request only with --post.

The token is GITHUB_TOKEN for github.com, GITLAB_TOKEN for gitlab.com, and VETDIFF_TOKEN
for the server that VETDIFF_FORGE_URL names.`,
		Example: "  vetdiff pr https://github.com/OWNER/REPO/pull/7 --post",
		Args:    cobra.ExactArgs(1),
	}
	flags := addReviewFlags(cmd)
	post := cmd.Flags().Bool("post", false, "write threads, a summary and a commit status")
	forgeName := cmd.Flags().String("forge", "",
		"the forge's `name`: github, gitlab or gitea (default: by the address)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		env := connect.Env(os.Getenv)
		server, ref, err := env.Request(args[0], *forgeName)
		if err != nil {
			return err
		}
		if *post && env.Token(server) == "" {
			return env.NoToken(server)
		}
		result, err := runJob(cmd, flags, ci.Job{Server: server, Ref: ref, Checkout: flags.repo}, *post)
		if err != nil {
			return err
		}
		return presentJob(cmd, flags, result)
	}
	return cmd
}

func runJob(cmd *cobra.Command, flags *reviewFlags, job ci.Job, post bool) (ci.Result, error) {
	defer flags.progress.clear()
	flags.updatesAdvisories = true
	request, err := flags.request()
	if err != nil {
		return ci.Result{}, err
	}
	log := func(line string) {
		flags.progress.clear()
		tell(cmd, line)
	}
	options := ci.Options{Env: os.Getenv, Request: request, Post: post, Log: log}
	if request.Agent != nil {
		options.Agent = flags.llm.reviewerWith
	}
	return ci.Run(cmd.Context(), job, options)
}

// presentJob prints the report even if it could not be posted.
func presentJob(cmd *cobra.Command, flags *reviewFlags, result ci.Result) error {
	err := flags.present(cmd, result.Report)
	if result.Unposted != "" {
		tell(cmd, result.Unposted)
	}
	if result.PostErr != nil {
		return result.PostErr
	}
	if result.Held && err == nil {
		return exitCode(report.ExitBlocked)
	}
	return err
}
