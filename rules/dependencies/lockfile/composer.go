package lockfile

import (
	"cmp"
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

func readComposerLock(f *File) error {
	root, err := f.table(data.JSON)
	if err = cmp.Or(err, f.expect(data.List, root.At("packages"), root.At("packages-dev"))); err != nil {
		return err
	}
	for _, section := range []string{"packages", "packages-dev"} {
		for _, entry := range root.At(section).Items() {
			if entry.At("name") == nil {
				continue
			}
			dist := entry.At("dist")
			p := f.add(Package{
				Name: entry.Text("name"), Version: composerVersion(entry.Text("version")),
				Source: Source{Location: cmp.Or(dist.Text("url"), entry.Text("source", "url"))},
				Dev:    section == "packages-dev", Span: entry.At("name").Entry(), entry: entry,
			})
			// A release is a tag, so the commit that it points to serves as its hash.
			p.Hashes = append(hashOf("sha1", dist.Text("shasum")), hashOf("commit", dist.Text("reference"))...)
			if dist.Text("type") == "path" {
				p.Source.Kind = FromPath
			}
		}
	}
	f.needs = func(p *Package) []reference { return referencesIn(p.entry, false, "require") }
	return nil
}

// composerVersion returns nothing for a branch, such as dev-main or 2.x-dev.
func composerVersion(version string) string {
	if strings.HasSuffix(version, "-dev") {
		return ""
	}
	return exact(strings.TrimPrefix(version, "v"))
}

func readComposerJSON(f *File) error {
	root, err := f.table(data.JSON)
	for _, section := range []string{"require", "require-dev"} {
		for _, entry := range root.At(section).Entries() {
			// Names without a vendor are PHP itself and its extensions.
			if strings.Contains(entry.Key, "/") {
				f.add(Package{
					Name: entry.Key, Version: composerVersion(entry.Value), Spec: entry.Value,
					Dev: section == "require-dev", Span: entry.Entry(),
				})
			}
		}
	}
	for _, repository := range append(root.All("repositories"), root.All("repositories", "*")...) {
		if address := repository.At("url"); repository.Text("type") == "path" && address != nil {
			f.add(Package{Name: path.Base(address.Value), Source: pathSource(address.Value), Span: address.Entry()})
		} else {
			f.addRegistry(address)
		}
	}
	return err
}
