package review_test

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/vetdiff/vetdiff/review"
)

// savings are the ways in which editors save one text.
var savings = map[string]func(string) string{
	"plain":              func(text string) string { return text },
	"CRLF":               crlf,
	"CR":                 func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	"BOM":                func(text string) string { return "\ufeff" + text },
	"BOM and CRLF":       func(text string) string { return "\ufeff" + crlf(text) },
	"no last line break": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"UTF-16LE":           func(text string) string { return utf16(unicode.LittleEndian, crlf(text)) },
	"UTF-16BE":           func(text string) string { return utf16(unicode.BigEndian, text) },
}

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestHowAFileIsSavedChangesNothingAndIsKept(t *testing.T) {
	code := func(imports, leftover string) string {
		return imports + "\nKEY = '" + token + "'\n\ndef größe():\n    é = 1\n" + leftover + "    return é\n"
	}
	before, after := code("import sys\nimport os\n", "    breakpoint()\n"), code("import os\nimport sys\n", "")
	const settings = "severity:\n  import-sort: error\nimport-sort:\n  python: isort\n"
	want := mustRun(t, requestFor(branchOf(t, files{settingsFile: settings}, files{"A.PY": before}), review.Branch{}))
	wantPlaces(t, want, "import-sort A.PY:2", "secret-scan A.PY:4", "debug-code A.PY:8")
	for name, save := range savings {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := branchOf(t, files{settingsFile: save(settings)}, files{"A.PY": save(before)})
			if got := mustRun(t, requestFor(repo, review.Branch{})); !reflect.DeepEqual(got.Issues, want.Issues) {
				t.Errorf("got %+v\nwant %+v", got.Issues, want.Issues)
			}
			path := filepath.Join(repo.Dir, "A.PY")
			must(t, os.Chmod(path, 0o750))
			_, err := review.Fix(t.Context(), requestFor(repo, review.Branch{}), review.FixOptions{})
			must(t, err)
			if got := repo.Read("A.PY"); got != save(after) {
				t.Errorf("fixed to %q, want %q", got, save(after))
			}
			if info, err := os.Stat(path); runtime.GOOS != "windows" && (err != nil || info.Mode().Perm() != 0o750) {
				t.Errorf("the mode became %v (%v)", info.Mode(), err)
			}
		})
	}
}

func TestFixLeavesOldIssuesAndSecretsAlone(t *testing.T) {
	old, secret := "def old():\n    breakpoint()\n    return 1\n", "t = '"+token+"'; breakpoint()\n"
	repo := branchOf(t, files{"a.py": old}, files{"a.py": old + "def new():\n    breakpoint()\n    return 2\n", "b.py": secret})
	dry, err := review.Fix(t.Context(), requestFor(repo, review.Branch{}), review.FixOptions{DryRun: true})
	must(t, err)
	if !strings.Contains(dry.Diff, "-    breakpoint()\n     return 2") || repo.Git("status", "--porcelain") != "" {
		t.Errorf("a dry run gave %q, and left %q", dry.Diff, repo.Git("status", "--porcelain"))
	}
	_, err = review.Fix(t.Context(), requestFor(repo, review.Branch{}), review.FixOptions{})
	must(t, err)
	if a, b := repo.Read("a.py"), repo.Read("b.py"); a != old+"def new():\n    return 2\n" || b != secret {
		t.Errorf("got %q and %q", a, b)
	}
}
