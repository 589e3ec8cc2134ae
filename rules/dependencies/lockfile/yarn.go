package lockfile

import (
	"cmp"
	"net/url"
	"strings"
)

// readYarn reads both formats. Each keys a package by the descriptors that it satisfies, such as "a@^1.0, a@^1.2".
func readYarn(f *File) error {
	find := f.byKey(func(p *Package) []string { return strings.Split(p.key, ", ") })
	f.locate = func(ref reference) *Package {
		return cmp.Or(find(ref.name+"@"+ref.detail), find(ref.name+"@npm:"+ref.detail))
	}
	f.needs = func(p *Package) []reference {
		if p.Source.Kind == FromPath {
			return nil // A workspace mixes both kinds of dependency here, which its manifest tells apart.
		}
		return referencesIn(p.entry, false, "dependencies", "optionalDependencies")
	}
	if text := f.Text.String(); strings.HasPrefix(text, "__metadata:") || strings.Contains(text, "\n__metadata:") {
		return f.readBerry()
	}
	root, stop := outline(f.Text.String(), ' ')
	if stop >= 0 {
		return f.malformed(stop, "this is not valid in yarn.lock")
	}
	for _, entry := range root.Children {
		if entry.At("version") == nil {
			return f.malformed(entry.KeyStart, "this package has no version")
		}
		descriptor, _, _ := strings.Cut(entry.Key, ",")
		name, spec := splitNPMName(descriptor)
		p := f.add(Package{Name: name, Span: f.firstLine(entry), key: entry.Key, entry: entry})
		p.setNPMSpec(spec)
		p.Version, p.Hashes = exact(entry.Text("version")), integrityHashes(entry.Text("integrity"))
		if resolved := entry.Text("resolved"); p.Source.Kind == FromRegistry {
			tarball, digest, _ := strings.Cut(resolved, "#")
			p.Source.Location, p.Hashes = tarball, append(p.Hashes, hashOf("sha1-hex", digest)...)
		} else if p.Source.Kind != FromPath && resolved != "" {
			p.Source = npmSource(resolved)
		}
	}
	return nil
}

func (f *File) readBerry() error {
	documents, err := generatedYAML(f.Text)
	if err != nil || len(documents) == 0 {
		return err
	}
	cacheKey := documents[0].Text("__metadata", "cacheKey")
	for _, entry := range documents[0].Entries() {
		if entry.Key == "__metadata" {
			continue
		} else if entry.At("version") == nil {
			return f.malformed(entry.KeyStart, "this package has no version")
		}
		name, resolution := splitNPMName(cmp.Or(entry.Text("resolution"), entry.Key))
		p := f.add(Package{
			Name: name, Version: exact(entry.Text("version")), Span: f.firstLine(entry), key: entry.Key, entry: entry,
		})
		resolution, parameters, _ := strings.Cut(resolution, "::")
		if strings.HasPrefix(resolution, "patch:") {
			continue // The checksum is that of the patched files.
		} else if !strings.HasPrefix(resolution, "npm:") {
			p.Source = npmSource(resolution)
		} else if values, err := url.ParseQuery(parameters); err == nil {
			p.Source.Location = values.Get("__archiveUrl")
		}
		// A checksum is that of yarn's own archive, whose layout the cache key names.
		checksum := entry.Text("checksum")
		if p.Hashes = parseHash("", checksum, "/"); p.Hashes == nil {
			p.Hashes = hashOf(cacheKey, checksum)
		}
	}
	return nil
}
