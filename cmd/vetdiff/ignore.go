package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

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
		Short: "Dismiss one issue or all, in " + ignorefile.Name,
		Long: `Dismiss one issue, in ` + ignorefile.Name + `.

Without --path, the issue is looked for in the staged changes and the branch, then in all files, then in history.`,
		Example: `  vetdiff ignore --all --reason "from before vetdiff" [PATH...]
  vetdiff ignore --prune`,
	}
	flags := addRuleFlags(cmd)
	reason := cmd.Flags().String("reason", "", "why this is no problem, for whoever reads the entry")
	base := cmd.Flags().String("base", "", "the `ref` that the branch was reviewed against")
	path := cmd.Flags().String("path", "", "the issue's `path`, which spares the search")
	all := cmd.Flags().Bool("all", false, "dismiss all that a scan shows, but secrets only if --rules names them")
	prune := cmd.Flags().Bool("prune", false, "drop the entries that no longer hide anything")
	cmd.MarkFlagsMutuallyExclusive("all", "prune", "path")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
		switch {
		case *prune && len(args) > 0, !*prune && !*all && len(args) != 1:
			return errors.New("give one fingerprint, or --all with any paths, or --prune alone")
		case !*prune && !strings.ContainsFunc(*reason, isWord):
			return errors.New("say why with --reason, in your own words")
		}
		request, err := flags.request()
		if err != nil {
			return err
		}
		root, err := request.Repo.Root(cmd.Context())
		if err != nil {
			root = flags.repo
		}
		if *all || *prune {
			// What they print would follow the bar on its line.
			request.Progress, request.Paths = nil, args
		}
		if *all {
			return ignoreAll(cmd, request, root, *reason)
		} else if *prune {
			return pruneIgnored(cmd, request, root, *base)
		}
		request.Repo.Dir = root
		issue := report.Issue{Fingerprint: strings.ToLower(args[0])}
		issue.Path = filepath.ToSlash(*path)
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
		if err := refuseSecret(cmd.Context(), request, entry); err != nil {
			return err
		}
		if err := ignorefile.Append(root, entry); err != nil {
			return err
		}
		cmd.PrintErrf("added to %s: %s\nrun `git add %[1]s`, so that the hook and the pipeline see it\n",
			ignorefile.Name, render.Printable(entry.String()))
		return nil
	}
	return cmd
}

// refuseSecret keeps a secret out of a file that is about to be committed.
func refuseSecret(ctx context.Context, request review.Request, entry ignorefile.Entry) error {
	request.Paths = []string{entry.Path}
	masked, err := review.Mask(ctx, request, entry.Reason)
	if err == nil && masked != entry.Reason {
		return fmt.Errorf("the reason %q holds a secret, which would be committed; say why without it", masked)
	}
	return err
}

// findIssue does not know which command printed the fingerprint, and identical issues in two files can swap
// their suffixes between reviews. So it refuses one that the hook and the branch give to different files.
func findIssue(ctx context.Context, request review.Request, base, fingerprint string) (report.Issue, error) {
	rounds := [][]review.Target{{review.Staged{}, review.Branch{Base: base}}, {review.Files{}}, {review.History{}}}
	for _, targets := range rounds {
		var found []report.Issue
		for _, request.Target = range targets {
			result, err := review.Run(ctx, request)
			// Files can be scanned anywhere, so an error there is not for want of a branch or a repository.
			if err != nil && request.Target == (review.Files{}) {
				return report.Issue{}, err
			} else if err == nil {
				found = append(found, withFingerprint(result, fingerprint)...)
			}
		}
		if len(found) > 1 && found[0].Path != found[1].Path {
			return report.Issue{}, fmt.Errorf("%s and %s both have that issue; name one with --path",
				found[0].Path, found[1].Path)
		} else if len(found) > 0 {
			return found[0], nil
		}
	}
	return report.Issue{}, fmt.Errorf(
		"no open issue has the fingerprint %s; if it is on another branch or from a model, give its --path",
		fingerprint)
}

// withFingerprint returns at most one issue. A dismissed one counts, so that a repeated command dismisses no other.
func withFingerprint(result *report.Report, fingerprint string) []report.Issue {
	for _, issue := range result.Issues {
		if issue.Fingerprint == fingerprint {
			return []report.Issue{issue}
		}
	}
	for _, dismissed := range result.Suppressed {
		if dismissed.Issue.Fingerprint == fingerprint {
			return []report.Issue{{Fingerprint: fingerprint, Location: report.Location{Path: dismissed.Path}}}
		}
	}
	return nil
}
