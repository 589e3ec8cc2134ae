package debugcode_test

import (
	"os/exec"
	"path"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/vetdiff/vetdiff/review/rule/ruletest"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/testtool"
	"github.com/vetdiff/vetdiff/rules/debugcode"
)

// toolchains build and run the file $1. Warnings about unused names are errors.
var toolchains = map[string]string{
	".c":    `gcc -Werror -Wunused -o program "$1" && ./program`,
	".cs":   `mcs -warnaserror -out:program.exe "$1" && mono program.exe`,
	".kt":   `kotlinc "$1" -include-runtime -d program.jar && java -jar program.jar`,
	".go":   `go mod init lib && go test -v -vet=off . | grep -v '^ok\|^---'`,
	".java": `javac "$1" && java Parcel`,
	".js":   `node "$1"`,
	".php":  `php "$1"`,
	".py":   `ruff check --no-cache --isolated --select F401,F821,F841 "$1" && PYTHONBREAKPOINT=0 python3 -B "$1"`,
	".rb":   `ruby "$1"`,
	".rs":   `rustc --edition 2021 -D unused_variables -D unused_imports -D unused_parens -o program "$1" && ./program`,
}

// Each program prints its results on lines that start with "=", which its fixes must not change.
// A line that is marked "goes" must lose its leftover.
func TestProgramsRunTheSameOnceFixed(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/programs/programs.txtar")
	if err != nil {
		t.Fatal(err)
	}
	leftBehind := regexp.MustCompile(
		`(?im).*(dbg!|print|pdb|pry|ic\(|debugger|console\.log|dump|console|\bp\b|raise).* goes$`)
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && path.Ext(file.Name) == ".kt" {
				t.Skip("its compiler is slow")
			}
			command := toolchains[path.Ext(file.Name)]
			testtool.Require(t, strings.Fields(command)[0])
			results := func(files madeup.Files) []string {
				cmd := exec.CommandContext(t.Context(), "sh", "-c", command, "sh", file.Name)
				cmd.Dir = t.TempDir()
				madeup.WriteFiles(t, cmd.Dir, files)
				madeup.WriteFiles(t, cmd.Dir, drivers(file.Name))
				out, err := cmd.CombinedOutput()
				if err != nil {
					t.Fatalf("%v\n%s\n%s", err, out, files[file.Name])
				}
				return regexp.MustCompile(`(?m)^= .*`).FindAllString(string(out), -1)
			}
			before := madeup.Files{file.Name: string(file.Data)}
			after := ruletest.Fix(t, debugcode.Pack(), before)
			want, got := strings.Join(results(before), "\n"), strings.Join(results(after), "\n")
			if got != want || want == "" || leftBehind.MatchString(after[file.Name]) {
				t.Errorf("got\n%s\nwant\n%s\nfrom\n%s", got, want, after[file.Name])
			}
		})
	}
}

// drivers are the files that call a library, or stand in for a package that it imports.
func drivers(name string) madeup.Files {
	return map[string]madeup.Files{
		".go": {
			"lib_test.go": "package lib\n\nimport \"testing\"\n\nfunc TestRun(*testing.T) { println(\"=\", Run(1)) }\n",
		},
		".py": {"icecream.py": "def ic(value):\n    return value\n", "ipdb.py": "def set_trace():\n    pass\n"},
	}[path.Ext(name)]
}
