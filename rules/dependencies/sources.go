package dependencies

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/dependencies/lockfile"
)

func installScript() *rule.Rule {
	hasScript := func(p *lockfile.Package) bool { return p.HasInstallScript }
	return &rule.Rule{
		ID: "dependencies/install-script", Severity: report.Warning, CWE: 506,
		Doc: rule.Doc{
			Summary: "A package gains a script that runs when it is installed",
			Explanation: "```\n+ \"hasInstallScript\": true,\n```\n\n" +
				"A hijacked npm package usually attacks through such a script, which runs on developers' machines " +
				"and in pipelines. It is only a note if the package itself is new to the project.\n\n" +
				"Remedy: read the script before anyone installs this version.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			if s.base == nil || !s.base.RecordsScripts {
				return
			}
			for _, p := range s.head.Packages {
				// Where the version is the same, only the package manager has learnt something.
				if !p.HasInstallScript || s.base.has(p) || slices.ContainsFunc(s.base.named(p.Name), hasScript) {
					continue
				}
				found := rule.Finding{
					Span: p.Span, Key: label(p), Help: "read the script before anyone installs this version",
					Message: label(p) + " runs a script when it is installed, which the earlier version did not",
				}
				if len(s.base.named(p.Name)) == 0 {
					found.Severity, found.Message = report.Note, label(p)+" runs a script when it is installed"
				}
				s.report(pass, found)
			}
		}),
	}
}

func unpinnedSource() *rule.Rule {
	return &rule.Rule{
		ID: "dependencies/unpinned-source", Severity: report.Warning, CWE: 494,
		Doc: rule.Doc{
			Summary: "A dependency comes from a git branch or a URL, whose content can change",
			Explanation: "```\n\"pad\": \"github:someone/pad#main\"\n```\n\n" +
				"The next install may get code that nobody on your team has seen. It is only a note if a lockfile " +
				"pins the content, if only development needs the package, or if the revision looks like a release's " +
				"tag.\n\n" +
				"Remedy: use a published version, or name a commit or a hash.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			if s.head.Role == lockfile.Lock {
				return
			}
			for _, p := range s.head.Packages {
				if !isUnpinned(p) || s.hadSource(p) {
					continue
				}
				found := rule.Finding{
					Span: p.Span, Key: p.Name + p.Source.Location + p.Source.Revision,
					Message: p.Name + " comes from a URL whose content can change",
					Help:    "use a published version, or name a commit or a hash",
				}
				if p.Source.Kind == lockfile.FromGit {
					found.Message = p.Name + " comes from git without a commit, so its content can change"
				}
				isTag := strings.Contains(p.Source.Revision, ".") &&
					strings.ContainsAny(p.Source.Revision, "0123456789")
				if isTag || p.Dev || s.head.Role == lockfile.Manifest && s.head.isPinnedByLock(p) {
					found.Severity = report.Note
				}
				s.report(pass, found)
			}
		}),
	}
}

func isUnpinned(p *lockfile.Package) bool {
	const shortCommit, fullCommit = 7, 40
	isCommit := func(word string, least int) bool {
		return len(word) >= least && strings.Trim(word, "0123456789abcdef") == ""
	}
	switch p.Source.Kind {
	case lockfile.FromGit:
		return !isCommit(p.Source.Revision, shortCommit)
	case lockfile.FromURL:
		words := strings.FieldsFunc(p.Source.Location, func(r rune) bool { return strings.ContainsRune("/.@#=-", r) })
		return len(p.Hashes) == 0 && !slices.ContainsFunc(words, func(word string) bool {
			return isCommit(word, fullCommit)
		})
	}
	return false
}

func localPath() *rule.Rule {
	return &rule.Rule{
		ID: "dependencies/local-path", Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A dependency is a path on its author's machine",
			Explanation: "```\nreplace example.com/money => /Users/me/src/money\n```\n\n" +
				"Nobody else can build with a path that is absolute or leads out of the repository. It is usually " +
				"left over from working on two projects at once.\n\n" +
				"Remedy: go back to a published version, and keep the link in an ignored file such as `go.work`.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			for _, p := range s.head.Packages {
				if p.Source.Kind != lockfile.FromPath || !leavesRepository(s.Path, p.Source.Location) {
					continue
				} else if !s.hadSource(p) && !s.isDeclared(p) {
					s.report(pass, rule.Finding{
						Span: p.Span, Key: p.Name + p.Source.Location,
						Message: p.Name + " is taken from " + p.Source.Location + ", which is outside the repository",
						Help:    "go back to a published version",
					})
				}
			}
		}),
	}
}

func leavesRepository(from, location string) bool {
	return lockfile.IsAbsolute(location) ||
		strings.HasPrefix(path.Join(path.Dir(from), strings.ReplaceAll(location, `\`, "/"))+"/", "../")
}

func lookAlikeName() *rule.Rule {
	return &rule.Rule{
		ID: "dependencies/look-alike-name", Severity: report.Warning, CWE: 1007,
		Doc: rule.Doc{
			Summary: "A package's name mixes Latin letters with others that look the same",
			Explanation: "Malicious packages copy a well-known name with a Cyrillic, Greek or invisible character in " +
				"it.\n\n" +
				"Remedy: type the name again by hand.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			for _, p := range s.head.Packages {
				at := strings.IndexFunc(p.Name, isLookAlike)
				if at < 0 || p.Source.Kind != lockfile.FromRegistry || !strings.ContainsFunc(p.Name, isLatin) {
					continue
				} else if len(s.before(p.Name)) == 0 && !s.isDeclared(p) {
					s.report(pass, rule.Finding{
						Span: p.Span, Key: p.Name, Help: "type the name again by hand",
						Message: fmt.Sprintf("%s holds the character %U, so it is not the package that it seems",
							p.Name, []rune(p.Name[at:])[0]),
					})
				}
			}
		}),
	}
}

func isLatin(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func isLookAlike(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Armenian,
		unicode.Cherokee, unicode.Cf, unicode.Pd, unicode.Mn)
}
