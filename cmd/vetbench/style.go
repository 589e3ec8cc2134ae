package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func init() {
	register(suite{
		name: "style", summary: "debug-code and import-sort (input: style; default: Python's standard library)",
		run: timeStyle,
	})
	register(suite{
		name: "fix", summary: "sorting the imports of every file (input: style; default: Python's standard library)",
		run: timeFix,
	})
}

// pythonProject commits a copy of a folder's Python files, so that every tool sees the same ones.
func (b *bench) pythonProject() (project, error) {
	source := b.inputs["style"]
	if source == "" {
		found, err := exec.CommandContext(b.ctx, "python3", "-c",
			"import sysconfig; print(sysconfig.get_path('stdlib'))").Output()
		if err != nil {
			return project{}, fmt.Errorf(
				"cannot find Python's standard library; name a folder with -input style=DIR: %w", err)
		}
		source = strings.TrimSpace(string(found))
	}
	p, err := b.project("python-files", 0)
	if err != nil {
		return p, err
	}
	files, bytes := 0, 0
	err = filepath.WalkDir(source, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(path) != ".py" ||
			strings.Contains(path[len(source):], "site-packages") {
			return err
		}
		content, err := os.ReadFile(path)
		files, bytes = files+1, bytes+len(content)
		return errors.Join(err, p.write(path[len(source):], string(content)))
	})
	p.name = fmt.Sprintf("%s (%d files, %d MB)", filepath.Base(source), files, bytes>>20)
	return p, errors.Join(err, p.commit("copy"))
}

func timeStyle(b *bench) error {
	p, err := b.pythonProject()
	if err != nil {
		return err
	}
	return p.compare("Debug code and import order in "+p.name, p.Dir,
		p.ours("scan", "--rules", "debug-code,import-sort"),
		peer("isort", "--check", "."),
		peer("ruff", "check", "--isolated", "--no-cache", "--select", "I,T10,T20"),
	)
}

func timeFix(b *bench) error {
	p, err := b.pythonProject()
	if err != nil {
		return err
	}
	// vetdiff moves Python's imports only for a project that names its sorter. The peers move doubtful ones too.
	if err := errors.Join(p.write(".vetdiff.yml", "import-sort:\n  python: ruff\n"), p.commit("settings")); err != nil {
		return err
	}
	contenders := []contender{
		p.ours("fix", "--unsafe", "--rules", "import-sort", "."),
		peer("isort", "--quiet", "."),
		peer("ruff", "check", "--isolated", "--no-cache", "--select", "I", "--fix"),
	}
	for i := range contenders {
		contenders[i].before = func() error { return p.git("checkout", "-q", "--", ".") }
	}
	return p.compare("Fixing import order in "+p.name, p.Dir, contenders...)
}
