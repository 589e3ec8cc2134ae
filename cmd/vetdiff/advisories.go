package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/rules/dependencies"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

func init() {
	register(func() *cobra.Command {
		return &cobra.Command{Use: "advisories", Short: "Keep the local copy of OSV's advisories up to date"}
	})
	registerUnder("advisories", newAdvisoriesUpdateCommand)
}

func newAdvisoriesUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update",
		Short: "Download the advisories of this repository's ecosystems, or what changed in them",
		Long: `Download the advisories of this repository's ecosystems from OSV, or what changed since the last time.
Reviews then check packages without the network. No package's name is sent anywhere.

The index is kept in VETDIFF_CACHE_DIR, or in your cache folder. A failed update leaves the old one.`,
		Args: cobra.NoArgs,
	}
	all := cmd.Flags().Bool("all", false, "update every ecosystem, and not only this repository's")
	from := cmd.Flags().String("from", "", "a mirror's `URL or folder` (default: $VETDIFF_ADVISORIES, or OSV)")
	dir := cmd.Flags().String("repo", "", repoUsage)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		store, wanted := advisory.FromEnvironment(), ecosystem.All()
		store.Mirror = cmp.Or(*from, store.Mirror)
		if !*all {
			if wanted, err = ecosystemsIn(cmd.Context(), git.Repo{Dir: *dir}); err != nil {
				return err
			} else if len(wanted) == 0 {
				return errors.New("there is no lockfile or manifest here; add --all to download every ecosystem")
			}
		}
		return updateAdvisories(cmd, store, wanted, *all)
	}
	return cmd
}

// updateAdvisories goes on after a failure. A mirror may lack some ecosystems if all were asked for, but not all of
// them.
func updateAdvisories(cmd *cobra.Command, store advisory.Store, wanted []ecosystem.Ecosystem, mayLack bool) error {
	var failed, lacking []error
	for _, each := range wanted {
		var bar progressBar
		done, err := store.Update(cmd.Context(), advisory.Update{Ecosystem: each, Progress: bar.start()})
		bar.clear()
		switch {
		case mayLack && errors.Is(err, fs.ErrNotExist):
			lacking = append(lacking, fmt.Errorf("the mirror has no advisories for %s: %w", each, err))
		case err != nil:
			failed = append(failed, fmt.Errorf("could not update the advisories for %s: %w", each, err))
		case done.Whole:
			fmt.Fprintf(cmd.OutOrStdout(), "%s: downloaded %s\n", each, report.Counted(done.Records, "record"))
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "%s: up to date; %s changed\n", each, report.Counted(done.Records, "record"))
		}
	}
	if len(lacking) == len(wanted) {
		return lacking[0]
	}
	for _, err := range lacking {
		tell(cmd, err.Error())
	}
	return errors.Join(failed...)
}

// ecosystemsIn looks at the whole repository, and outside one at the folder.
func ecosystemsIn(ctx context.Context, repo git.Repo) ([]ecosystem.Ecosystem, error) {
	var paths []string
	if _, err := repo.Prefix(ctx); !errors.Is(err, git.ErrNoRepository) {
		listing, err := repo.Output(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--full-name",
			":/")
		return dependencies.Ecosystems(strings.Split(listing, "\x00")), err
	}
	err := fs.WalkDir(os.DirFS(cmp.Or(repo.Dir, ".")), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	return dependencies.Ecosystems(paths), err
}
