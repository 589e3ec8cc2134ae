package dependencies

import (
	"fmt"
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/dependencies/lockfile"
)

func changedHash() *rule.Rule {
	return &rule.Rule{
		ID: "dependencies/changed-hash", Severity: report.Error, CWE: 494,
		Doc: rule.Doc{
			Summary: "A locked package keeps its version and gets another hash",
			Explanation: "```\n  \"version\": \"1.3.0\",\n- \"integrity\": \"sha512-XI5M...\",\n" +
				"+ \"integrity\": \"sha512-9kQz...\",\n```\n\n" +
				"A published version never changes. So a new hash means that different code will be installed under " +
				"the same name, and few people read this part of a change.\n\n" +
				"Remedy: restore the entry, and let the package manager write the lockfile.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			for _, p := range s.head.Packages {
				if s.hasOtherHash(p) {
					s.report(pass, rule.Finding{
						Span: p.Span, Key: fmt.Sprint(label(p), p.Hashes),
						Message: label(p) + " keeps its version but has another hash, so other code will be installed",
						Help:    "restore the entry, and let the package manager write the lockfile",
					})
				}
			}
		}),
	}
}

// earlierHashes returns those that the file had for the same published version.
func (s *step) earlierHashes(p *lockfile.Package) (hashes []lockfile.Hash) {
	if p.Version == "" || p.Source.Kind != lockfile.FromRegistry {
		return nil
	}
	for _, old := range s.base.named(p.Name) {
		if old.Version != p.Version || old.Source.Kind != lockfile.FromRegistry {
			continue
		} else if slices.Equal(old.Hashes, p.Hashes) {
			return old.Hashes
		}
		hashes = append(hashes, old.Hashes...)
	}
	return hashes
}

// hasOtherHash compares like with like. A stronger algorithm, or a build for one more platform, changes nothing.
func (s *step) hasOtherHash(p *lockfile.Package) bool {
	earlier := s.earlierHashes(p)
	if len(earlier) == 0 || slices.Equal(earlier, p.Hashes) {
		return false
	}
	now, agrees := map[lockfile.Hash]bool{}, map[lockfile.Hash]bool{}
	for _, hash := range p.Hashes {
		now[hash] = true
	}
	kindOf := func(hash lockfile.Hash) lockfile.Hash {
		return lockfile.Hash{Artifact: hash.Artifact, Algorithm: hash.Algorithm}
	}
	for _, hash := range earlier {
		agrees[kindOf(hash)] = agrees[kindOf(hash)] || now[hash]
	}
	return slices.ContainsFunc(p.Hashes, func(hash lockfile.Hash) bool {
		same, comparable := agrees[kindOf(hash)]
		return comparable && !same
	})
}

func lostHash() *rule.Rule {
	return &rule.Rule{
		ID: "dependencies/lost-hash", Severity: report.Warning, CWE: 353,
		Doc: rule.Doc{
			Summary: "A locked package loses its hash",
			Explanation: "Without a hash, the package manager installs whatever the registry or a proxy sends. " +
				"There is one issue for each file.\n\n" +
				"Remedy: restore the lockfile, and repeat the install with an empty cache and a current package " +
				"manager.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			var lost []*lockfile.Package
			for _, p := range s.head.Packages {
				if len(p.Hashes) == 0 && len(s.earlierHashes(p)) > 0 {
					lost = append(lost, p)
				}
			}
			if len(lost) > 0 {
				s.report(pass, rule.Finding{
					Span: lost[0].Span, Key: label(lost[0]),
					Message: "nothing verifies the download of " + andOthers(label(lost[0]), len(lost)) + " any more",
					Help:    "restore the hashes: repeat the install with an empty cache and a current package manager",
				})
			}
		}),
	}
}

func andOthers(first string, count int) string {
	if count == 1 {
		return first
	}
	return first + " and " + report.Counted(count-1, "other package")
}
