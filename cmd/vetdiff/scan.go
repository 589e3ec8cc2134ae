package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review"
)

func init() { register(newScanCommand) }

func newScanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Check whole files, standard input, or all of history",
		Example: `  vetdiff scan src/
  vetdiff scan --history              secrets in every commit
  kubectl get cm -o yaml | vetdiff scan -`,
	}
	flags := addReviewFlags(cmd)
	history := cmd.Flags().Bool("history", false, "look for secrets in all commits")
	name := cmd.Flags().String("stdin-name", "stdin", "the `path` that - stands for, which tells its language")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		switch {
		case slices.Contains(paths, "-") && (len(paths) > 1 || *history):
			return errors.New("- reads standard input, and goes with no other path, nor with --history")
		case slices.Contains(paths, "-"):
			return flags.review(
				cmd, review.Stream{Name: *name, Reader: interruptible(cmd.Context(), cmd.InOrStdin())}, nil)
		case *history:
			return flags.review(cmd, review.History{}, paths)
		}
		return flags.review(cmd, review.Files{}, paths)
	}
	return cmd
}
