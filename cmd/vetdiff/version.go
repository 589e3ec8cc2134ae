package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review/release"
)

func version() string { return release.Version }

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
