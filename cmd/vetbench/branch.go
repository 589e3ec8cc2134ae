package main

import (
	"errors"
	"fmt"
	"path/filepath"
)

func init() {
	register(suite{
		name: "branch", summary: "a 50-file branch, all packs (inputs: small, large, semgrep-rules)",
		run: onEachSize(timeBranch),
	})
	register(suite{
		name: "scan", summary: "all files, all packs (inputs: small, large, semgrep-rules)", run: onEachSize(timeScan),
	})
}

// pile is the tools that vetdiff replaces, one after another. Without Semgrep's rules it goes without Semgrep.
func (p project) pile(gitleaks, semgrepFlags []string) (contender, error) {
	c := contender{name: "gitleaks + ruff", args: append([]string{"gitleaks"}, gitleaks...), exits: []int{0, 1, 2}}
	c.then = [][]string{{"ruff", "check", "--no-cache", "--no-fix", "--select", "I,T10,T20"}}
	if all := p.inputs["semgrep-rules"]; all != "" {
		rules := filepath.Join(p.dir, "pile-rules")
		_, err := copyRules(all, rules, securityRulesOf("go", "python", "typescript"))
		c.name, c.then = "gitleaks + Semgrep + ruff", append(c.then, append(semgrepScan(rules).args, semgrepFlags...))
		return c, err
	}
	return c, nil
}

func timeBranch(p project) error {
	base, err := p.Output(p.ctx, "rev-parse", "HEAD")
	count := 50 * p.scale
	if err := errors.Join(err, p.edit(count), p.commit("edit")); err != nil {
		return err
	}
	pile, err := p.pile([]string{"git", "--no-banner", "--log-opts", base + "..HEAD"},
		[]string{"--baseline-commit", base})
	if err != nil {
		return err
	}
	withWorkTree := p.ours("review", "--base", base)
	withWorkTree.name = "vetdiff, with the work tree"
	return p.compare(fmt.Sprintf("Branch: up to %d files in %s", count, p.name), p.Dir,
		p.ours("review", "--base", base, "--head", "HEAD"), withWorkTree, pile,
		peer("betterleaks", "git", "--no-banner", "--log-opts", base+"..HEAD"),
		contender{name: "git diff", args: []string{"git", "diff", base, "HEAD"}},
	)
}

func timeScan(p project) error {
	pile, err := p.pile([]string{"dir", "--no-banner", "."}, nil)
	if err != nil {
		return err
	}
	return p.compare("All files of "+p.name, p.Dir, p.ours("scan"), pile,
		peer("betterleaks", "dir", "--no-banner", "."))
}
