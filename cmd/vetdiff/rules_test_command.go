package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/source/marks"
	"github.com/vetdiff/vetdiff/rules/custom"
)

func init() { registerUnder("rules", newRulesTestCommand) }

func newRulesTestCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "test [FOLDER]",
		Short: "Run the team's rules on their fixtures",
		Long: `Run the rules in a folder (default: ` + custom.Folder + `) on their fixtures.

A fixture lies beside its rule file and has the same name, with the extension of its language.
A comment "ruleid: ID" says that the rule must match the next line, and "ok: ID" that it must not.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, filepath.FromSlash(custom.Folder))[0]
			outcomes, err := custom.TestRules(cmd.Context(), dir)
			if err != nil {
				return err
			}
			if len(outcomes) == 0 {
				return fmt.Errorf("%s holds no rules", dir)
			}
			return printOutcomes(cmd.OutOrStdout(), outcomes)
		},
	}
}

func printOutcomes(w io.Writer, outcomes []marks.Outcome) error {
	var lines []string
	passed, failed := 0, 0
	for _, outcome := range outcomes {
		switch {
		case len(outcome.Problems) > 0:
			failed++
			lines = append(lines, "FAIL "+outcome.ID+"\n     "+strings.Join(outcome.Problems, "\n     "))
		case outcome.Marks == 0:
			lines = append(lines, "skip "+outcome.ID+" (no fixture marks it)")
		default:
			passed++
			lines = append(lines, "ok   "+outcome.ID)
		}
	}
	lines = append(lines, fmt.Sprintf("%d passed, %d failed, %d skipped\n", passed, failed,
		len(outcomes)-passed-failed))
	if _, err := io.WriteString(w, render.PrintableLines(strings.Join(lines, "\n"))); err != nil || failed == 0 {
		return err
	}
	return exitCode(1)
}
