package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/plugin"
	"github.com/vetdiff/vetdiff/integrations/plugin/sandbox"
	"github.com/vetdiff/vetdiff/review/render"
)

const (
	yesUsage   = "grant the permissions without being asked"
	trustUsage = "let it run with all your rights where there is no sandbox"
)

func init() {
	registerUnder("plugin", newPluginAddCommand)
	registerUnder("plugin", newPluginUpdateCommand)
}

func newPluginAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add FOLDER|GIT-URL",
		Short: "Install a copy of a plugin, after showing what it may do",
		Args:  cobra.ExactArgs(1),
	}
	var source plugin.Source
	cmd.Flags().StringVar(&source.Ref, "ref", "",
		"the branch, tag or commit `id` to take (default: the default branch)")
	cmd.Flags().StringVar(&source.Path, "path", "", "the plugin's `folder` in the repository")
	yes := cmd.Flags().BoolP("yes", "y", false, yesUsage)
	trust := cmd.Flags().Bool("trust", false, trustUsage)
	cmd.RunE = withStore(func(cmd *cobra.Command, store plugin.Store, args []string) error {
		source.Address = args[0]
		added, err := store.Install(cmd.Context(), source, func(p *plugin.Plugin) error {
			p.Trusted = *trust
			if earlier, found := store.Find(p.Name); found {
				cmd.PrintErrln(render.Printable(
					fmt.Sprintf("this replaces %s %s from %s", earlier.Name, earlier.Version, earlier.Source)))
			}
			return askToInstall(cmd, *p, *yes)
		})
		if err == nil {
			cmd.PrintErrf("installed %s. Try it with `vetdiff review --rules %[1]s`, or switch it on in "+
				".vetdiff.yml:\n\nplugins:\n  %[1]s: true\n", added.Name)
		}
		return err
	})
	return cmd
}

func newPluginUpdateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "update NAME",
		Short: "Copy a plugin from its source again, and ask if it wants more permissions",
		Args:  cobra.ExactArgs(1),
	}
	ref := cmd.Flags().String(
		"ref", "", "the branch, tag or commit `id` to take (default: the one that it was added with)")
	yes := cmd.Flags().BoolP("yes", "y", false, yesUsage)
	cmd.RunE = withStore(func(cmd *cobra.Command, store plugin.Store, args []string) error {
		earlier, found := store.Find(args[0])
		if !found || earlier.Broken != nil {
			return cmp.Or(earlier.Broken, plugin.NotInstalled(args[0]))
		}
		source := earlier.Source
		source.Ref = cmp.Or(*ref, source.Ref)
		updated, err := store.Install(cmd.Context(), source, func(p *plugin.Plugin) error {
			if p.Trusted = earlier.Trusted; p.Name != earlier.Name {
				return fmt.Errorf("the source now holds the plugin %s, and not %s", p.Name, earlier.Name)
			}
			isNew := func(needed plugin.Permission) bool {
				return !slices.Contains(earlier.RequiredPermissions, needed)
			}
			// Further files matter for a plugin that can send them away.
			seesMore := len(earlier.Files) > 0 && !slices.Equal(p.Files, earlier.Files) &&
				slices.ContainsFunc(p.RequiredPermissions, func(held plugin.Permission) bool {
					return held != plugin.ReadFiles
				})
			if seesMore || slices.ContainsFunc(p.RequiredPermissions, isNew) {
				cmd.PrintErrln("the new version asks for more than was granted")
				return askToInstall(cmd, *p, *yes)
			}
			return nil
		})
		if err == nil {
			cmd.PrintErrln(render.Printable(
				fmt.Sprintf("updated %s to %s from %s", updated.Name, updated.Version, updated.Source)))
		}
		return err
	})
	return cmd
}

func askToInstall(cmd *cobra.Command, p plugin.Plugin, yes bool) error {
	lines := []string{
		fmt.Sprintf("%s %s: %.200s", p.Name, p.Version, p.Description), "from " + p.Source.String(), "It may:",
		"  - see changed files (" + cmp.Or(strings.Join(p.Files, ", "), "all") + "), with their secrets masked",
	}
	for _, needed := range p.RequiredPermissions {
		lines = append(lines, "  - "+needed.Meaning())
	}
	if unconfined := sandbox.Check(); unconfined != nil && !p.Trusted {
		return fmt.Errorf("%s cannot be confined, because %w; to run it with all your rights, add it with --trust",
			p.Name, unconfined)
	} else if p.Trusted {
		lines = append(lines, "  - do anything that you can, wherever there is no sandbox")
	}
	for _, line := range lines {
		cmd.PrintErrln(render.Printable(line))
	}
	if yes {
		return nil
	}
	cmd.PrintErr("Install it? [y/N] ")
	answer, err := bufio.NewReader(interruptible(cmd.Context(), cmd.InOrStdin())).ReadString('\n')
	if err != nil {
		cmd.PrintErrln()
	}
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return errors.New("nothing was installed; --yes agrees without being asked")
	}
	return nil
}
