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
	"strings"

	"github.com/vetdiff/vetdiff/review/atomicfile"
	"github.com/vetdiff/vetdiff/review/git"
)

// Kind is a hook's file name.
type Kind string

// The hooks.
const (
	PreCommit Kind = "pre-commit"
	PrePush   Kind = "pre-push"
	// PreReceive runs on the server.
	PreReceive Kind = "pre-receive"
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
	if kind == PreReceive {
		found.path = receiveHookPath(found.path)
	}
	if found.info, err = os.Lstat(found.path); errors.Is(err, fs.ErrNotExist) {
		return hookFile{path: found.path}, nil
	}
	script, _ := os.ReadFile(found.path) // One that cannot be read, such as a dangling link, is kept aside whole.
	found.script = string(script)
	return found, err
}

// isEditable is false for a link, whose target may be shared, and for a hook that was switched off.
func (h hookFile) isEditable() bool {
	return h.info.Mode().IsRegular() && isShellScript(h.script) &&
		(h.info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

func (h hookFile) write(script string) error {
	if err := os.MkdirAll(filepath.Dir(h.path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(h.path, []byte(script), 0o755)
}

// ownLines returns the script without the blocks that Install writes.
func (h hookFile) ownLines() (script string, installed bool) {
	script, installed = reviewMarkers.cutFrom(h.script)
	script, _ = earlierMarkers.cutFrom(script)
	return script, installed
}

// Options say where a hook is installed or removed.
type Options struct {
	Repo git.Repo
	// Global allows a change to hooks that a global core.hooksPath shares with other repositories.
	Global bool
}

// Install makes the hook run binary, keeping what it ran before, and says what it did.
// Where another tool manages the hooks, it changes nothing and says what to add.
func Install(ctx context.Context, options Options, kind Kind, binary string) (outcome string, err error) {
	hook, err := find(ctx, options.Repo, kind)
	if err != nil {
		return "", err
	}
	if kind == PreReceive {
		err = checkIsServer(ctx, options.Repo)
	} else {
		outcome, err = managerAdvice(ctx, options.Repo, hook, kind)
	}
	if outcome != "" || err != nil {
		return outcome, err
	}
	script, installed := hook.ownLines()
	if !installed && !options.Global && isShared(ctx, options.Repo) {
		return "", fmt.Errorf("a global core.hooksPath gives all your repositories the hooks "+
			"in %s, so nothing was changed\n"+
			"to review the commits of them all, run `vetdiff hook install --global`\n"+
			"to give this one its own hooks in place of those, run `git config core.hooksPath .git/hooks` first",
			filepath.Dir(hook.path))
	}
	outcome = "installed " + hook.path
	switch {
	case hook.info == nil:
		script = shebang
	case installed:
	case hook.isEditable():
		outcome += "; the rest of that hook runs after the review"
	case hook.hasKept():
		return "", fmt.Errorf("both %s and %[1]s%s exist; delete the one that you no longer need", hook.path,
			keptSuffix)
	default:
		if err := os.Rename(hook.path, hook.path+keptSuffix); err != nil {
			return "", err
		}
		script, outcome = shebang, outcome+"; the earlier hook runs after the review, from "+string(kind)+keptSuffix
	}
	if hook.hasKept() {
		script = withBlock(script, earlierBlock(kind))
	}
	defer hook.updateMirror()
	return outcome, hook.write(withBlock(script, reviewBlock(kind, binary, hook.aliases())))
}

// Uninstall leaves the hook as it was before Install, with any lines that were added since, and says what it did.
func Uninstall(ctx context.Context, options Options, kind Kind) (outcome string, err error) {
	hook, err := find(ctx, options.Repo, kind)
	if err != nil {
		return "", err
	}
	script, installed := hook.ownLines()
	switch hasOwnLines := strings.TrimSpace(script) != strings.TrimSpace(shebang); {
	case !installed:
		return fmt.Sprintf("the %s hook was not installed", kind), nil
	case !options.Global && isShared(ctx, options.Repo):
		return "", fmt.Errorf("a global core.hooksPath gives all your repositories %s, so nothing was changed\n"+
			"to remove vetdiff from them all, run `vetdiff hook uninstall --global`", hook.path)
	case hasOwnLines && hook.hasKept():
		err = hook.write(withBlock(script, earlierBlock(kind)))
	case hasOwnLines:
		err = hook.write(script)
	case hook.hasKept():
		err = os.Rename(hook.path+keptSuffix, hook.path)
	default:
		err = os.Remove(hook.path)
	}
	hook.updateMirror()
	return "removed vetdiff from " + hook.path, err
}

// isShared reports whether the hooks' folder is one that the user's or the system's settings name for every repository.
func isShared(ctx context.Context, repo git.Repo) bool {
	setting, _ := repo.Output(ctx, "config", "--show-scope", "--type=path", "core.hooksPath")
	scope, dir, _ := strings.Cut(setting, "\t")
	return (scope == "global" || scope == "system") && !filepath.IsLocal(dir)
}
