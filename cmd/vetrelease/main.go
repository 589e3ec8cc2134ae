// Command vetrelease builds the archives, the packages and their checksums, with zig as the C compiler.
// Run it in the root of the repository.
//
//	vetrelease [-out DIR] [-npm-scope SCOPE] VERSION [OS/ARCH...]
package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// release is what all of a version's archives share.
type release struct {
	ctx          context.Context
	version, out string
	npmScope     string
	// stamp is the time of the commit, so that one commit always gives the same archives.
	stamp time.Time
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "vetrelease:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	r := release{ctx: ctx}
	flag.StringVar(&r.out, "out", "dist", "the `folder` for the archives")
	flag.StringVar(&r.npmScope, "npm-scope", "", "the npm `scope` that you own in the registry that you publish to")
	flag.Parse()
	r.npmScope = strings.ToLower(strings.TrimPrefix(r.npmScope, "@"))
	r.version = strings.TrimPrefix(flag.Arg(0), "v")
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?$`).MatchString(r.version) {
		return errors.New("usage: vetrelease [-out DIR] [-npm-scope SCOPE] VERSION [OS/ARCH...], with a version such " +
			"as 1.2.3 or 1.2.3-rc.1")
	}
	chosen, err := choose(flag.Args()[1:])
	if err != nil {
		return err
	}
	if _, err := exec.LookPath("zig"); err != nil {
		return fmt.Errorf("%w; it compiles the parsers for each system", err)
	}
	if r.stamp, err = r.commitTime(); err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	command, err := r.npmLauncher(chosen)
	if err != nil {
		return err
	}
	all := []artifact{command}
	for _, t := range chosen {
		made, err := r.artifacts(t)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		all = append(all, made...)
	}
	var checksums []byte
	for _, made := range all {
		if err := r.save(made); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(made.content), made.name)
	}
	return r.save(artifact{"vetdiff_" + r.version + "_checksums.txt", checksums})
}

func (r release) commitTime() (time.Time, error) {
	printed, err := r.output(nil, "git", "log", "-1", "--no-show-signature", "--format=%ct")
	if err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(printed, 10, 64)
	return time.Unix(seconds, 0).UTC(), err
}

func (r release) save(made artifact) error {
	fmt.Println(filepath.Join(r.out, made.name))
	return os.WriteFile(filepath.Join(r.out, made.name), made.content, 0o644)
}

func (r release) output(env []string, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(r.ctx, program, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	printed, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", program, args[0], err)
	}
	return strings.TrimSpace(string(printed)), nil
}
