// Command vetrelease builds the release archives and their checksums, with zig as the C compiler.
// Run it in the root of the repository.
//
//	vetrelease [-out DIR] VERSION [OS/ARCH...]
package main

import (
	"bytes"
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
	flag.Parse()
	if r.version = strings.TrimPrefix(flag.Arg(0), "v"); !regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?$`).MatchString(r.version) {
		return errors.New("usage: vetrelease [-out DIR] VERSION [OS/ARCH...], with a version such as 1.2.3 or 1.2.3-rc.1")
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
	var checksums bytes.Buffer
	for _, t := range chosen {
		name, content, err := r.archive(t)
		if err != nil {
			return fmt.Errorf("%s: %w", t, err)
		}
		if err := r.save(name, content); err != nil {
			return err
		}
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(content), name)
	}
	return r.save("vetdiff_"+r.version+"_checksums.txt", checksums.Bytes())
}

func (r release) commitTime() (time.Time, error) {
	printed, err := r.output(nil, "git", "log", "-1", "--no-show-signature", "--format=%ct")
	if err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(printed, 10, 64)
	return time.Unix(seconds, 0).UTC(), err
}

func (r release) save(name string, content []byte) error {
	fmt.Println(filepath.Join(r.out, name))
	return os.WriteFile(filepath.Join(r.out, name), content, 0o644)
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
