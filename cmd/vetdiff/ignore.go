package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

func init() { register(newIgnoreCommand) }

func newIgnoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ignore FINGERPRINT --reason TEXT",
		Short: "Dismiss one issue, in " + ignorefile.Name,
		Long: `Dismiss one issue, in ` + ignorefile.Name + `.

The issue is looked for in the staged changes, the branch, all files and all of history, in that order.`,
		Args: cobra.ExactArgs(1),
	}
	flags := addRuleFlags(cmd)
	reason := cmd.Flags().String("reason", "", "why this is no problem, for whoever reads the entry")
	base := cmd.Flags().String("base", "", "the `ref` that the branch was reviewed against")
	path := cmd.Flags().String("path", "", "the issue's `path`, which spares the search")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if strings.TrimSpace(*reason) == "" {
			return errors.New("say why with --reason")
		}
		request, err := flags.request()
		if err != nil {
			return err
		}
		root, err := request.Repo.Root(cmd.Context())
		if err != nil {
			root = flags.repo
		}
		request.Repo.Dir = root
		issue := report.Issue{Fingerprint: strings.ToLower(args[0]), Location: report.Location{Path: filepath.ToSlash(*path)}}
		if _, err := ignorefile.Parse([]byte(ignorefile.For(issue, *reason).String())); err != nil {
			return fmt.Errorf("%q is no fingerprint; copy it from the issue", args[0])
		}
		if *path == "" {
			issue, err = findIssue(cmd.Context(), request, *base, issue.Fingerprint)
			if flags.progress.clear(); err != nil {
				return err
			}
		}
		entry := ignorefile.For(issue, *reason)
		if err := ignorefile.Append(root, entry); err != nil {
			return err
		}
		cmd.PrintErrf("added to %s: %s\nrun `git add %[1]s`, so that the hook and the pipeline see it\n", ignorefile.Name, render.Printable(entry.String()))
		return nil
	}
	return cmd
}

func findIssue(ctx context.Context, request review.Request, base, fingerprint string) (report.Issue, error) {
	for _, request.Target = range []review.Target{review.Staged{}, review.Branch{Base: base}, review.Files{}, review.History{}} {
		result, err := review.Run(ctx, request)
		// Files can be scanned anywhere, so an error there is not for want of a branch or a repository.
		if err != nil && request.Target == (review.Files{}) {
			return report.Issue{}, err
		} else if err != nil {
			continue
		}
		if i := slices.IndexFunc(result.Issues, func(i report.Issue) bool { return i.Fingerprint == fingerprint }); i >= 0 {
			return result.Issues[i], nil
		}
	}
	return report.Issue{}, fmt.Errorf("no open issue has the fingerprint %s; if it is on another branch or from a model, give its --path", fingerprint)
}
