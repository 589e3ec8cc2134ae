package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// project is a repository that a suite may change.
type project struct {
	*bench
	git.Repo
	name string
}

func (b *bench) folder(prefix string) (project, error) {
	dir, err := os.MkdirTemp(b.dir, prefix)
	return project{bench: b, Repo: git.Repo{Dir: dir, Env: []string{
		"GIT_AUTHOR_NAME=vetbench", "GIT_AUTHOR_EMAIL=vetbench@example.com",
		"GIT_COMMITTER_NAME=vetbench", "GIT_COMMITTER_EMAIL=vetbench@example.com",
	}}}, err
}

func (b *bench) emptyProject(prefix string) (project, error) {
	p, err := b.folder(prefix)
	if err != nil {
		return p, err
	}
	return p, p.git("init", "-q", "-b", "main")
}

// project clones the repository that -input gives that name. Without one, it generates that many files.
func (b *bench) project(input string, files int) (project, error) {
	if source := b.inputs[input]; source != "" {
		p, err := b.folder(input)
		if p.name = filepath.Base(source); err != nil {
			return p, err
		}
		return p, p.git("clone", "-q", "--shared", source, ".")
	}
	p, err := b.emptyProject(input)
	if p.name = fmt.Sprintf("%d generated files", files*b.scale); err != nil {
		return p, err
	}
	for i := range files * b.scale {
		if err := p.write(generatedFile(i)); err != nil {
			return p, err
		}
	}
	return p, p.commit("start")
}

func (p project) git(args ...string) error {
	_, err := p.Output(p.ctx, args...)
	return err
}

func (p project) commit(message string) error {
	if err := p.git("add", "-A"); err != nil {
		return err
	}
	return p.git("-c", "gc.auto=0", "commit", "-q", "--allow-empty", "--no-verify", "--no-gpg-sign", "-m", message)
}

func (p project) write(path, content string) error {
	native := filepath.Join(p.Dir, path)
	if err := os.MkdirAll(filepath.Dir(native), 0o755); err != nil {
		return err
	}
	return os.WriteFile(native, []byte(content), 0o644)
}

// additions are a small edit in each language that edit knows.
var additions = map[string]string{
	".py": "\n\ndef doubled(amount):\n    return amount * 2\n",
	".go": "\nfunc doubled(amount int) int {\n\treturn amount * 2\n}\n",
	".ts": "\nexport function doubled(amount: number): number {\n  return amount * 2;\n}\n",
}

// edit adds a function to that many source files, spread evenly over the project.
func (p project) edit(count int) error {
	listing, err := p.Output(p.ctx, "ls-files", "-z", "*.py", "*.go", "*.ts")
	if err != nil {
		return err
	}
	paths := strings.Split(strings.TrimSuffix(listing, "\x00"), "\x00")
	count = min(count, len(paths))
	for i := range count {
		path := paths[(2*i+1)*len(paths)/(2*count)]
		content, err := os.ReadFile(filepath.Join(p.Dir, path))
		if err != nil {
			return err
		}
		if err := p.write(path, string(content)+additions[filepath.Ext(path)]); err != nil {
			return err
		}
	}
	return nil
}
