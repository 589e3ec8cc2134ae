package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// firstDepth covers most branches. Each later fetch goes depthGrowth times as far, and past lastDepth, all the way.
	firstDepth  = 64
	depthGrowth = 8
	lastDepth   = 5000

	sha256Digits = 64
)

// IsCommitID reports whether the text is a full object id, and not the zeros that stand for none.
func IsCommitID(text string) bool {
	return (len(text) == 40 || len(text) == sha256Digits) && strings.Trim(text, "0123456789abcdef") == "" &&
		strings.Trim(text, "0") != ""
}

// InitBare makes a repository without hooks, for commits whose ids look like the sample.
func InitBare(ctx context.Context, dir, sampleID string) (Repo, error) {
	format := "sha1"
	if len(sampleID) == sha256Digits {
		format = "sha256"
	}
	repo := OpenBare(dir)
	_, err := Repo{Env: repo.Env}.Output(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format)
	return repo, err
}

// OpenBare returns the bare repository in an absolute folder, whatever GIT_DIR the process has.
func OpenBare(dir string) Repo { return Repo{Dir: dir, Env: []string{"GIT_DIR=" + dir}} }

// Borrow lets a new bare repository use the history that a checkout has, without ever writing to the checkout.
func (r Repo) Borrow(ctx context.Context, checkout Repo) error {
	if promised, _ := checkout.Output(ctx, "config", "--get-regexp",
		`^(extensions\.partialclone|remote\..*\.promisor)$`); promised != "" {
		// A partial clone's commits come without their files.
		return nil
	}
	found, err := checkout.Output(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir", "HEAD")
	if err != nil {
		return err
	}
	gitDir, head, _ := strings.Cut(found, "\n")
	if err := os.WriteFile(filepath.Join(r.Dir, "objects", "info", "alternates"),
		[]byte(filepath.Join(gitDir, "objects")+"\n"), 0o600); err != nil {
		return err
	}
	boundary, err := os.ReadFile(filepath.Join(gitDir, "shallow"))
	if err == nil {
		err = os.WriteFile(filepath.Join(r.Dir, "shallow"), boundary, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// The ref tells the server what it need not send.
	_, err = r.Output(ctx, "update-ref", "refs/borrowed", head)
	return err
}

// Fetch runs git fetch with options, then refspecs. It fetches no tags or submodules, and runs no hooks.
func (r Repo) Fetch(ctx context.Context, remote Remote, options []string, refspecs ...string) error {
	r.Env = slices.Concat(r.Env, remote.environment())
	cmd := r.Command(ctx, slices.Concat(
		[]string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc"},
		options, []string{"--end-of-options", remoteName}, refspecs)...)
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	Isolate(cmd)
	if err := cmd.Run(); err != nil {
		return errors.Join(ctx.Err(), Explain("fetch", err, stderr.String()))
	}
	return nil
}

// FetchRecent fetches the last commits of each refspec.
func (r Repo) FetchRecent(ctx context.Context, remote Remote, refspecs ...string) error {
	return r.Fetch(ctx, remote, []string{fmt.Sprint("--depth=", firstDepth)}, refspecs...)
}

// CommitIDs returns the id of each revision, or an error if one is not a commit that the repository has.
func (r Repo) CommitIDs(ctx context.Context, revisions ...string) ([]string, error) {
	args := []string{"rev-parse"}
	for _, revision := range revisions {
		args = append(args, revision+"^{commit}")
	}
	ids, err := r.Output(ctx, args...)
	return strings.Split(ids, "\n"), err
}

// IsWhole reports whether the repository has all history between two commits and their merge base, or without
// base, all of head's. A merge base alone is not enough: a cut-off side could hide a better one, or a secret.
func (r Repo) IsWhole(ctx context.Context, base, head string) bool {
	between := head
	if base != "" {
		between = base + "..." + head
	}
	// A commit at which the history is cut has no parents.
	roots, err := r.Output(ctx, "rev-list", "--max-parents=0", between, "--")
	boundary, _ := os.ReadFile(filepath.Join(r.Dir, "shallow"))
	return err == nil && !slices.ContainsFunc(strings.Fields(roots),
		func(root string) bool { return bytes.Contains(boundary, []byte(root)) })
}

// Deepen fetches until IsWhole holds.
func (r Repo) Deepen(ctx context.Context, remote Remote, base, head string) error {
	for depth := firstDepth * depthGrowth; !r.IsWhole(ctx, base, head); depth *= depthGrowth {
		tips := strings.Fields(base + " " + head)
		if depth > lastDepth {
			return r.Fetch(ctx, remote, []string{"--unshallow"}, tips...)
		}
		if err := r.Fetch(ctx, remote, []string{fmt.Sprint("--depth=", depth)}, tips...); err != nil {
			return err
		}
	}
	return nil
}
