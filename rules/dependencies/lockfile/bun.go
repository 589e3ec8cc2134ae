package lockfile

import (
	"cmp"

	"github.com/vetdiff/vetdiff/review/data"
)

// readBun reads tuples such as ["name@1.0.0", "tarball, if not the default", {dependencies}, "integrity"].
func readBun(f *File) error {
	root, err := f.table(data.JSON)
	if err = cmp.Or(err, f.expect(data.Map, root.At("packages"))); err != nil {
		return err
	}
	for _, entry := range root.At("packages").Entries() {
		if !entry.Is(data.List) || len(entry.Children) == 0 || !entry.Children[0].Is(data.Scalar) {
			return f.malformed(entry.KeyStart, "this package has no name and version")
		}
		name, spec := splitNPMName(entry.Children[0].Value)
		p := f.add(Package{Name: name, Span: f.firstLine(entry), key: entry.Key})
		p.setNPMSpec(spec)
		for _, part := range entry.Children[1:] {
			if part.Is(data.Map) {
				p.entry = part
			} else if hasAnyPrefix(part.Value, "sha1-", "sha256-", "sha384-", "sha512-") {
				p.Hashes = integrityHashes(part.Value)
			} else if p.Source.Kind == FromRegistry && hasAnyPrefix(part.Value, "http") {
				p.Source.Location = part.Value
			}
		}
	}
	f.locate = nestedLookup(f.byKey(ownKey), "/", "")
	f.needs = func(p *Package) []reference { return neededIn(p.key, npmNeeds(p.entry)) }
	f.roots = func() (refs []reference) {
		for _, workspace := range root.At("workspaces").Entries() {
			refs = append(refs, neededIn(workspace.Text("name"), npmRoots(workspace))...)
		}
		return refs
	}
	return nil
}
