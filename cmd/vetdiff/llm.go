package main

import (
	"cmp"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/llm"
	"github.com/vetdiff/vetdiff/review/agent"
)

type llmFlags struct {
	on, dryRun bool
	cmd        *cobra.Command
}

func (f *llmFlags) add(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().BoolVar(&f.on, "llm", false, "have the model that VETDIFF_LLM_* names review the hot files again")
	cmd.Flags().BoolVar(&f.dryRun, "llm-dry-run", false, "print what --llm would send first, and send nothing")
}

// reviewer is nil if no second review was asked for.
func (f *llmFlags) reviewer() (agent.Reviewer, error) { return f.reviewerWith(agent.Options{}) }

// reviewerWith also takes a front door's earlier issues, and its budget if that is lower than the operator's.
func (f *llmFlags) reviewerWith(given agent.Options) (agent.Reviewer, error) {
	if !f.on && !f.dryRun {
		return nil, nil
	}
	if f.dryRun {
		given.DryRun = f.dryRunOutput()
	}
	return llmReviewer(given)
}

// dryRunOutput is stdout, unless a program will read the report there.
func (f *llmFlags) dryRunOutput() io.Writer {
	if format := f.cmd.Flags().Lookup("format"); format != nil && format.Value.String() != "text" {
		return f.cmd.ErrOrStderr()
	}
	return f.cmd.OutOrStdout()
}

// llmReviewer returns the second reviewer that the environment describes.
func llmReviewer(given agent.Options) (agent.Reviewer, error) {
	model, err := llm.FromEnvironment(os.Getenv)
	if err != nil {
		return nil, err
	}
	options, err := llm.OptionsFromEnvironment(os.Getenv)
	if err != nil {
		return nil, err
	}
	if given.MaxTokens > 0 {
		options.MaxTokens = min(given.MaxTokens, cmp.Or(options.MaxTokens, agent.DefaultMaxTokens))
	}
	options.Earlier, options.DryRun, options.CacheDir = given.Earlier, given.DryRun,
		cmp.Or(given.CacheDir, options.CacheDir)
	return agent.New(model, options), nil
}
