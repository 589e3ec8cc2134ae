package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// subcommands holds each command's constructor under its parent's name. Each file registers its own.
var subcommands = map[string][]func() *cobra.Command{}

func register(build func() *cobra.Command) { registerUnder("vetdiff", build) }

func registerUnder(parent string, build func() *cobra.Command) {
	subcommands[parent] = append(subcommands[parent], build)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "vetdiff",
		Short: "Review a change for debug code, security flaws, secrets, unsafe infrastructure and bad dependencies",
		Long: `vetdiff reviews a change and says what it introduced: debug code, unsorted imports,
security flaws, secrets, unsafe infrastructure and bad dependencies.

Exit codes: 0 nothing blocks, 1 an issue blocks, 2 the review could not be done.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	maskOutput(root)
	addSubcommands(root)
	return root
}

func addSubcommands(parent *cobra.Command) {
	for _, build := range subcommands[parent.Name()] {
		child := build()
		parent.AddCommand(child)
		addSubcommands(child)
		if child.HasSubCommands() && !child.Runnable() {
			// Otherwise a mistyped subcommand would print the help and pass for a success.
			child.Args = cobra.NoArgs
			child.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
		}
	}
}
