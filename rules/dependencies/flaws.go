package dependencies

import (
	"cmp"
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
	"github.com/vetdiff/vetdiff/rules/dependencies/lockfile"
)

const (
	maliciousID  = "dependencies/malicious-package"
	vulnerableID = "dependencies/vulnerable-package"
	credit       = "\n\nThe advisories come from [OSV](https://osv.dev), which gathers those of GitHub, " +
		"the Python Packaging Authority and the Go project (CC BY 4.0), RustSec (CC0) and the OpenSSF (Apache 2.0)."
)

func maliciousPackage(x *indexes) *rule.Rule {
	return &rule.Rule{
		ID: maliciousID, Severity: report.Error, CWE: 506, CheckChange: x.reporter(true),
		Doc: rule.Doc{
			Summary: "A package is known to be malicious",
			Explanation: "An advisory says that this package was published to attack those who install it.\n\n" +
				"Remedy: remove it. If it was installed on a machine, rotate the credentials that the " +
				"machine held." + credit,
		},
	}
}

func vulnerablePackage(x *indexes) *rule.Rule {
	return &rule.Rule{
		ID: vulnerableID, Severity: report.Warning, CWE: 1395, CheckChange: x.reporter(false),
		Doc: rule.Doc{
			Summary: "A package has a known vulnerability",
			Explanation: "The change brings in a version that an advisory lists as vulnerable. An upgrade is not " +
				"reported if the old version had the same advisories. It is only a note if only development " +
				"needs the package, or if all its advisories are low or informational.\n\n" +
				"Remedy: upgrade to the version that the issue names." + credit,
		},
	}
}

// flawed is a package version with an advisory that the project did not have before.
type flawed struct {
	held
	advisory.Match
	dev bool
}

type flawsKey struct{ *change }

func (x *indexes) reporter(malicious bool) func(*rule.ChangePass) error {
	return func(pass *rule.ChangePass) error {
		steps := stepsFor(pass)
		if len(steps) == 0 {
			return nil
		}
		flaws := source.Remember(pass.Head.Memo(), flawsKey{steps[0].change}, func() map[*step][]flawed {
			return x.findFlaws(pass, steps[0].change)
		})
		for _, s := range steps {
			for _, each := range flaws[s] {
				if each.isMalicious() == malicious {
					s.report(pass, s.describe(pass, each))
				}
			}
		}
		return nil
	}
}

func (f flawed) isMalicious() bool {
	return slices.ContainsFunc(f.Advisories, func(a *advisory.Advisory) bool { return a.Malicious })
}

func (x *indexes) findFlaws(pass *rule.ChangePass, c *change) map[*step][]flawed {
	flaws, tallies := map[*step][]flawed{}, map[ecosystem.Ecosystem]*tally{}
	for _, s := range c.steps {
		if s.head == nil || s.head.Role == lockfile.Checksums {
			continue
		}
		in, count := s.head.Ecosystem, &tally{}
		candidates := s.candidates()
		if len(candidates) == 0 {
			continue
		}
		// Nobody needs to hear that a fixture or an excluded file was not checked.
		if !isSample(s.Path) && pass.Applies(s.head.Text) {
			tallies[in] = cmp.Or(tallies[in], &tally{path: s.Path})
			count = tallies[in]
		}
		index := x.open(pass, in).Index
		for _, p := range candidates {
			if count.add(p); index == nil || p.Version == "" && p.Source.Kind != lockfile.FromRegistry {
				continue
			}
			found, isNew, err := s.judge(index, p)
			if count.err = cmp.Or(count.err, err); isNew {
				flaws[s] = append(flaws[s], found)
			}
		}
	}
	for in, count := range tallies {
		x.reportGaps(pass, in, count)
	}
	return flaws
}

func (t *tally) add(p *lockfile.Package) {
	if t.all++; p.Version == "" {
		t.unresolved++
		t.firstUnresolved = cmp.Or(t.firstUnresolved, p.Name)
	}
}

// candidates returns each version that the change brings in, or moves from development into the product, once.
func (s *step) candidates() (packages []*lockfile.Package) {
	for _, p := range s.head.Packages {
		if p.Source.Kind == lockfile.FromPath || s.base.has(p) && !s.leavesDevelopment(p) {
			continue
		}
		// Of several copies, one that the product needs speaks for all.
		var chosen *lockfile.Package
		for _, twin := range s.head.named(p.Name) {
			if twin.Version == p.Version && twin.Source.Kind == p.Source.Kind &&
				(chosen == nil || chosen.Dev && !twin.Dev) {
				chosen = twin
			}
		}
		if chosen == p && (s.head.Role != lockfile.Manifest || !s.head.isLocked(p)) {
			packages = append(packages, p)
		}
	}
	return packages
}

func (s *step) leavesDevelopment(p *lockfile.Package) bool {
	return !p.Dev && !slices.ContainsFunc(s.base.named(p.Name), func(old *lockfile.Package) bool {
		return old.Version == p.Version && !old.Dev
	})
}

// judge looks a package up, and says whether any of its advisories is new to the project.
func (s *step) judge(index *advisory.Index, p *lockfile.Package) (found flawed, isNew bool, err error) {
	match, err := index.Match(p.Name, p.Version)
	// A fork shares the flaws of its version, but not the malware that someone published under its name.
	if p.Source.Kind != lockfile.FromRegistry {
		match.Advisories = slices.DeleteFunc(match.Advisories, func(a *advisory.Advisory) bool { return a.Malicious })
	}
	if len(match.Advisories) == 0 {
		return flawed{}, false, err
	}
	found = flawed{held{s.head, p}, match, s.head.isOnlyForDevelopment(p)}
	known := map[string]bool{}
	for _, old := range s.before(p.Name) {
		// A flaw that only development had is new to the product.
		if old.Source.Kind != lockfile.FromRegistry && (found.isMalicious() || old.Source.Kind == lockfile.FromPath) ||
			!found.dev && !found.isMalicious() && old.isOnlyForDevelopment(old.Package) {
			continue
		}
		earlier, _ := index.Match(old.Name, old.Version) // The same records were just read.
		for _, each := range earlier.Advisories {
			for _, id := range each.IDs {
				known[id] = true
			}
		}
	}
	return found, slices.ContainsFunc(match.Advisories, func(a *advisory.Advisory) bool {
		return !slices.ContainsFunc(a.IDs, func(id string) bool { return known[id] })
	}), nil
}
