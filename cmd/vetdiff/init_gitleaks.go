package main

import (
	"github.com/goccy/go-yaml"
	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/gitleaks"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/render"
)

// importGitleaks adds a repository's gitleaks triage to its ignore file, says what was and was not
// carried over, and returns the `secrets` section for its settings. That may be empty.
func importGitleaks(cmd *cobra.Command, root string) (section []byte, err error) {
	request := review.Request{Repo: git.Repo{Dir: root}, Packs: packOptions{}.all()}
	converted, err := gitleaks.Convert(cmd.Context(), request)
	if converted == nil || err != nil {
		return nil, err
	}
	if len(converted.Ignored) > 0 {
		if err := ignorefile.Append(root, converted.Ignored...); err != nil {
			return nil, err
		}
	}
	formats, allowances := len(converted.Secrets.Formats), len(converted.Secrets.Allow)
	cmd.PrintErrf("from gitleaks: own rules %d, allowances %d, ignored secrets %d\n", formats, allowances,
		len(converted.Ignored))
	for _, what := range converted.LeftOut {
		cmd.PrintErrln("not carried over:", render.Printable(what))
	}
	if formats+allowances == 0 {
		return nil, nil
	}
	return yaml.MarshalWithOptions(map[string]any{"secrets": converted.Secrets}, yaml.IndentSequence(true))
}
