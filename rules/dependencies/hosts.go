package dependencies

import (
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
	"github.com/vetdiff/vetdiff/rules/dependencies/lockfile"
)

var publicRegistries = []string{
	"registry.npmjs.org", "registry.npmjs.com", "registry.yarnpkg.com", "npm.jsr.io",
	"pypi.org", "pypi.python.org", "files.pythonhosted.org", "download.pytorch.org", "download-r2.pytorch.org",
	"index.crates.io", "rubygems.org", "packagist.org", "repo.packagist.org", "packages.drupal.org", "ftp.drupal.org",
	"repo.maven.apache.org", "repo1.maven.org", "repository.apache.org", "central.sonatype.com", "oss.sonatype.org",
	"s01.oss.sonatype.org", "maven.google.com", "plugins.gradle.org", "repo.spring.io", "repo.jenkins-ci.org",
}

// Anyone can publish on a forge, so one is trusted only for a package that was asked for from there.
var forges = []string{"github.com", "codeload.github.com", "api.github.com", "gitlab.com", "bitbucket.org",
	"codeberg.org"}

// download is one place in a file that names where packages come from. Package is nil for a registry.
type download struct {
	scheme, host string
	span         source.Span
	pkg          *lockfile.Package
}

type downloadsKey struct{ *listing }

// downloads leaves out the public registries over HTTPS, and the machine itself.
func (l *listing) downloads() []download {
	if l == nil {
		return nil
	}
	return source.Remember(l.tree.Memo(), downloadsKey{l}, func() (found []download) {
		add := func(location string, span source.Span, p *lockfile.Package) {
			scheme, host := lockfile.Address(location)
			if host == "" || scheme == "https" && slices.Contains(publicRegistries, host) ||
				strings.ContainsAny(host, "${") {
				return
			}
			if address, _ := netip.ParseAddr(strings.Trim(host, "[]")); host != "localhost" && !address.IsLoopback() {
				found = append(found, download{scheme, host, span, p})
			}
		}
		for _, p := range l.Packages {
			add(p.Source.Location, p.Span, p)
		}
		for _, registry := range l.Registries {
			add(registry.URL, registry.Span, nil)
		}
		return found
	})
}

// reportByHost gives one finding for each host, so that a move to a mirror is not a thousand issues.
// Where a manifest and its lockfile both name the host, the manifest has it.
func (s *step) reportByHost(pass *rule.ChangePass, found []download, describe func(what, host string) rule.Finding) {
	counts := map[string]int{}
	for _, each := range found {
		if each.pkg != nil {
			counts[each.host]++
		}
	}
	done := map[string]bool{}
	for _, each := range found {
		if done[each.host] {
			continue
		} else if done[each.host] = true; s.isNamedByManifest(each.host) {
			continue
		}
		what := "packages"
		if each.pkg != nil {
			what = andOthers(label(each.pkg), counts[each.host])
		}
		finding := describe(what, each.host)
		finding.Span, finding.Key = each.span, each.host
		s.report(pass, finding)
	}
}

func (s *step) isNamedByManifest(host string) bool {
	names := func(l *listing) bool {
		return slices.ContainsFunc(l.downloads(), func(each download) bool { return each.host == host })
	}
	return s.head.Role == lockfile.Lock && slices.ContainsFunc(s.steps, func(other *step) bool {
		return other != s && names(other.head) && !names(other.base) && s.head.isManifestOf(other.Path)
	})
}

// earlierHosts returns the hosts of the file's earlier self, or of those that it takes the place of.
func (s *step) earlierHosts(counts func(download) bool) map[string]bool {
	hosts := map[string]bool{}
	for _, other := range s.steps {
		for _, each := range other.base.downloads() {
			if (other == s || other.head == nil) && counts(each) {
				hosts[each.host] = true
			}
		}
	}
	return hosts
}

func newHost(allowed []string) *rule.Rule {
	isAllowed := func(host string) bool {
		return slices.Contains(publicRegistries, host) || slices.ContainsFunc(allowed, func(pattern string) bool {
			matches, _ := path.Match(strings.ToLower(pattern), host)
			return matches
		})
	}
	return &rule.Rule{
		ID: "dependencies/new-host", Severity: report.Error, CWE: 829,
		Doc: rule.Doc{
			Summary: "Packages now come from a host that the file did not use before",
			Explanation: "```\n- \"resolved\": \"https://registry.npmjs.org/pad/-/pad-1.3.0.tgz\",\n" +
				"+ \"resolved\": \"https://npm.example.org/pad/-/pad-1.3.0.tgz\",\n```\n\n" +
				"Whoever runs the new host decides what is installed, and a personal mirror breaks everyone else's " +
				"install. The public registries are never reported.\n\n" +
				"Remedy: write the lockfile again with the project's registry, or list the host under `dependencies: " +
				"hosts:` in `.vetdiff.yml`.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			if s.base == nil {
				return
			}
			known := s.earlierHosts(func(download) bool { return true })
			found := slices.DeleteFunc(slices.Clone(s.head.downloads()), func(each download) bool {
				if slices.Contains(forges, each.host) {
					return !s.leavesRegistryUnasked(each.pkg)
				}
				// A changed hash is the graver news about that package.
				return known[each.host] || isAllowed(each.host) || each.pkg != nil && s.hasOtherHash(each.pkg)
			})
			s.reportByHost(pass, found, func(what, host string) rule.Finding {
				return rule.Finding{
					Message: host + " is a new source for " + what,
					Help:    "use the project's registry, or list the host under dependencies: hosts: in .vetdiff.yml",
				}
			})
		}),
	}
}

// leavesRegistryUnasked reports whether only the lockfile moves a published version to another address.
func (s *step) leavesRegistryUnasked(p *lockfile.Package) bool {
	if p == nil || s.head.Role != lockfile.Lock || s.hasOtherHash(p) {
		return false
	}
	wasPublished := false
	for _, old := range s.base.named(p.Name) {
		if _, host := lockfile.Address(old.Source.Location); slices.Contains(forges, host) {
			return false
		}
		wasPublished = wasPublished || old.Version == p.Version && old.Source.Kind == lockfile.FromRegistry
	}
	return wasPublished && !slices.ContainsFunc(s.steps, func(other *step) bool {
		return other.head != nil && s.head.isManifestOf(other.Path) &&
			strings.Contains(other.head.Text.String(), p.Name) &&
			strings.Contains(other.head.Text.String(), ownerOf(p.Source.Location))
	})
}

// ownerOf returns the account in a forge's address.
func ownerOf(location string) string {
	_, host := lockfile.Address(location)
	_, rest, _ := strings.Cut(location, host)
	owner, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimLeft(rest, ":/"), "repos/"), "/")
	return owner
}

func plainHTTP() *rule.Rule {
	isPlain := func(each download) bool { return each.scheme == "http" || each.scheme == "git" || each.scheme == "ftp" }
	return &rule.Rule{
		ID: "dependencies/plain-http", Severity: report.Error, CWE: 319,
		Doc: rule.Doc{
			Summary: "Packages are fetched without TLS",
			Explanation: "```\n--index-url http://pypi.example.org/simple\n```\n\n" +
				"Anyone on the network can replace what is fetched over `http://` or `git://`, and read the " +
				"registry's password. Each host is reported once.\n\n" +
				"Remedy: use `https://`.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			known := s.earlierHosts(isPlain)
			found := slices.DeleteFunc(slices.Clone(s.head.downloads()), func(each download) bool {
				return !isPlain(each) || known[each.host]
			})
			s.reportByHost(pass, found, func(what, host string) rule.Finding {
				return rule.Finding{Message: host + " is reached without TLS for " + what, Help: "use https://"}
			})
		}),
	}
}

func foreignTarball() *rule.Rule {
	return &rule.Rule{
		ID: "dependencies/foreign-tarball", Severity: report.Error, CWE: 829,
		Doc: rule.Doc{
			Summary: "A locked npm package points at the archive of another",
			Explanation: "```\n\"node_modules/pad\": {\"resolved\": " +
				"\"https://registry.npmjs.org/other/-/other-1.0.0.tgz\"}\n```\n\n" +
				"The package manager installs the archive at that address, whatever the entry's name and version " +
				"say. A harmless name can therefore bring in any published package.\n\n" +
				"Remedy: restore the entry, and let the package manager write the lockfile.",
		},
		CheckChange: eachStep(func(pass *rule.ChangePass, s *step) {
			if s.head.Ecosystem != ecosystem.NPM {
				return
			}
			for _, p := range s.head.Packages {
				if pointsElsewhere(p) && !s.hadSource(p) && !s.hasOtherHash(p) {
					s.report(pass, rule.Finding{
						Span: p.Span, Key: p.Name + p.Source.Location,
						Message: label(p) + " is installed from the archive " + path.Base(p.Source.Location) +
							" of another package or version",
						Help: "restore the entry, and let the package manager write the lockfile",
					})
				}
			}
		}),
	}
}

// pointsElsewhere reads an address of the form REGISTRY/NAME/-/BASENAME-VERSION.tgz.
func pointsElsewhere(p *lockfile.Package) bool {
	location := p.Source.Location
	if strings.IndexByte(location, '%') >= 0 {
		location, _ = url.PathUnescape(location)
	}
	folder, archive, found := strings.Cut(location, "/-/")
	if !found || p.Source.Kind != lockfile.FromRegistry || p.Version == "" || strings.Contains(archive, "/-/") {
		return false
	}
	folder, isOwn := strings.CutSuffix(folder, p.Name)
	version, _, _ := strings.Cut(p.Version, "+")
	// Without this, "@other/name" would pass for "name".
	isOwn = isOwn && strings.HasSuffix(folder, "/") && !strings.HasPrefix(path.Base(folder), "@")
	return !isOwn || !strings.Contains(archive, version)
}

// hadSource reports whether the project took the package from the same place before.
func (s *step) hadSource(p *lockfile.Package) bool {
	return slices.ContainsFunc(s.before(p.Name), func(old held) bool { return old.Source == p.Source })
}
