package main

import (
	"io"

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
			return listRules(cmd, rules)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), render.PrintableLines(render.Reference(rules)))
		return err
	}
	return cmd
}

func listRules(cmd *cobra.Command, rules []report.Rule) error {
	var rows [][]string
	for _, each := range rules {
		rows = append(rows, []string{each.ID, each.Severity.String(), each.Summary})
	}
	return printTable(cmd, rows)
}
