package dependencies

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
	"github.com/vetdiff/vetdiff/rules/dependencies/lockfile"
)

// describe makes the one finding of a package version.
func (s *step) describe(pass *rule.ChangePass, f flawed) rule.Finding {
	found := rule.Finding{
		File: f.Text, Span: f.Span,
		Package: &report.Package{Ecosystem: string(f.Ecosystem), Name: f.Name, Version: f.Version, Fixed: f.Fixed},
	}
	// The key holds every advisory, so that dismissing these does not dismiss a later one.
	names := []string{string(f.Ecosystem), f.Ecosystem.Canonical(f.Name), f.Version}
	for _, each := range f.Advisories {
		names, found.Advisories = append(names, each.Name), append(found.Advisories, each.IDs...)
	}
	slices.Sort(names[3:])
	slices.Sort(found.Advisories)
	found.Key = strings.Join(names, ",")
	direct := f.Package
	if f.Role == lockfile.Lock {
		direct = cmp.Or(f.graph().Via(f.Package), direct)
		s.moveToManifest(&found, direct)
	}
	if direct.Name != f.Name {
		found.Package.Via = direct.Name
	}
	if f.isMalicious() {
		found.Message = label(f.Package) + " is known to be malicious" + through(found.Package)
		found.Help = "remove it, and rotate the credentials of any machine that installed it; " + f.links()
		return found
	}
	call := findCall(pass, s.Path, f.Advisories)
	found.Message, found.Help = f.message(call)+through(found.Package), f.remedy()+"; "+f.links()
	isMinor := func(a *advisory.Advisory) bool { return a.Rating == advisory.Low || a.Rating == advisory.Informational }
	if call == nil && (f.dev || !slices.ContainsFunc(f.Advisories, func(a *advisory.Advisory) bool {
		return !isMinor(a)
	})) {
		found.Severity = report.Note
	}
	return found
}

// moveToManifest stands the finding on the line that asks for the direct dependency, if the change touches that.
func (s *step) moveToManifest(found *rule.Finding, direct *lockfile.Package) {
	for _, other := range s.steps {
		for _, asked := range other.head.named(direct.Name) {
			if !other.base.has(asked) && s.head.isManifestOf(other.Path) {
				found.File, found.Span, found.Elsewhere = other.head.Text, asked.Span, s.Path
				return
			}
		}
	}
	if s.head.Manifest != "" {
		found.Elsewhere = path.Join(path.Dir(s.Path), s.head.Manifest)
	}
}

func through(p *report.Package) string {
	if p.Via == "" {
		return ""
	}
	return "; " + p.Via + " brings it in"
}

func (f flawed) message(call *listedCall) string {
	shown, text := f.Advisories[0], label(f.Package)
	if call != nil {
		shown = call.advisory
	}
	if f.dev {
		text += ", for development,"
	}
	if text += " has "; len(f.Advisories) > 1 {
		text += fmt.Sprintf("%d advisories, among them ", len(f.Advisories))
	}
	if text += shown.Name; shown.Rating != advisory.Unrated {
		text += " (" + shown.Rating.String() + ")"
	}
	if shown.Summary != "" {
		text += ": " + strings.TrimSuffix(shown.Summary, ".")
	}
	if call != nil {
		text += "; " + call.String()
	}
	return text
}

func (f flawed) remedy() string {
	switch {
	case f.Fixed == "":
		return "no fixed version is known, so replace the package or make sure that the flaw cannot be reached"
	case f.Unfixed > 0:
		return fmt.Sprintf("upgrade to %s, which fixes all but %d that no version does", f.Fixed, f.Unfixed)
	}
	return "upgrade to " + f.Fixed
}

func (f flawed) links() string {
	const mostLinks, site = 3, "https://osv.dev/"
	var links []string
	for _, each := range f.Advisories[:min(len(f.Advisories), mostLinks)] {
		links = append(links, site+"vulnerability/"+url.PathEscape(each.Page))
	}
	if len(f.Advisories) > mostLinks {
		links = append(links, "and the rest at "+site+"list?"+url.Values{"ecosystem": {string(f.Ecosystem)},
			"q": {f.Name}}.Encode())
	}
	return "see " + strings.Join(links, " ")
}
