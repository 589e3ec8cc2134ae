package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

func init() { register(newFixCommand) }

func newFixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Apply the safe fixes to what the branch introduced, or to whole paths",
	}
	printsEngineOutput(cmd)
	flags := addRuleFlags(cmd)
	var options review.FixOptions
	base := cmd.Flags().String(
		"base", "", "the `ref` that the branch will be merged into (default: the default branch)")
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the diff and change nothing")
	cmd.Flags().BoolVar(&options.Unsafe, "unsafe", false, "also apply fixes that want reading, such as deleting prints")
	staged := cmd.Flags().Bool("staged", false, "fix what would be committed, in the index and in the work tree")
	cmd.MarkFlagsMutuallyExclusive("staged", "base")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		request, err := flags.request()
		if err != nil {
			return err
		}
		request.Target, request.Paths = review.Branch{Base: *base}, paths
		if *staged {
			request.Target = review.Staged{}
		} else if len(paths) > 0 && *base == "" {
			request.Target = review.Files{}
		}
		fixed, err := review.Fix(cmd.Context(), request, options)
		if flags.progress.clear(); err != nil {
			return err
		}
		return presentFixed(cmd, fixed, options.DryRun)
	}
	return cmd
}

func presentFixed(cmd *cobra.Command, fixed *review.Fixed, dryRun bool) error {
	verb, diff := "fixed", fixed.Diff
	if dryRun {
		verb = "would fix"
	}
	if isTerminal(cmd.OutOrStdout()) {
		diff = render.PrintableLines(diff)
	}
	if _, err := fmt.Fprint(cmd.OutOrStdout(), diff); err != nil {
		return err
	}
	for _, path := range fixed.Paths {
		cmd.PrintErrln(verb, render.Printable(path))
	}
	for _, notice := range fixed.Left.Notices {
		cmd.PrintErrln("note:", render.Printable(notice))
	}
	for _, failure := range fixed.Left.Failures {
		cmd.PrintErrln("failed:", render.Printable(render.Failure(failure)))
	}
	summary := verb + " " + report.Counted(fixed.Issues, "issue")
	if left := len(fixed.Left.Issues); left > 0 {
		summary += fmt.Sprintf("; no safe fix for %d more", left)
	}
	cmd.PrintErrln(summary)
	if len(fixed.Left.Failures) > 0 {
		return exitCode(report.ExitIncomplete)
	}
	return nil
}
