package main

import (
	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/mcp"
)

func init() { register(newMCPCommand) }

func newMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve reviews, rules and templates to a coding agent, on standard input and output",
		Args:  cobra.NoArgs,
	}
	options := mcp.Options{Version: version(), Packs: packOptions{}.all}
	cmd.Flags().StringArrayVar(&options.Roots, "root", nil,
		"a `folder` that tools may use; may be repeated (default: the client's roots, or else the current folder)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := mcp.Serve(cmd.Context(), options); cmd.Context().Err() == nil {
			return err
		}
		return nil
	}
	return cmd
}
