package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

func init() {
	register(suite{
		name: "secrets", summary: "secrets in a folder (input: secrets; default: the Go toolchain's src)",
		run: timeSecrets,
	})
	register(suite{name: "history", summary: "secrets in all commits (input: history)", run: timeHistory})
	register(suite{name: "huge-file", summary: "secrets in one file of 1 GB", optIn: true, run: timeHugeFile})
}

// kingfisher exits with 200 when it has findings.
func kingfisher(args ...string) contender {
	c := peer(append([]string{"kingfisher", "scan", "--no-validate", "--no-update-check", "--no-extract-archives",
		"--quiet"}, args...)...)
	c.exits = []int{0, 200}
	return c
}

func timeSecrets(b *bench) error {
	dir := b.inputs["secrets"]
	if dir == "" {
		root, err := exec.CommandContext(b.ctx, "go", "env", "GOROOT").Output()
		if err != nil {
			return fmt.Errorf("cannot find the Go toolchain; name a folder with -input secrets=DIR: %w", err)
		}
		dir = filepath.Join(strings.TrimSpace(string(root)), "src")
	}
	floor := peer("rg", "--count", "--fixed-strings")
	floor.name = "rg, a dozen literals (floor)"
	for literal := range strings.FieldsSeq("AKIA ghp_ glpat- xoxb- sk_live_ AIza npm_ pypi- hvs. SG. dop_v1_ PRIVATE") {
		floor.args = append(floor.args, "-e", literal)
	}
	floor.args = append(floor.args, ".")
	return b.compare("Secrets in "+dir, dir,
		b.ours("scan", "--rules", "secret-scan"),
		peer("betterleaks", "dir", "--no-banner", "--max-archive-depth", "0", "."),
		peer("gitleaks", "dir", "--no-banner", "."),
		kingfisher("--git-history", "none", "."),
		floor,
	)
}

func timeHistory(b *bench) error {
	const files, commits = 200, 150
	p, err := b.project("history", files)
	if err != nil {
		return err
	}
	if b.inputs["history"] == "" {
		for i := range commits * b.scale {
			if err := errors.Join(p.edit(1+i%9), p.commit("edit")); err != nil {
				return err
			}
		}
	}
	// A clone of its own objects, packed, is what users have.
	if err := p.git("repack", "-adq"); err != nil {
		return err
	}
	return p.compare("Secrets in the history of "+p.name, p.Dir,
		p.ours("scan", "--history"),
		peer("betterleaks", "git", "--no-banner", "--max-archive-depth", "0"),
		peer("gitleaks", "git", "--no-banner"),
		kingfisher("."),
	)
}

func timeHugeFile(b *bench) error {
	const name = "server.log"
	if err := writeLog(filepath.Join(b.dir, name), b.scale<<30); err != nil {
		return err
	}
	ours := b.ours("scan", "--rules", "secret-scan", name)
	// The token on the last line must be found.
	ours.exits = []int{1}
	return b.compare(fmt.Sprintf("Secrets in one file of %d GB", b.scale), b.dir, ours,
		peer("betterleaks", "dir", "--no-banner", name))
}

func writeLog(path string, size int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, m := bufio.NewWriter(file), secrettest.New(1)
	for written := 0; written < size; {
		line, err := fmt.Fprintf(
			out, "10.0.%d.%d GET https://shop.invalid/orders/%d?page=2 200 request=%016x auth=ok in %d ms\n",
			m.IntN(256), m.IntN(256), m.Uint32(), m.Uint64(), m.IntN(900))
		if written += line; err != nil {
			break // Flush returns the error again.
		}
	}
	fmt.Fprintln(out, "retrying with", m.GitHub())
	return errors.Join(out.Flush(), file.Close())
}
