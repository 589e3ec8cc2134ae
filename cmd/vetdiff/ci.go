package main

import (
	"cmp"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/ci"
	"github.com/vetdiff/vetdiff/review/render"
)

func init() { register(newCICommand) }

func newCICommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ci",
		Short: "Review the change that started this pipeline, and comment on its request",
		Long: `Review the change that started this job of GitHub Actions, GitLab CI or Gitea Actions.
It finds the forge, the request, the base and the head by itself, and fetches what the checkout lacks.

With a token in VETDIFF_TOKEN it comments on the request. Without one it still gives the verdict.`,
		Args: cobra.NoArgs,
	}
	flags := addReviewFlags(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "review, but write nothing to the forge")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		stdout, stderr := &ci.Log{Out: cmd.OutOrStdout()}, &ci.Log{Out: cmd.ErrOrStderr()}
		annotations := stderr.Out
		if strings.EqualFold(flags.format, "text") || flags.output != "" {
			annotations = stdout.Out
		}
		if strings.EqualFold(flags.format, "github") {
			annotations = io.Discard
		} else {
			cmd.SetOut(stdout)
		}
		cmd.SetErr(stderr)

		err := runPipeline(cmd, flags, !*dryRun, annotations)
		err = cmp.Or(stdout.Flush(), stderr.Flush(), err)
		if _, said := errors.AsType[exitCode](err); err == nil || said {
			return err
		}
		return errors.New(render.Inert(err.Error()))
	}
	return cmd
}

func runPipeline(cmd *cobra.Command, flags *reviewFlags, post bool, annotations io.Writer) error {
	job, err := ci.Detect(os.Getenv)
	if errors.Is(err, ci.ErrBranchDeleted) {
		tell(cmd, err.Error())
		return nil
	} else if err != nil {
		return err
	}
	job.Checkout = cmp.Or(flags.repo, job.Checkout)
	result, err := runJob(cmd, flags, job, post)
	if err != nil {
		return err
	}
	if err := ci.WriteOutputs(job, result, os.Getenv, annotations); err != nil {
		tell(cmd, "could not write the pipeline's own report: "+err.Error())
	}
	return presentJob(cmd, flags, result)
}
