// Package hook installs the git hooks, and works out what a push would add.
package hook

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/vetdiff/vetdiff/review/git"
)

// Kind is a hook's file name.
type Kind string

// The hooks.
const (
	PreCommit Kind = "pre-commit"
	PrePush   Kind = "pre-push"
)

// hookFile is a hook as it was found.
type hookFile struct {
	path   string
	script string
	// info is nil if there is none.
	info fs.FileInfo
}

// find asks git for the hook, so that core.hooksPath and worktrees are honoured.
func find(ctx context.Context, repo git.Repo, kind Kind) (hookFile, error) {
	if _, err := repo.Prefix(ctx); err != nil {
		return hookFile{}, err
	}
	dir, err := repo.Output(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	if err != nil {
		return hookFile{}, err
	}
	found := hookFile{path: filepath.Join(dir, string(kind))}
	if found.info, err = os.Lstat(found.path); errors.Is(err, fs.ErrNotExist) {
		return hookFile{path: found.path}, nil
	}
	script, _ := os.ReadFile(found.path) // One that cannot be read, such as a dangling link, is kept aside whole.
	found.script = string(script)
	return found, err
}

// isEditable is false for a link, whose target may be shared, and for a hook that was switched off.
func (h hookFile) isEditable() bool {
	return h.info.Mode().IsRegular() && isShellScript(h.script) && (h.info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

func (h hookFile) write(script string) error {
	if err := os.MkdirAll(filepath.Dir(h.path), 0o755); err != nil {
		return err
	}
	// Written aside first, so that a full disk cannot cost the user their hook.
	temporary := h.path + ".vetdiff-new"
	defer os.Remove(temporary)
	if err := os.WriteFile(temporary, []byte(script), 0o755); err != nil {
		return err
	}
	return os.Rename(temporary, h.path)
}

func (h hookFile) hasKept() bool {
	_, err := os.Lstat(h.path + keptSuffix)
	return err == nil
}

// Install makes the hook run binary, keeping what it ran before, and says what it did.
// Where another tool manages the hooks, it changes nothing and says what to add.
func Install(ctx context.Context, repo git.Repo, kind Kind, binary string) (outcome string, err error) {
	hook, err := find(ctx, repo, kind)
	if err != nil {
		return "", err
	}
	if advice := managerAdvice(ctx, repo, hook, kind); advice != "" {
		return advice, nil
	}
	earlier, installed := withoutBlock(hook.script)
	outcome = "installed " + hook.path
	switch {
	case hook.info == nil:
		earlier = shebang
	case installed:
	case hook.isEditable():
		outcome += "; the rest of that hook runs after the review"
	case hook.hasKept():
		return "", fmt.Errorf("both %s and %[1]s%s exist; delete the one that you no longer need", hook.path, keptSuffix)
	default:
		if err := os.Rename(hook.path, hook.path+keptSuffix); err != nil {
			return "", err
		}
		earlier, outcome = shebang, outcome+"; the earlier hook runs after the review, as "+string(kind)+keptSuffix
	}
	return outcome, hook.write(withBlock(earlier, block(kind, binary, hook.hasKept())))
}

// Uninstall leaves the hook as it was before Install, and says what it did.
func Uninstall(ctx context.Context, repo git.Repo, kind Kind) (outcome string, err error) {
	hook, err := find(ctx, repo, kind)
	if err != nil {
		return "", err
	}
	earlier, installed := withoutBlock(hook.script)
	switch {
	case !installed:
		return fmt.Sprintf("the %s hook was not installed", kind), nil
	case earlier != shebang:
		err = hook.write(earlier)
	case hook.hasKept():
		err = os.Rename(hook.path+keptSuffix, hook.path)
	default:
		err = os.Remove(hook.path)
	}
	return "removed vetdiff from " + hook.path, err
}
