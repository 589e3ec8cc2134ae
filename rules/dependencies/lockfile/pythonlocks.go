package lockfile

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

// readTOMLPackages adds each table of a list by its name and version, and lets the format fill in the rest.
func (f *File) readTOMLPackages(list string, fill func(*Package, *data.Node)) (*data.Node, error) {
	root, err := data.TOML(f.Text)
	if err = cmp.Or(err, f.expect(data.List, root.At(list))); err != nil {
		return nil, err
	}
	for _, entry := range root.All(list) {
		name := entry.At("name")
		if !name.Is(data.Scalar) {
			return nil, f.malformed(entry.Span.Start, "this package has no name")
		}
		fill(f.add(Package{Name: name.Value, Version: exact(entry.Text("version")), Span: name.Entry(), entry: entry}),
			entry)
	}
	return root, nil
}

// addArtifacts records the hash of each download. One at another host than the first counts as a registry.
func (f *File) addArtifacts(p *Package, artifacts []*data.Node) {
	p.Hashes = slices.Grow(p.Hashes, len(artifacts))
	for _, artifact := range artifacts {
		address := artifact.Text("url")
		name := cmp.Or(artifact.Text("file"), artifact.Text("name"), path.Base(cmp.Or(address, artifact.Text("path"))))
		p.Hashes = append(p.Hashes, parseHash(name, artifact.Text("hash"), ":")...)
		for _, hash := range artifact.At("hashes").Entries() {
			p.Hashes = append(p.Hashes, Hash{name, hash.Key, hash.Value})
		}
		if address != "" && !strings.HasPrefix(address, "https://files.pythonhosted.org/") {
			f.addRegistry(artifact.At("url"))
		}
	}
}

// tableSource reads the keys by which Python's tools and Cargo name a source.
func tableSource(table *data.Node) Source {
	if repository := table.Text("git"); repository != "" {
		location, commit, _ := strings.Cut(repository, "#")
		return Source{FromGit, location, cmp.Or(commit, table.Text("revision"), table.Text("rev"), table.Text("ref"),
			table.Text("tag"), table.Text("branch"))}
	}
	for _, key := range []string{"path", "directory", "editable", "virtual"} {
		if table.At(key).Is(data.Scalar) && !table.At(key).IsTrue() && !table.At(key).IsFalse() {
			return pathSource(table.Text(key))
		}
	}
	if address := cmp.Or(table.Text("url"), table.Text("file")); isPath(address) {
		return pathSource(address)
	} else if address != "" {
		return Source{Kind: FromURL, Location: address}
	} else if table.At("workspace").IsTrue() {
		return Source{Kind: FromPath}
	}
	return Source{}
}

func namedReferences(list []*data.Node, dev bool) (refs []reference) {
	for _, each := range list {
		refs = append(refs, reference{each.Text("name"), each.Text("version"), dev})
	}
	return refs
}

func readUV(f *File) error {
	_, err := f.readTOMLPackages("package", func(p *Package, entry *data.Node) {
		if p.Source = tableSource(entry.At("source")); p.Source.Kind == FromRegistry {
			p.Source.Location = entry.Text("source", "registry")
		}
		f.addArtifacts(p, append(entry.All("sdist"), entry.At("wheels").Items()...))
	})
	f.needs = func(p *Package) []reference {
		return namedReferences(append(p.entry.All("dependencies"), p.entry.All("optional-dependencies", "*")...), false)
	}
	f.roots = func() (refs []reference) {
		for _, p := range f.Packages {
			if p.Source.Kind == FromPath {
				refs = slices.Concat(refs, f.needs(p), namedReferences(p.entry.All("dev-dependencies", "*"), true))
			}
		}
		return refs
	}
	return err
}

func readPoetry(f *File) error {
	root, err := f.readTOMLPackages("package", func(p *Package, entry *data.Node) {
		groups, from := entry.Texts("groups"), entry.At("source")
		p.Dev = entry.Text("category") == "dev" || len(groups) > 0 && !slices.Contains(groups, "main")
		switch p.Source.Location = from.Text("url"); from.Text("type") {
		case "git":
			p.Source.Kind, p.Source.Revision = FromGit, from.Text("resolved_reference")
		case "url":
			p.Source.Kind = FromURL
		case "directory", "file":
			p.Source.Kind = FromPath
		}
		f.addArtifacts(p, entry.All("files"))
	})
	// Before Poetry 1.3 the hashes stood apart.
	find := f.byKey(func(p *Package) []string { return []string{f.Ecosystem.Canonical(p.Name)} })
	for _, files := range root.At("metadata", "files").Entries() {
		if p := find(f.Ecosystem.Canonical(files.Key)); p != nil {
			f.addArtifacts(p, files.Items())
		}
	}
	f.needs = func(p *Package) []reference { return referencesIn(p.entry, false, "dependencies") }
	return err
}

func readPDM(f *File) error {
	_, err := f.readTOMLPackages("package", func(p *Package, entry *data.Node) {
		groups := entry.Texts("groups")
		p.Dev = len(groups) > 0 && !slices.ContainsFunc(groups, func(group string) bool { return !isDevGroup(group) })
		p.Source = tableSource(entry)
		f.addArtifacts(p, entry.All("files"))
	})
	f.needs = func(p *Package) (refs []reference) {
		for _, text := range p.entry.Texts("dependencies") {
			if needed, ok := parseRequirement(text); ok {
				refs = append(refs, reference{name: needed.Name})
			}
		}
		return refs
	}
	return err
}

func readPylock(f *File) error {
	_, err := f.readTOMLPackages("packages", func(p *Package, entry *data.Node) {
		if vcs := entry.At("vcs"); vcs != nil {
			p.Source = Source{FromGit, vcs.Text("url"), vcs.Text("commit-id")}
		} else if p.Source = tableSource(cmp.Or(entry.At("directory"),
			entry.At("archive"))); p.Source.Kind == FromRegistry {
			p.Source.Location = entry.Text("index")
		}
		f.addArtifacts(p, slices.Concat(entry.All("sdist"), entry.All("wheels"), entry.All("archive")))
	})
	f.needs = func(p *Package) []reference { return namedReferences(p.entry.All("dependencies"), false) }
	return err
}

func readPipfileLock(f *File) error {
	root, err := f.table(data.JSON)
	if err = cmp.Or(err, f.expect(data.Map, root.Entries()...)); err != nil {
		return err
	}
	for _, address := range root.All("_meta", "sources", "url") {
		f.addRegistry(address)
	}
	for _, section := range root.Entries() {
		if section.Key == "_meta" {
			continue
		}
		for _, entry := range section.Entries() {
			p := f.add(Package{
				Name: entry.Key, Version: exact(strings.TrimLeft(entry.Text("version"), "=")),
				Source: tableSource(entry), Dev: isDevGroup(section.Key), Span: f.firstLine(entry),
			})
			for _, hash := range entry.Texts("hashes") {
				p.Hashes = append(p.Hashes, parseHash("", hash, ":")...)
			}
		}
	}
	return nil
}
