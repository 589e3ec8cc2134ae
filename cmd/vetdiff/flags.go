package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/integrations/sarif"
	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/cachedir"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

const repoUsage = "work in this `folder` instead of the current one"

// reviewFlags are the flags that all reviewing commands share.
type reviewFlags struct {
	repo, config, failOn string
	policy               string
	rules                []string
	format, output       string
	reports, sarif       []string
	notes                bool
	llm                  llmFlags

	// updatesAdvisories is set by the commands that speak to a forge, and by no flag.
	updatesAdvisories bool
	progress          progressBar
}

// addRuleFlags adds only the flags that say where to look and with which rules.
func addRuleFlags(cmd *cobra.Command) *reviewFlags {
	f := &reviewFlags{format: "text"}
	flags := cmd.Flags()
	flags.StringVar(&f.repo, "repo", "", repoUsage)
	flags.StringSliceVar(&f.rules, "rules", nil, "run only these packs or rule `ids`")
	flags.StringVar(&f.config, "config", "", "read this `file` instead of .vetdiff.yml")
	flags.StringVar(&f.policy, "policy", "", "the operator's policy `file` (default: $"+policyVariable+")")
	return f
}

func addReviewFlags(cmd *cobra.Command) *reviewFlags {
	printsEngineOutput(cmd)
	f := addRuleFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", f.format, "the report's `format`: "+strings.Join(render.Names(), ", "))
	flags.StringVar(&f.output, "output", "", "write the report to this `file` instead of stdout")
	flags.StringArrayVar(&f.reports, "report", nil, "also write a report, as `FORMAT=FILE`; may be repeated")
	flags.StringArrayVar(&f.sarif, "import-sarif", nil,
		"add another linter's results from this `file`; may be repeated")
	flags.StringVar(&f.failOn, "fail-on", "",
		"the least `severity` that blocks: error (default), warning, note or never")
	flags.BoolVar(&f.notes, "notes", false, "show notes instead of counting them")
	f.llm.add(cmd)
	for name, values := range map[string][]string{"format": render.Names(),
		"fail-on": {"error", "warning", "note", "never"}} {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name,
			cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
	}
	return f
}

// request checks the flags and fills in all of a request but its target.
func (f *reviewFlags) request() (review.Request, error) {
	request, err := underPolicy(f.policy, packOptions{
		repo: git.Repo{Dir: f.repo}, sarifFiles: f.sarif, updatesAdvisories: f.updatesAdvisories,
	})
	if err != nil {
		return request, err
	}
	request.Rules, request.ConfigFile, request.Progress = f.rules, f.config, f.progress.start()
	if f.failOn != "" {
		if err := request.FailOn.UnmarshalText([]byte(f.failOn)); err != nil {
			return request, fmt.Errorf("--fail-on: %w", err)
		}
	}
	if _, err := f.destinations(); err != nil {
		return request, err
	}
	if err := f.checkRulesCanRun(); err != nil {
		return request, err
	}
	request.Agent, err = f.llm.reviewer()
	return request, err
}

// checkRulesCanRun refuses a pack that would pass only because its flag is missing.
func (f *reviewFlags) checkRulesCanRun() error {
	if f.llm.cmd == nil {
		return nil // This command has neither flag.
	}
	for _, name := range f.rules {
		switch pack := report.PackOf(config.Normal(name)); {
		case pack == report.ModelPack && !f.llm.on && !f.llm.dryRun:
			return fmt.Errorf("--rules %s needs --llm", name)
		case pack == sarif.PackName && len(f.sarif) == 0:
			return fmt.Errorf("--rules %s needs --import-sarif", name)
		}
	}
	return nil
}

// review runs a review of a target and presents it.
func (f *reviewFlags) review(cmd *cobra.Command, target review.Target, paths []string) error {
	request, err := f.request()
	if err != nil {
		return err
	}
	request.Target, request.Paths = target, paths
	if target == (review.Staged{}) {
		request.NamesDir = cachedir.Named(os.Getenv, "names")
	}
	result, err := review.Run(cmd.Context(), request)
	if err != nil {
		f.progress.clear()
		return err
	}
	return f.present(cmd, result)
}
