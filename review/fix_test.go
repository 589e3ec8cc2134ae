package review_test

import (
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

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
	"UTF-16LE, no mark":  func(text string) string { return utf16(unicode.LittleEndian, text)[2:] },
	"UTF-16BE, no mark":  func(text string) string { return utf16(unicode.BigEndian, text)[2:] },
	"UTF-32": func(text string) string {
		encoded, _ := utf32.UTF32(utf32.LittleEndian, utf32.UseBOM).NewEncoder().String(text)
		return encoded
	},
	"UTF-16BE": func(text string) string { return utf16(unicode.BigEndian, text) },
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
	repo := branchOf(t, files{"a.py": old}, files{
		"a.py": old + "def new():\n    breakpoint()\n    return 2\n", "b.py": secret,
	})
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

func TestFixingTheIndexNeitherStagesNorLosesUnstagedWork(t *testing.T) {
	const start, leftover, end = "def f():\n    x = 1\n", "    import pdb; pdb.set_trace()\n", "    return x\n"
	const unstaged = "    x += 1\n    breakpoint()\n"
	repo := branchOf(t, nil)
	repo.Write(files{
		"lib/partly.py": start + leftover + end, "wholly.py": crlf(start + leftover + end), "gone.py": start + leftover,
	})
	repo.Git("add", "-A")
	repo.Git("update-index", "--chmod=+x", "wholly.py")
	repo.Write(files{"lib/partly.py": start + unstaged + leftover + end})
	must(t, os.Remove(filepath.Join(repo.Dir, "gone.py")))

	request := requestFor(repo, review.Staged{})
	request.Repo.Dir = filepath.Join(repo.Dir, "lib")
	_, err := review.Fix(t.Context(), request, review.FixOptions{})
	must(t, err)
	for _, c := range [][2]string{
		{repo.Git("show", ":lib/partly.py") + "\n", start + end},
		{repo.Read("lib/partly.py"), start + unstaged + end},
		{repo.Git("show", ":wholly.py") + "\n", crlf(start + end)},
		{repo.Read("wholly.py"), crlf(start + end)},
		{repo.Git("show", ":gone.py") + "\n", start},
		{repo.Git("ls-files", "-s", "wholly.py")[:6], "100755"},
		{repo.Git("ls-files"), "gone.py\nlib/partly.py\nwholly.py"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
