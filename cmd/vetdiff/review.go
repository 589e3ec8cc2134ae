package main

import (
	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review"
)

func init() { register(newReviewCommand) }

func newReviewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review [PATH...]",
		Short: "Review a branch since its merge base, or the staged changes",
		Example: `  vetdiff review                      this branch and uncommitted work
  vetdiff review --staged             what would be committed
  vetdiff review --base v1.2 --head release`,
	}
	flags := addReviewFlags(cmd)
	var branch review.Branch
	cmd.Flags().StringVar(&branch.Base, "base", "",
		"the `ref` that the branch will be merged into (default: the default branch)")
	cmd.Flags().StringVar(&branch.Head, "head", "", "the `ref` to review (default: the work tree)")
	staged := cmd.Flags().Bool("staged", false, "review exactly what would be committed")
	cmd.MarkFlagsMutuallyExclusive("staged", "base")
	cmd.MarkFlagsMutuallyExclusive("staged", "head")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if *staged {
			return flags.review(cmd, review.Staged{}, paths)
		}
		return flags.review(cmd, branch, paths)
	}
	return cmd
}
