package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/hook"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/render"
)

func init() {
	register(func() *cobra.Command { return &cobra.Command{Use: "hook", Short: "Install or remove the git hooks"} })
	registerUnder("hook", newHookInstallCommand)
	registerUnder("hook", newHookUninstallCommand)
	registerUnder("hook", newPreCommitCommand)
	registerUnder("hook", newPrePushCommand)
}

func addHookFlags(cmd *cobra.Command) *hook.Options {
	options := &hook.Options{}
	cmd.Flags().StringVar(&options.Repo.Dir, "repo", "", repoUsage)
	cmd.Flags().BoolVar(&options.Global, "global", false,
		"change hooks that a global core.hooksPath gives all repositories")
	return options
}

func newHookInstallCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "install", Short: "Review each commit before it is made", Args: cobra.NoArgs}
	options := addHookFlags(cmd)
	prePush := cmd.Flags().Bool("pre-push", false, "review each push too")
	preReceive := cmd.Flags().Bool("pre-receive", false,
		"in a server's bare repository, refuse each push that holds a secret")
	cmd.MarkFlagsMutuallyExclusive("pre-push", "pre-receive")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		kinds := []hook.Kind{hook.PreCommit}
		if *preReceive {
			kinds = []hook.Kind{hook.PreReceive}
		}
		if *prePush {
			kinds = append(kinds, hook.PrePush)
		}
		return installHooks(cmd, *options, kinds...)
	}
	return cmd
}

func installHooks(cmd *cobra.Command, options hook.Options, kinds ...hook.Kind) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	for _, kind := range kinds {
		outcome, err := hook.Install(cmd.Context(), options, kind, binary)
		if err != nil {
			return err
		}
		cmd.PrintErrln(render.PrintableLines(outcome))
	}
	return nil
}

func newHookUninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "uninstall", Short: "Remove the hooks, and leave any others as they were", Args: cobra.NoArgs,
	}
	options := addHookFlags(cmd)
	prePush := cmd.Flags().Bool("pre-push", false, "remove only the pre-push hook")
	preReceive := cmd.Flags().Bool("pre-receive", false, "remove the server's pre-receive hook")
	cmd.MarkFlagsMutuallyExclusive("pre-push", "pre-receive")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		kinds := []hook.Kind{hook.PrePush}
		if *preReceive {
			kinds = []hook.Kind{hook.PreReceive}
		} else if !*prePush {
			kinds = append(kinds, hook.PreCommit)
		}
		for _, kind := range kinds {
			outcome, err := hook.Uninstall(cmd.Context(), *options, kind)
			if err != nil {
				return err
			}
			cmd.PrintErrln(render.Printable(outcome))
		}
		return nil
	}
	return cmd
}

func newPreCommitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pre-commit [FILE...]",
		Short: "Review what the pre-commit framework asks for: the staged changes, a range of commits, or whole files",
		// The framework puts no "--" before the files, and one of them may be named like a flag.
		DisableFlagParsing: true,
	}
	flags := addReviewFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, arguments []string) error {
		for i, argument := range arguments {
			if _, err := os.Lstat(argument); err == nil && strings.HasPrefix(argument, "-") {
				arguments[i] = "./" + argument
			}
		}
		if err := cmd.Flags().Parse(arguments); err != nil {
			return err
		}
		if cmd.Flags().Changed("help") {
			return cmd.Help()
		}
		target, paths, err := hook.FrameworkTarget(cmd.Context(), git.Repo{Dir: flags.repo}, os.Getenv,
			cmd.Flags().Args())
		if err != nil {
			return err
		}
		return flags.review(cmd, target, paths)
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
		pushes, err := hook.Pushed(cmd.Context(), git.Repo{Dir: flags.repo}, cmd.InOrStdin())
		if err != nil {
			return err
		}
		var worst exitCode
		for _, push := range pushes {
			err := flags.review(cmd, push, nil)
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
