package lockfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// readGemfileLock reads Bundler's sections. In those that list gems, a gem is indented by four and its needs by six.
func readGemfileLock(f *File) error {
	var section string
	var from Source
	var last *Package
	needs, byRelease := map[*Package][]reference{}, map[string]*Package{}
	for line, span := range f.lines {
		content := strings.TrimLeft(line, " ")
		name, rest, _ := strings.Cut(content, " ")
		release, checksums, isClosed := strings.Cut(strings.TrimPrefix(rest, "("), ")")
		// The platform follows the version, as in 1.15.0-x86_64-linux.
		version, platform, _ := strings.Cut(release, "-")
		listsGems := section == "GEM" || section == "GIT" || section == "PATH"
		switch indent := len(line) - len(content); {
		case indent == 0 && strings.Trim(line, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ") != "":
			return f.malformed(span.Start, "this is not a section of Gemfile.lock")
		case indent == 0:
			section, from = line, Source{Kind: map[string]SourceKind{"GIT": FromGit, "PATH": FromPath}[line]}
		case name == "remote:" && from.Kind == FromRegistry:
			f.Registries = append(f.Registries, Registry{rest, span})
		case name == "remote:":
			from.Location = rest
		case name == "revision:":
			from.Revision = rest
		case listsGems && indent == 4 && !isClosed:
			return f.malformed(span.Start, "this gem has no version")
		case listsGems && indent == 4:
			last = f.add(Package{Name: name, Version: exact(version), Source: from, Span: span})
			byRelease[name+" "+release] = last
		case listsGems && indent == 6:
			needs[last] = append(needs[last], reference{name: name})
		case section == "CHECKSUMS" && byRelease[name+" "+release] != nil:
			byRelease[name+" "+release].Hashes = parseHash(platform, strings.TrimSpace(checksums), "=")
		}
	}
	f.needs = func(p *Package) []reference { return needs[p] }
	return nil
}

var gemfileWords = sync.OnceValues(func() (gem, option *regexp.Regexp) {
	return regexp.MustCompile(`^gem[ (]+["']([^"'#]+)["'](?:\s*,\s*["']([^"']*)["'])?`),
		regexp.MustCompile(`\b(git|github|path|ref|tag|branch)(?::|\s*=>)\s*["']([^"']*)["']`)
})

// readGemfile reads the lines that are written the usual way. A Gemfile is a program, which is never run.
func readGemfile(f *File) error {
	gemLine, option := gemfileWords()
	// open says of each block around the line whether it is a group for development.
	var open []bool
	for line, span := range f.lines {
		line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
		_, groups, _ := strings.Cut(line, "group")
		dev := isDevGroup(groups) && !strings.Contains(groups, "production") && !strings.Contains(groups, "default")
		if match := gemLine.FindStringSubmatch(line); match != nil {
			p := f.add(Package{Name: match[1], Spec: line, Dev: dev || slices.Contains(open, true), Span: span})
			p.Version = exact(strings.TrimLeft(match[2], "= "))
			for _, each := range option.FindAllStringSubmatch(line, -1) {
				p.setGemOption(each[1], each[2])
			}
		} else if line == "end" && len(open) > 0 {
			open = open[:len(open)-1]
		} else if strings.HasSuffix(line, " do") || strings.HasSuffix(line, "|") ||
			hasAnyPrefix(line, "if ", "unless ", "case ") {
			open = append(open, dev)
		}
	}
	return nil
}

func (p *Package) setGemOption(name, value string) {
	switch name {
	case "path":
		p.Source = pathSource(value)
	case "git":
		p.Source.Kind, p.Source.Location = FromGit, value
	case "github":
		p.Source.Kind, p.Source.Location = FromGit, "github:"+value
	default:
		p.Source.Revision = value
	}
}
