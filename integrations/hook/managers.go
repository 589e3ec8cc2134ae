package hook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// managerAdvice says what to add where husky or lefthook would overwrite the hook. Otherwise it is empty.
func managerAdvice(ctx context.Context, repo git.Repo, hook hookFile, kind Kind) (string, error) {
	command, stdin := "vetdiff review --staged", ""
	if kind == PrePush {
		command, stdin = "vetdiff hook pre-push", "\n        use_stdin: true"
	}
	if project, _, found := strings.Cut(filepath.ToSlash(hook.path), "/.husky/"); found {
		if !exists(project+"/.husky/_/h") && !exists(project+"/.husky/_/husky.sh") {
			return "", errors.New("core.hooksPath names husky's folder, but husky is not " +
				"installed there, so no hook runs\n" +
				"if you no longer use husky, run `git config --unset core.hooksPath`; if you do, run `npx husky`\n" +
				"then run `vetdiff hook install` again")
		}
		return fmt.Sprintf("husky manages this repository's hooks. Add this line to .husky/%s:\n\n  %s\n", kind,
			command), nil
	}
	if config := lefthookConfig(ctx, repo); config != "" {
		return fmt.Sprintf("lefthook manages this repository's hooks. Add this to %s:\n\n  %s:\n    commands:\n      "+
			"vetdiff:\n        run: %s%s\n",
			config, kind, command, stdin), nil
	}
	return "", nil
}

func lefthookConfig(ctx context.Context, repo git.Repo) string {
	root, err := repo.Root(ctx)
	for _, name := range []string{
		"lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml", ".config/lefthook.yml",
	} {
		if _, missing := os.Stat(filepath.Join(root, name)); err == nil && missing == nil {
			return name
		}
	}
	return ""
}

// Active reports whether a commit or push would run vetdiff, through its own hook or a manager's.
func Active(ctx context.Context, repo git.Repo, kind Kind) (bool, error) {
	hook, err := find(ctx, repo, kind)
	if err != nil || hook.info == nil {
		return false, err
	}
	if _, installed := hook.ownLines(); installed {
		return hook.isEditable(), nil
	}
	root, _ := repo.Root(ctx) // A bare repository has no manager's files.
	for _, name := range []string{".husky/" + string(kind), ".pre-commit-config.yaml", lefthookConfig(ctx, repo)} {
		if config, _ := os.ReadFile(filepath.Join(root, name)); strings.Contains(string(config), "vetdiff") {
			return true, nil
		}
	}
	return false, nil
}
