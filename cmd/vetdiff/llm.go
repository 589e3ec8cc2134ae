package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review/agent"
)

type llmFlags struct{ on, dryRun bool }

func (f *llmFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.on, "llm", false, "have a model review the hot files again")
	cmd.Flags().BoolVar(&f.dryRun, "llm-dry-run", false, "print what --llm would send first, and send nothing")
}

// reviewer is nil if no second review was asked for.
func (f *llmFlags) reviewer() (agent.Reviewer, error) {
	if f.on || f.dryRun {
		return nil, errors.New("no model is configured")
	}
	return nil, nil
}
