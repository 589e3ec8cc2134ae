package main

import (
	"fmt"
	"strings"
)

// sizes are the inputs that most suites run on, with how many files to generate in their absence.
var sizes = []struct {
	input string
	files int
}{{"small", 60}, {"large", 5000}}

// onEachSize runs a suite on a small and a large project.
func onEachSize(run func(project) error) func(*bench) error {
	return func(b *bench) error {
		for _, size := range sizes {
			p, err := b.project(size.input, size.files)
			if err != nil {
				return err
			}
			if err := run(p); err != nil {
				return err
			}
		}
		return nil
	}
}

func init() {
	register(suite{
		name: "hook", summary: "a three-file commit, all packs (inputs: small, large)", run: onEachSize(timeHook),
	})
	register(suite{
		name: "pre-push", summary: "a push of five commits (inputs: small, large)", run: onEachSize(timePrePush),
	})
}

func timeHook(p project) error {
	count := 3 * p.scale
	if err := p.edit(count); err != nil {
		return err
	}
	if err := p.git("add", "-u"); err != nil {
		return err
	}
	return p.compare(fmt.Sprintf("Hook: %d staged files in %s", count, p.name), p.Dir,
		p.ours("review", "--staged"),
		peer("betterleaks", "git", "--pre-commit", "--staged", "--no-banner"),
		peer("gitleaks", "git", "--pre-commit", "--staged", "--no-banner"),
		contender{name: "git diff", args: []string{"git", "diff", "--cached"}},
	)
}

func timePrePush(p project) error {
	commits := 5 * p.scale
	for i := range commits {
		if err := p.edit(2 + i%3); err != nil {
			return err
		}
		if err := p.commit("edit"); err != nil {
			return err
		}
	}
	listing, err := p.Output(p.ctx, "rev-parse", "HEAD", fmt.Sprintf("HEAD~%d", commits))
	if err != nil {
		return err
	}
	head, base, _ := strings.Cut(listing, "\n")
	ours := p.ours("hook", "pre-push")
	ours.stdin = fmt.Sprintf("refs/heads/main %s refs/heads/main %s\n", head, base)
	return p.compare(fmt.Sprintf("Pre-push: %d commits in %s", commits, p.name), p.Dir, ours,
		peer("betterleaks", "git", "--no-banner", "--log-opts", base+".."+head),
		peer("gitleaks", "git", "--no-banner", "--log-opts", base+".."+head),
	)
}
