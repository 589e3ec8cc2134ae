package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	// A command is not run again once its runs add up to timePerCommand and it has had fewestRuns,
	// or once they add up to slowRun.
	timePerCommand = 6 * time.Second
	fewestRuns     = 3
	slowRun        = 20 * time.Second
)

// contender is a command to time.
type contender struct {
	name string
	// args starts with the program. If that is not on PATH, the contender is left out.
	args []string
	// then holds further commands, whose costs are added, for a pile of tools that does one job.
	then  [][]string
	env   []string
	stdin string
	// exits are the exit codes of a run that did its job. The default is 0 and 1.
	exits []int
	// before, if set, prepares each run, and is not timed.
	before func() error
}

// ours is vetdiff with some arguments.
func (b *bench) ours(args ...string) contender {
	return contender{name: "vetdiff", args: append([]string{b.vetdiff}, args...)}
}

// peer is another program, named after itself.
func peer(args ...string) contender { return contender{name: args[0], args: args} }

type cost struct {
	wall, cpu time.Duration
	peakBytes int64
}

// compare runs the contenders in turn, in a folder, and prints their median costs as a Markdown table.
// Ratios are to the first.
func (b *bench) compare(title, dir string, contenders ...contender) error {
	fmt.Printf("\n### %s\n\n", title)
	contenders = slices.DeleteFunc(contenders, func(c contender) bool {
		return slices.ContainsFunc(c.commands(), func(args []string) bool {
			_, err := exec.LookPath(args[0])
			if err != nil {
				fmt.Printf("%s is not on PATH.\n\n", args[0])
			}
			return err != nil
		})
	})
	costs, spent := make([][]cost, len(contenders)), make([]time.Duration, len(contenders))
	// Round 0 warms the caches, and counts only for a command too slow to run again.
	for round := range b.runs + 1 {
		for i, c := range contenders {
			if spent[i] > timePerCommand && (round > fewestRuns || spent[i] > slowRun) {
				continue
			}
			measured, err := b.measure(dir, c)
			if err != nil {
				return err
			}
			if spent[i] += measured.wall; round > 0 || spent[i] > slowRun {
				costs[i] = append(costs[i], measured)
			}
		}
	}
	fmt.Println("| Command | Wall | CPU | Peak memory | Wall ratio | Runs |\n|---|--:|--:|--:|--:|--:|")
	for i, c := range contenders {
		m := median(costs[i])
		fmt.Printf("| %s | %s | %s | %d MB | %.2f | %d |\n", c.name, brief(m.wall), brief(m.cpu), m.peakBytes>>20,
			float64(m.wall)/float64(median(costs[0]).wall), len(costs[i]))
	}
	return nil
}

func (c contender) commands() [][]string { return append([][]string{c.args}, c.then...) }

func (b *bench) measure(dir string, c contender) (total cost, err error) {
	if c.before != nil {
		if err := c.before(); err != nil {
			return total, err
		}
	}
	if c.exits == nil {
		c.exits = []int{0, 1}
	}
	for _, args := range c.commands() {
		cmd := exec.CommandContext(b.ctx, args[0], args[1:]...)
		var stderr bytes.Buffer
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, slices.Concat(os.Environ(), offline, c.env),
			strings.NewReader(c.stdin), &stderr
		started := time.Now()
		err := cmd.Run()
		total.wall += time.Since(started)
		if cmd.ProcessState == nil || !slices.Contains(c.exits, cmd.ProcessState.ExitCode()) {
			return total, errors.Join(fmt.Errorf("%s failed: %.2000s", strings.Join(args, " "), &stderr), err)
		}
		total.cpu += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		total.peakBytes = max(total.peakBytes, peakBytes(cmd.ProcessState))
	}
	return total, nil
}

// offline keeps peers from reporting home or looking for updates.
var offline = []string{"SEMGREP_SEND_METRICS=off", "SEMGREP_ENABLE_VERSION_CHECK=0", "DO_NOT_TRACK=1"}

func median(costs []cost) cost {
	middle := func(of func(cost) int64) int64 {
		values := make([]int64, len(costs))
		for i, c := range costs {
			values[i] = of(c)
		}
		slices.Sort(values)
		return values[len(values)/2]
	}
	return cost{
		time.Duration(middle(func(c cost) int64 { return int64(c.wall) })),
		time.Duration(middle(func(c cost) int64 { return int64(c.cpu) })),
		middle(func(c cost) int64 { return c.peakBytes }),
	}
}

func brief(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}
