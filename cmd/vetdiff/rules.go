package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/rules/secretscan"
)

func init() { register(newRulesCommand) }

func newRulesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "rules [ID-OR-WORD]",
		Short:   "List the rules, search them, or explain a rule or a pack",
		Example: "  vetdiff rules\n  vetdiff rules xss\n  vetdiff rules debug-code/print",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := reviewFlags{format: "text"}
	cmd.Flags().StringVar(&flags.repo, "repo", "", "include the team rules of the repository in this `folder`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		request, err := flags.request()
		if err != nil {
			return err
		}
		request.Rules = args
		rules, err := review.Rules(cmd.Context(), request)
		if err == nil && len(args) == 0 {
			return listRules(cmd, foldProviders(rules))
		} else if err == nil {
			_, err = io.WriteString(cmd.OutOrStdout(), render.PrintableLines(render.Reference(rules)))
			return err
		}
		if len(args) == 0 {
			return err
		}
		// What is no id may be a word. If it is not that either, the first error suggests the nearest id.
		request.Rules = nil
		all, _ := review.Rules(cmd.Context(), request)
		if all = slices.DeleteFunc(all, func(r report.Rule) bool { return !mentions(r, args[0]) }); len(all) > 0 {
			return listRules(cmd, all)
		}
		return err
	}
	return cmd
}

func mentions(rule report.Rule, word string) bool {
	text := fmt.Sprintf("%s %s %s cwe-%d ", rule.ID, rule.Summary, rule.Explanation, rule.CWE)
	if word = config.Normal(word); strings.HasPrefix(word, "cwe-") {
		word += " "
	}
	return strings.Contains(config.Normal(text)+" ", word)
}

// foldProviders puts one line in place of the rules that differ only in whose credential they find.
func foldProviders(rules []report.Rule) []report.Rule {
	isProviders := func(r report.Rule) bool { return secretscan.IsProviderRule(r.ID) }
	first, others := slices.IndexFunc(rules, isProviders), slices.DeleteFunc(slices.Clone(rules), isProviders)
	if first < 0 {
		return rules
	}
	folded := rules[first]
	folded.ID = report.PackOf(folded.ID) + "/*-credential"
	folded.Summary = fmt.Sprintf("The credentials of %d providers; `vetdiff rules credential` lists them",
		len(rules)-len(others))
	return slices.Insert(others, first, folded)
}

// listRules puts each pack's rules under its name.
func listRules(cmd *cobra.Command, rules []report.Rule) error {
	var rows [][]string
	for i, each := range rules {
		if pack := report.PackOf(each.ID); i == 0 {
			rows = append(rows, []string{pack})
		} else if pack != report.PackOf(rules[i-1].ID) {
			rows = append(rows, nil, []string{pack})
		}
		rows = append(rows, []string{"  " + each.ID, each.Severity.String(), each.Summary})
	}
	return printTable(cmd, rows)
}
