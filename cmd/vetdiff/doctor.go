package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/hook"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// checkup is one line of `vetdiff doctor`. Each file registers its own.
type checkup struct {
	name string
	// rank orders the lines. Those of this file come first, from 10 to 30.
	rank int
	// run says what it found. Its error names the fault and the remedy, or is a notInUse.
	run func(ctx context.Context, repo git.Repo) (string, error)
}

// notInUse is the result of a checkup of something optional that is not set up.
type notInUse string

func (n notInUse) Error() string { return string(n) }

var checkups []checkup

func registerCheckup(c checkup) { checkups = append(checkups, c) }

func init() {
	register(newDoctorCommand)
	registerCheckup(checkup{"git", 10, checkGit})
	registerCheckup(checkup{"settings", 20, checkSettings})
	registerCheckup(checkup{"hook", 30, checkHook})
}

func newDoctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check git, the settings, the hook, the advisories and the forge's token, and name what is missing",
		Args:  cobra.NoArgs,
	}
	dir := cmd.Flags().String("repo", "", repoUsage)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (result error) {
		for _, c := range slices.SortedFunc(slices.Values(checkups), func(a, b checkup) int {
			return cmp.Compare(a.rank, b.rank)
		}) {
			found, err := c.run(cmd.Context(), git.Repo{Dir: *dir})
			state := "ok"
			if _, off := errors.AsType[notInUse](err); off {
				state, found = "off", err.Error()
			} else if err != nil {
				state, found, result = "FAULT", err.Error(), exitCode(report.ExitIncomplete)
			}
			if _, err := fmt.Fprintf(cmd.OutOrStdout(), "%-5s %-8s %s\n", state, c.name,
				render.Inert(render.Printable(found))); err != nil {
				return err
			}
		}
		return result
	}
	return cmd
}

func checkGit(ctx context.Context, _ git.Repo) (string, error) {
	found, err := git.Repo{}.Output(ctx, "version")
	found = strings.TrimPrefix(found, "git version ")
	var major, minor int
	if _, scanErr := fmt.Sscanf(found, "%d.%d", &major, &minor); scanErr == nil && major == 2 && minor < 31 {
		return "", fmt.Errorf("%s is too old to fetch with a token; install git 2.31 or later", found)
	}
	return found, err
}

func checkSettings(ctx context.Context, repo git.Repo) (string, error) {
	request, err := underPolicy("", packOptions{repo: repo})
	if err != nil {
		return "", err
	}
	rules, err := review.Rules(ctx, request)
	return fmt.Sprintf("valid; %d rules are available", len(rules)), err
}

func checkHook(ctx context.Context, repo git.Repo) (string, error) {
	if _, err := repo.Prefix(ctx); errors.Is(err, git.ErrNoRepository) {
		return "", notInUse("not in a git repository")
	}
	var active []string
	for _, kind := range []hook.Kind{hook.PreCommit, hook.PrePush} {
		if runs, err := hook.Active(ctx, repo, kind); err != nil {
			return "", err
		} else if runs {
			active = append(active, string(kind))
		}
	}
	if len(active) == 0 {
		return "", notInUse("no hook runs vetdiff; `vetdiff hook install` adds one")
	}
	return "runs on " + strings.Join(active, " and "), nil
}
