package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/hook"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
)

func init() { registerUnder("hook", newPreReceiveCommand) }

const (
	wayOut = "The push was refused, because it holds a secret. Nothing of it was accepted.\n" +
		"Take the secret out of the commit named above, with `git commit --amend` or `git rebase -i`.\n" +
		"A later commit that deletes it is not enough."
	wayOutByDismissal = "If it is no secret, run the `vetdiff ignore` command above, commit .vetdiffignore and push."
)

func newPreReceiveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pre-receive",
		Short: "Scan the pushed commits that git lists on standard input for secrets, as a server's hook does",
		Args:  cobra.NoArgs,
	}
	flags := addReviewFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		repo := git.Repo{Dir: flags.repo}
		pushes, err := hook.Received(cmd.Context(), repo, cmd.InOrStdin())
		if err != nil || len(pushes) == 0 {
			return err
		}
		request, err := flags.request()
		if err != nil {
			return err
		}
		if len(request.Rules) == 0 {
			request.Rules = review.SecretPacks()
		}
		// The default branch governs, so a push cannot switch the scan off. Only a repository's first push has none.
		if ids, err := repo.CommitIDs(cmd.Context(), "HEAD"); err == nil {
			request.SettingsFrom = ids[0]
		}
		for _, request.Target = range pushes {
			found, err := reviewReceived(cmd, request)
			if err != nil {
				return err
			} else if found.ExitCode() == report.ExitClean {
				continue
			}
			err = flags.present(cmd, found)
			if found.ExitCode() == report.ExitBlocked {
				cmd.Println("\n" + wayOut)
				if !found.ForbidsSuppressions {
					cmd.Println(wayOutByDismissal)
				}
			}
			return err
		}
		return nil
	}
	return cmd
}

// reviewReceived falls back on the defaults, or broken settings would refuse the push that mends them.
func reviewReceived(cmd *cobra.Command, request review.Request) (*report.Report, error) {
	found, err := review.Run(cmd.Context(), request)
	if err == nil || request.SettingsFrom == "" || request.ConfigFile != "" {
		return found, err
	}
	request.SettingsFrom, request.ConfigFile = "", os.DevNull
	if found, retryErr := review.Run(cmd.Context(), request); retryErr == nil {
		tell(cmd, "scanned under the default settings, because the default branch's are broken: "+err.Error())
		return found, nil
	}
	return nil, err
}
