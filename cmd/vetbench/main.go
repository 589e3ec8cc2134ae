// Command vetbench times vetdiff beside whichever peers are on PATH, in one run.
//
//	vetbench [flags] [SUITE...]
//
// A suite runs on the project that -input names for it, or else on one that it generates.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// suite is one interface or pack to time. Each file registers its own.
type suite struct {
	name, summary string
	// optIn suites are long or need a server, and run only when named.
	optIn bool
	run   func(*bench) error
}

var suites []suite

func register(s suite) { suites = append(suites, s) }

// bench is what a suite works with.
type bench struct {
	ctx context.Context
	// vetdiff is the binary's full path.
	vetdiff string
	// dir is the suite's own empty folder.
	dir  string
	runs int
	// scale multiplies the size of generated inputs.
	scale  int
	inputs map[string]string
	// repoAddress is where a table's repositories are, with {owner} and {name} in it.
	repoAddress string
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "vetbench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	b := bench{ctx: ctx, inputs: map[string]string{}}
	flag.StringVar(&b.vetdiff, "vetdiff", "vetdiff", "the `binary` to time")
	flag.IntVar(&b.runs, "runs", 21, "the most runs of each command; slow ones get fewer")
	flag.IntVar(&b.scale, "scale", 1, "multiply the size of generated inputs")
	flag.Func("input", "a real project for a suite, as `NAME=DIR`; may be repeated", func(pair string) (err error) {
		name, dir, found := strings.Cut(pair, "=")
		if !found {
			return errors.New("write NAME=DIR")
		}
		b.inputs[name], err = filepath.Abs(dir)
		return err
	})
	flag.StringVar(&b.repoAddress, "repos", "https://github.com/{owner}/{name}",
		"the `address` or folder of each repository in a table of fixes")
	flag.Usage = usage
	flag.Parse()
	if err := b.checkCounts(); err != nil {
		return err
	}
	chosen, err := choose(flag.Args())
	if err != nil {
		return err
	}
	if b.vetdiff, err = exec.LookPath(b.vetdiff); err != nil {
		return fmt.Errorf("%w; build it, and put it on PATH or name it with -vetdiff", err)
	}
	if b.vetdiff, err = filepath.Abs(b.vetdiff); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	for _, s := range chosen {
		if b.dir, err = os.MkdirTemp("", "vetbench-"); err != nil {
			return err
		}
		// No suite may reach the network for advisories, or use the developer's own.
		if err := errors.Join(os.Setenv("VETDIFF_ADVISORIES", filepath.Join(b.dir, "osv")),
			os.Setenv("VETDIFF_CACHE_DIR", filepath.Join(b.dir, "cache"))); err != nil {
			return err
		}
		if err := errors.Join(s.run(&b), os.RemoveAll(b.dir)); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// checkCounts refuses counts that would leave nothing to time, or no time to take the median of.
func (b *bench) checkCounts() error {
	if b.runs < 1 || b.scale < 1 {
		return fmt.Errorf("-runs is %d and -scale is %d; each must be at least 1", b.runs, b.scale)
	}
	return nil
}

func choose(names []string) (chosen []suite, err error) {
	if len(names) == 0 {
		return slices.DeleteFunc(slices.Clone(suites), func(s suite) bool { return s.optIn }), nil
	}
	for _, name := range names {
		i := slices.IndexFunc(suites, func(s suite) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no suite is named %q; -help lists them", name)
		}
		chosen = append(chosen, suites[i])
	}
	return chosen, nil
}

func usage() {
	fmt.Fprintln(os.Stderr, "usage: vetbench [flags] [SUITE...]\n\nSuites (* only when named):")
	for _, s := range suites {
		if s.optIn {
			s.name += "*"
		}
		fmt.Fprintf(os.Stderr, "  %-12s %s\n", s.name, s.summary)
	}
	fmt.Fprintln(os.Stderr, "\nFlags:")
	flag.PrintDefaults()
}
