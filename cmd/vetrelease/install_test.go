package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
)

// Each package goes from an offline install to a blocked commit, with no Go on PATH.
func TestPackagesInstallAndBlockACommit(t *testing.T) {
	if testing.Short() || runtime.GOOS != "linux" {
		t.Skip("this builds vetdiff for Linux")
	}
	systems, err := choose([]string{"linux/" + runtime.GOARCH})
	if err != nil {
		t.Skip(err)
	}
	r := release{ctx: t.Context(), version: "1.2.3-rc.1", out: t.TempDir(), stamp: time.Unix(1_800_000_000, 0)}
	program := filepath.Join(t.TempDir(), "vetdiff")
	if _, err := r.output(nil, "go", "build", "-ldflags", r.linkerFlags(), "-o", program, "../vetdiff"); err != nil {
		t.Fatal(err)
	}
	b := built{target: systems[0]}
	b.binary, _ = os.ReadFile(program)
	saved := func(made artifact, err error) string {
		if err != nil || r.save(made) != nil {
			t.Fatal(err)
		}
		return filepath.Join(r.out, made.name)
	}
	wheel, system, command := saved(r.wheel(b)), saved(r.npmSystem(b)), saved(r.npmLauncher(systems))
	hookSettings := fmt.Sprintf("repos: [{repo: local, hooks: [{id: vetdiff, name: vetdiff, language: python, "+
		"entry: vetdiff hook pre-commit, require_serial: true, additional_dependencies: [%q]}]}]\n", wheel)

	for tool, script := range map[string]string{
		"python3": "python3 -m venv ../env && ../env/bin/pip -q install --no-index " + wheel +
			" && ../env/bin/vetdiff version && ../env/bin/vetdiff init",
		"npm": "npm install --offline --no-audit --prefix ../env " + command + " " + system +
			" && ../env/node_modules/.bin/vetdiff version && ../env/node_modules/.bin/vetdiff init" +
			" && grep -q vetdiff-linux-.*/vetdiff .git/hooks/pre-commit",
		"pre-commit": "cp ../hooks.yaml .pre-commit-config.yaml && pre-commit install && echo vetdiff 1.2.3-rc.1",
	} {
		t.Run(tool, func(t *testing.T) {
			home := t.TempDir()
			madeup.WriteFiles(t, home, madeup.Files{"shop/app.py": "breakpoint()\n", "hooks.yaml": hookSettings})
			path := filepath.Dir(testtool.Require(t, tool)) + ":/usr/bin:/bin"
			shell := exec.Command("sh", "-c", "git init -q && "+script+
				" && git add -A && ! git -c user.name=a -c user.email=a@example.com commit -m work")
			shell.Dir, shell.Env = filepath.Join(home, "shop"), append(os.Environ(), "HOME="+home, "PATH="+path)
			printed, err := shell.CombinedOutput()
			if text := string(printed); err != nil || !strings.Contains(text, "vetdiff 1.2.3-rc.1") ||
				!strings.Contains(text, "debug-code/breakpoint") {
				t.Errorf("%v:\n%s", err, printed)
			}
		})
	}
}

func TestPythonVersions(t *testing.T) {
	for version, want := range map[string]string{
		"1.2.3": "1.2.3", "1.2.3-rc.1": "1.2.3rc1", "1.2.3-beta2": "1.2.3b2", "1.2.3-my_try.4": "1.2.3.dev0+my.try.4",
	} {
		if got := pythonVersion(version); got != want {
			t.Errorf("%s became %s", version, got)
		}
	}
}
