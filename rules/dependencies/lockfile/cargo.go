package lockfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

func readCargoLock(f *File) error {
	_, err := f.readTOMLPackages("package", func(p *Package, entry *data.Node) {
		protocol, location, _ := strings.Cut(entry.Text("source"), "+")
		switch p.Hashes = hashOf("sha256", entry.Text("checksum")); {
		case protocol == "":
			p.Source.Kind = FromPath
		case protocol == "git":
			p.Source.Kind = FromGit
			p.Source.Location, p.Source.Revision, _ = strings.Cut(location, "#")
		case location != "https://github.com/rust-lang/crates.io-index":
			p.Source.Location = location
		}
	})
	// The lockfile does not say what a member of the workspace needs only for development. Its manifest does.
	f.needs = func(p *Package) (refs []reference) {
		if p.Source.Kind == FromPath {
			return nil
		}
		for _, text := range p.entry.Texts("dependencies") {
			name, rest, _ := strings.Cut(text, " ")
			version, _, _ := strings.Cut(rest, " ")
			refs = append(refs, reference{name: name, detail: version})
		}
		return refs
	}
	return err
}

func readCargoManifest(f *File) error {
	root, err := data.TOML(f.Text)
	for _, table := range slices.Concat([]*data.Node{root, root.At("workspace")}, root.All("target", "*")) {
		for _, section := range []string{"dependencies", "build-dependencies", "dev-dependencies"} {
			f.addCrates(table.At(section), section == "dev-dependencies")
		}
	}
	for _, patches := range root.All("patch", "*") {
		f.addCrates(patches, false)
	}
	return err
}

func (f *File) addCrates(table *data.Node, dev bool) {
	for _, entry := range table.Entries() {
		p := f.add(Package{
			Name: cmp.Or(entry.Text("package"), entry.Key), Spec: cmp.Or(entry.Text(), entry.Text("version")),
			Source: tableSource(entry), Dev: dev, Span: f.firstLine(entry),
		})
		// A bare version is a range to Cargo.
		if version, isExact := strings.CutPrefix(p.Spec, "="); isExact && strings.Count(version, ".") >= 2 {
			p.Version = exact(strings.TrimSpace(version))
		}
	}
}
