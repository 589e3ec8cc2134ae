package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// completeRun refuses a review with a failure, whose silence on a file means nothing.
func completeRun(cmd *cobra.Command, request review.Request, target review.Target) (*report.Report, error) {
	request.Target = target
	result, err := review.Run(cmd.Context(), request)
	if err == nil && len(result.Failures) > 0 {
		err = fmt.Errorf("nothing was written, because the scan is incomplete: %s", render.Failure(result.Failures[0]))
	}
	return result, err
}

// ignoreAll records what a scan shows. A leaked secret needs rotating, so it is recorded only if --rules names it.
func ignoreAll(cmd *cobra.Command, request review.Request, root, reason string) error {
	result, err := completeRun(cmd, request, review.Files{})
	if err != nil {
		return err
	}
	var named []string
	for _, name := range request.Rules {
		named = append(named, config.Normal(name))
	}
	var entries []ignorefile.Entry
	secrets := 0
	for _, issue := range result.Issues {
		switch {
		case issue.Severity == report.Note && !result.Blocks(issue):
		case issue.Secret && !config.Picks(named, issue.Rule):
			secrets++
		default:
			entries = append(entries, ignorefile.For(issue, reason))
		}
	}
	if len(entries) > 0 {
		request.Repo.Dir = root
		if err := refuseSecret(cmd.Context(), request, entries[0]); err != nil {
			return err
		}
		if err := ignorefile.Append(root, entries...); err != nil {
			return err
		}
	}
	cmd.PrintErrf("recorded %s in %s\n", report.Counted(len(entries), "issue"), ignorefile.Name)
	if secrets > 0 {
		cmd.PrintErrf("left out %s: rotate what is real, and record the rest with --rules secret-scan\n",
			report.Counted(secrets, "secret"))
	}
	return nil
}

// pruneIgnored drops the entries that hide nothing in the files, in history or on the branch.
func pruneIgnored(cmd *cobra.Command, request review.Request, root, base string) error {
	if len(request.Rules) > 0 {
		return errors.New("--prune goes with no --rules, since an entry does not say which rule it is for")
	}
	request.Repo.Dir = root
	scan, err := completeRun(cmd, request, review.Files{})
	if err != nil {
		return err
	}
	if len(scan.Gaps) > 0 {
		cmd.PrintErrf("entries for packages may be kept: %s\n", render.Printable(scan.Gaps[0].Detail))
	}
	var unused []ignorefile.Entry
	for _, each := range scan.Unused {
		if each.Fingerprint != "" {
			unused = append(unused, ignorefile.Entry{Fingerprint: each.Fingerprint, Path: each.Path})
		}
	}
	keep := func(result *report.Report) {
		for _, dismissed := range result.Suppressed {
			inUse := ignorefile.For(dismissed.Issue, "")
			unused = slices.DeleteFunc(unused, func(e ignorefile.Entry) bool { return e == inUse })
		}
	}
	if _, err := request.Repo.Output(cmd.Context(), "rev-parse", "--verify", "HEAD"); err == nil && len(unused) > 0 {
		// A repository need not have a default branch, and then has no branch to review.
		if branch, err := completeRun(cmd, request, review.Branch{Base: base}); err == nil {
			keep(branch)
		} else if base != "" {
			return err
		}
		request.Rules = review.SecretPacks()
		history, err := completeRun(cmd, request, review.History{})
		if err != nil {
			return err
		}
		keep(history)
	}
	if err := ignorefile.Remove(root, unused); err != nil {
		return err
	}
	cmd.PrintErrf("dropped %s from %s\n", report.Counted(len(unused), "line"), ignorefile.Name)
	return nil
}
