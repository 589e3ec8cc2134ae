package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

func init() { register(newRulesCommand) }

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules [ID]",
		Short: "List the rules, or explain a rule or a pack",
		Args:  cobra.MaximumNArgs(1),
	}
	var flags reviewFlags
	flags.format = "text"
	cmd.Flags().StringVar(&flags.repo, "repo", "", "include the team rules of the repository in this `folder`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := flags.request()
		if err != nil {
			return err
		}
		request.Rules = args
		rules, err := review.Rules(cmd.Context(), request)
		switch {
		case err != nil:
			return err
		case len(args) == 0:
			return listRules(cmd.OutOrStdout(), rules)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), render.PrintableLines(render.Reference(rules)))
		return err
	}
	return cmd
}

func listRules(w io.Writer, rules []report.Rule) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, each := range rules {
		row := strings.Join([]string{each.ID, each.Severity.String(), each.Summary}, "\t")
		if _, err := fmt.Fprintln(table, render.Printable(row)); err != nil {
			return err
		}
	}
	return table.Flush()
}
