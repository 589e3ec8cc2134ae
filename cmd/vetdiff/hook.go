package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/hook"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/render"
)

func init() {
	register(func() *cobra.Command { return &cobra.Command{Use: "hook", Short: "Install or remove the git hooks"} })
	registerUnder("hook", newHookInstallCommand)
	registerUnder("hook", newHookUninstallCommand)
	registerUnder("hook", newPrePushCommand)
}

func newHookInstallCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "install", Short: "Review each commit before it is made", Args: cobra.NoArgs}
	repo := cmd.Flags().String("repo", "", "work in this `folder` instead of the current one")
	prePush := cmd.Flags().Bool("pre-push", false, "review each push too")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		kinds := []hook.Kind{hook.PreCommit}
		if *prePush {
			kinds = append(kinds, hook.PrePush)
		}
		return installHooks(cmd, git.Repo{Dir: *repo}, kinds...)
	}
	return cmd
}

func installHooks(cmd *cobra.Command, repo git.Repo, kinds ...hook.Kind) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	for _, kind := range kinds {
		outcome, err := hook.Install(cmd.Context(), repo, kind, binary)
		if err != nil {
			return err
		}
		cmd.PrintErrln(render.PrintableLines(outcome))
	}
	return nil
}

func newHookUninstallCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "uninstall", Short: "Remove the hooks, and leave any others as they were", Args: cobra.NoArgs}
	repo := cmd.Flags().String("repo", "", "work in this `folder` instead of the current one")
	prePush := cmd.Flags().Bool("pre-push", false, "remove only the pre-push hook")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		kinds := []hook.Kind{hook.PrePush}
		if !*prePush {
			kinds = append(kinds, hook.PreCommit)
		}
		for _, kind := range kinds {
			outcome, err := hook.Uninstall(cmd.Context(), git.Repo{Dir: *repo}, kind)
			if err != nil {
				return err
			}
			cmd.PrintErrln(render.Printable(outcome))
		}
		return nil
	}
	return cmd
}

func newPrePushCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pre-push [REMOTE URL]",
		Short: "Review the refs that git lists on standard input, as a pre-push hook does",
		Args:  cobra.MaximumNArgs(2),
	}
	flags := addReviewFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		branches, err := hook.Pushed(cmd.Context(), git.Repo{Dir: flags.repo}, cmd.InOrStdin())
		if err != nil {
			return err
		}
		var worst exitCode
		for _, branch := range branches {
			err := flags.review(cmd, branch, nil)
			code, isVerdict := errors.AsType[exitCode](err)
			if err != nil && !isVerdict {
				return err
			}
			worst = max(worst, code)
		}
		return worst
	}
	return cmd
}
