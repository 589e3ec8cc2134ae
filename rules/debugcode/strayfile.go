package debugcode

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

func strayFileRule() *rule.Rule {
	return &rule.Rule{
		ID:       "debug-code/stray-file",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "What a merge, an editor, a database or a crash left behind",
			Explanation: "`git add .` also picks up files such as `app.py.orig`, `app.py.rej`, an editor's swap " +
				"file, an SQLite database or a core dump. The last two may contain users' data and the program's " +
				"secrets. Tests' input is not reported, nor is a database in Git LFS.\n\n" +
				"Remedy: delete the file, and list it in `.gitignore`.",
		},
		Paths: func(path string) bool { return !source.IsFixture(path) },
		CheckStored: func(file rule.Stored) *rule.Finding {
			what := debrisByName(path.Base(file.Path))
			if what == "" && source.RoleOf(file.Path) == source.Product {
				if what = debrisByContent(file.Binary); what != "" && isInLFS(file) {
					return nil
				}
			}
			if what == "" {
				return nil
			}
			return &rule.Finding{
				Message: "this file is " + what, Help: "delete it, and name it in .gitignore",
				Key: path.Base(file.Path),
			}
		},
	}
}

func debrisByName(name string) string {
	extension := strings.ToLower(path.Ext(name))
	isMergeCopy := func(side string) bool {
		_, rest, found := strings.Cut(name, side)
		return found && rest != "" && '0' <= rest[0] && rest[0] <= '9'
	}
	switch {
	case name == "Cargo.toml.orig": // Cargo puts it into each published crate.
		return ""
	case extension == ".orig", extension == ".rej",
		slices.ContainsFunc([]string{"_BACKUP_", "_BASE_", "_LOCAL_", "_REMOTE_"}, isMergeCopy):
		return "left over from a merge or a patch"
	case extension == ".swp", extension == ".swo", extension == ".swn", extension == ".kate-swp",
		strings.HasSuffix(name, "~"),
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#"), strings.HasPrefix(name, ".#"),
		strings.HasPrefix(name, "~$"):
		return "an editor's swap or backup file"
	}
	return ""
}

func debrisByContent(start []byte) string {
	has := func(offset int, signature string) bool {
		return len(start) > offset && bytes.HasPrefix(start[offset:], []byte(signature))
	}
	switch {
	case has(0, "SQLite format 3\x00"), has(8, "DUCK"), has(0, "REDIS00"), has(0, "PGDMP"), has(0, "H:2,"),
		has(4, "Standard Jet DB"), has(4, "Standard ACE DB"):
		return "a database"
	// In ELF and Mach-O, the type 4 is a core dump.
	case has(0, "\x7fELF") && (has(16, "\x04\x00") || has(16, "\x00\x04")),
		has(0, "\xcf\xfa\xed\xfe") && has(12, "\x04\x00\x00\x00"),
		has(0, "MDMP\x93\xa7"), has(0, "JAVA PROFILE 1."):
		return "a dump of a program's memory"
	}
	return ""
}
