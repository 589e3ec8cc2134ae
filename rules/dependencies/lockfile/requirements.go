package lockfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// readRequirements reads pip's format. A file that another includes with -r is checked when it changes itself.
func readRequirements(f *File) error {
	dev := isDevGroup(path.Base(f.Text.Path)) || source.RoleOf(f.Text.Path) == source.Documentation
	var joined strings.Builder
	var first source.Span
	finish := func() {
		f.addRequirementLine(strings.Fields(joined.String()), first, dev)
		joined.Reset()
	}
	for line, span := range f.lines {
		if isConflictMarker(line) {
			return f.malformed(span.Start, "a merge conflict is not resolved")
		} else if joined.Len() == 0 {
			first = span
		}
		line, continues := strings.CutSuffix(line, `\`)
		if joined.WriteString(line); !continues {
			finish()
		}
	}
	finish()
	return nil
}

func (f *File) addRequirementLine(fields []string, span source.Span, dev bool) {
	var requirement []string
	var hashes []Hash
	for ; len(fields) > 0 && fields[0][0] != '#'; fields = fields[1:] {
		if fields[0][0] != '-' {
			requirement = append(requirement, fields[0])
			continue
		}
		option, value, hasValue := strings.Cut(fields[0], "=")
		if !hasValue && len(fields) > 1 && fields[1][0] != '-' && fields[1][0] != '#' {
			fields, value = fields[1:], fields[1]
		}
		switch option {
		case "-e", "--editable":
			requirement = append(requirement, value)
		case "-i", "--index-url", "--extra-index-url", "-f", "--find-links":
			f.Registries = append(f.Registries, Registry{value, span})
		case "--hash":
			hashes = append(hashes, parseHash("", value, ":")...)
		}
	}
	if p, ok := parseRequirement(strings.Join(requirement, " ")); ok {
		p.Span, p.Dev, p.Hashes = span, dev, append(p.Hashes, hashes...)
		f.add(p)
	}
}

// parseRequirement reads "name[extra]==1.0 ; marker", "name @ URL", or a bare URL or path. Prose is none of them.
func parseRequirement(text string) (p Package, ok bool) {
	text, _, _ = strings.Cut(text, ";")
	text = strings.TrimSpace(text)
	end := strings.IndexAny(text+" ", " [(<>=!~@")
	if isPath(text) || strings.Contains(text[:end], ":") {
		_, egg, _ := strings.Cut(text, "egg=")
		p.setPythonURL(text)
		p.Name = cmp.Or(egg[:strings.IndexAny(egg+"&", "&[=")], path.Base(p.Source.Location))
		return p, true
	}
	p.Name, p.Spec = text[:end], strings.TrimSpace(text[end:])
	if strings.HasPrefix(p.Spec, "[") {
		_, p.Spec, _ = strings.Cut(p.Spec, "]")
	}
	p.Spec = strings.Trim(p.Spec, " ()")
	if location, isURL := strings.CutPrefix(p.Spec, "@"); isURL {
		p.setPythonURL(strings.TrimSpace(location))
		return p, true
	}
	for clause := range strings.SplitSeq(p.Spec, ",") {
		if clause = strings.TrimSpace(clause); strings.HasPrefix(clause, "==") {
			p.Version = exact(strings.TrimLeft(clause, "= v"))
		}
	}
	return p, p.Name != "" && !strings.ContainsAny(p.Name, "{}%$*/") &&
		(p.Spec == "" || strings.ContainsAny(p.Spec[:1], "<>=!~"))
}

func (p *Package) setPythonURL(text string) {
	location, fragment, _ := strings.Cut(text, "#")
	switch p.Spec = text; {
	case isPath(location):
		// ${PROJECT_ROOT} and {root:uri} stand for the project's own folder.
		if p.Source = pathSource(location); strings.Contains(location, "{") {
			p.Source.Location = ""
		}
	case hasAnyPrefix(location, "git+", "git:", "hg+", "svn+", "bzr+"):
		p.Source = Source{Kind: FromGit, Location: location}
		_, address, _ := strings.Cut(location, "://")
		_, repository, _ := strings.Cut(address, "/")
		if _, revision, found := strings.Cut(repository, "@"); found {
			p.Source.Location, p.Source.Revision = strings.TrimSuffix(location, "@"+revision), revision
		}
	case !strings.Contains(location, "://"):
		p.Source = Source{Kind: FromPath}
	default:
		if p.Source = (Source{Kind: FromURL, Location: location}); strings.HasPrefix(fragment, "sha") {
			p.Hashes = parseHash("", fragment, "=")
		}
	}
}

// isDevGroup reports whether the name of a group, a file or a configuration says that it is not the product's.
func isDevGroup(name string) bool {
	return slices.ContainsFunc(words.Split(name), func(word string) bool {
		return slices.Contains([]string{
			"dev", "develop", "development", "test", "tests", "testing", "doc", "docs", "lint", "linting", "typing",
		}, word)
	})
}
