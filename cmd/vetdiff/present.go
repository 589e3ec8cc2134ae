package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
)

// destination is a format and its file. No file means stdout.
type destination struct {
	format render.Format
	file   string
}

func (f *reviewFlags) destinations() ([]destination, error) {
	var all []destination
	for _, wanted := range append([]string{f.format + "=" + f.output}, f.reports...) {
		name, file, found := strings.Cut(wanted, "=")
		if !found {
			return nil, fmt.Errorf("--report %s: write FORMAT=FILE", wanted)
		}
		format, err := render.Lookup(name)
		if err != nil {
			return nil, err
		}
		all = append(all, destination{format, file})
	}
	return all, nil
}

// present writes the report wherever the flags say, and returns its verdict.
func (f *reviewFlags) present(cmd *cobra.Command, result *report.Report) error {
	f.progress.clear()
	destinations, err := f.destinations()
	for _, to := range destinations {
		err = errors.Join(err, to.write(cmd.OutOrStdout(), result, render.Options{Notes: f.notes, Version: version()}))
	}
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	// Where no person reads the report, the cause of exit code 2 must still reach one.
	if f.output != "" || !strings.EqualFold(f.format, "text") {
		for _, failure := range result.Failures {
			cmd.PrintErrln("vetdiff:", render.Printable(render.Failure(failure)))
		}
		if second := result.SecondReview; second != nil && second.Incomplete != "" {
			tell(cmd, "the second review is incomplete: "+second.Incomplete)
		}
	}
	return verdict(result)
}

func (d destination) write(stdout io.Writer, result *report.Report, options render.Options) error {
	if d.file == "" || d.file == "-" {
		options.Color = isTerminal(stdout) && os.Getenv("NO_COLOR") == ""
		return d.format(stdout, result, options)
	}
	file, err := os.Create(d.file)
	if err != nil {
		return err
	}
	return errors.Join(d.format(file, result, options), file.Close())
}
