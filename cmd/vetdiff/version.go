package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// release is set by the release build.
var release = "0.1.0"

func version() string { return release }

func init() { register(newVersionCommand) }

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "vetdiff", version())
			return err
		},
	}
}
