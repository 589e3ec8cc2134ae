package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/plugin"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

func init() {
	register(func() *cobra.Command {
		return &cobra.Command{Use: "plugin", Short: "Install, list, update, remove and test rule plugins"}
	})
	registerUnder("plugin", newPluginListCommand)
	registerUnder("plugin", newPluginRemoveCommand)
	registerUnder("plugin", newPluginTestCommand)
}

func pluginStore() (store plugin.Store, err error) {
	store = plugin.Store{Version: version(), BuiltIn: []string{report.ModelPack}}
	for _, pack := range builtInPacks() {
		store.BuiltIn = append(store.BuiltIn, pack.Name)
	}
	store.Dir, err = plugin.DefaultDir()
	return store, err
}

// withStore makes the body of a plugin command.
func withStore(run func(*cobra.Command, plugin.Store, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		store, err := pluginStore()
		if err != nil {
			return err
		}
		return run(cmd, store, args)
	}
}

func newPluginListCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list",
		Short: "List the installed plugins, with their sources and permissions",
		Args:  cobra.NoArgs,
		RunE: withStore(func(cmd *cobra.Command, store plugin.Store, _ []string) error {
			plugins, err := store.List()
			if err != nil {
				return err
			}
			if len(plugins) == 0 {
				cmd.PrintErrln("no plugins are installed in", render.Printable(store.Dir))
			}
			var rows [][]string
			for _, p := range plugins {
				rights := fmt.Sprint("permissions: ", p.RequiredPermissions)
				if len(p.RequiredPermissions) == 0 {
					rights = "no permissions"
				}
				if p.Broken != nil {
					rights = p.Broken.Error()
				} else if p.Trusted {
					rights += ", trusted"
				}
				rows = append(rows, []string{p.Name, p.Version, p.Source.String(), rights})
			}
			return printTable(cmd, rows)
		}),
	}
}

func newPluginRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove NAME",
		Short: "Remove an installed plugin",
		Args:  cobra.ExactArgs(1),
		RunE: withStore(func(cmd *cobra.Command, store plugin.Store, args []string) error {
			if err := store.Remove(args[0]); err != nil {
				return err
			}
			cmd.PrintErrln("removed", args[0])
			return nil
		}),
	}
}

func newPluginTestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test [FOLDER|NAME]",
		Short: "Run a plugin's fixtures and the protocol checks in the sandbox, and show its stderr",
		Long: `Run a plugin in the sandbox, on the files in its folder "fixtures".
A comment "ruleid: ID" says that the rule must report the next line, and "ok: ID" that it must not.`,
		Args: cobra.MaximumNArgs(1),
	}
	mayFetch := cmd.Flags().Bool("allow-fetch", false, "grant a folder's plugin the hosts that it lists")
	trust := cmd.Flags().Bool("trust", false, trustUsage)
	cmd.RunE = withStore(func(cmd *cobra.Command, store plugin.Store, args []string) (err error) {
		named := append(args, ".")[0]
		p, installed := store.Find(named)
		if _, missing := os.Stat(named); missing == nil {
			p, err = store.Load(cmd.Context(), named)
			p.RequiredPermissions = slices.DeleteFunc(p.RequiredPermissions, func(needed plugin.Permission) bool {
				return needed != plugin.ReadFiles && !*mayFetch
			})
		} else if !installed {
			err = plugin.NotInstalled(named)
		}
		if err := errors.Join(err, p.Broken); err != nil {
			return err
		}
		p.Trusted = p.Trusted || *trust
		var stderr strings.Builder
		host := plugin.Host{Version: version(), Stderr: &stderr}
		outcomes, err := host.Test(cmd.Context(), p, packOptions{}.all())
		if cmd.PrintErr(render.PrintableLines(stderr.String())); err != nil {
			return err
		}
		return printOutcomes(cmd.OutOrStdout(), outcomes)
	})
	return cmd
}
