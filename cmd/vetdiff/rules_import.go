package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/rules/custom"
)

func init() { registerUnder("rules", newRulesImportCommand) }

func newRulesImportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import FOLDER",
		Short: "Copy the Semgrep rules that work into " + custom.Folder + ", and list the others",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// Outside a repository the root is empty, which is the working directory.
			root, _ := git.Repo{}.Root(cmd.Context())
			result, err := custom.Import(cmd.Context(), args[0], filepath.Join(root, filepath.FromSlash(custom.Folder)))
			if err != nil {
				return err
			}
			if result.Copied+len(result.LeftOut) == 0 {
				return fmt.Errorf("%s holds no rules", args[0])
			}
			text := ""
			for _, cause := range result.LeftOut {
				text += "left out " + render.Printable(cause) + "\n"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%scopied %s to %s, %d of them without a fixture; left out %d\n",
				text, report.Counted(result.Copied, "rule"), custom.Folder, result.Untested, len(result.LeftOut))
			return err
		},
	}
}
