package lockfile

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

func readNuGetLock(f *File) error {
	root, err := f.table(data.JSON)
	if err = cmp.Or(err, f.expect(data.Map, root.At("dependencies"))); err != nil {
		return err
	}
	var roots []reference
	for _, entry := range root.All("dependencies", "*", "*") {
		p := f.add(Package{
			Name: entry.Key, Version: exact(entry.Text("resolved")),
			Hashes: hashOf("sha512", entry.Text("contentHash")),
			Span:   f.firstLine(entry), entry: entry,
		})
		switch entry.Text("type") {
		case "Project":
			p.Source.Kind = FromPath
			roots = append(roots, referencesIn(entry, false, "dependencies")...)
		case "Direct":
			roots = append(roots, reference{name: p.Name, detail: p.Version})
		}
	}
	f.roots = func() []reference { return roots }
	f.needs = func(p *Package) []reference { return referencesIn(p.entry, false, "dependencies") }
	return nil
}

func readPackagesConfig(f *File) error {
	root, err := data.XML(f.Text)
	for _, entry := range root.All("packages", "package") {
		f.add(Package{
			Name: entry.Text("id"), Version: exact(entry.Text("version")),
			Dev: entry.At("developmentDependency").IsTrue(), Span: f.firstLine(entry),
		})
	}
	return err
}

// readMSBuild takes a plain version as exact, because NuGet installs the lowest that a range allows.
func readMSBuild(f *File) error {
	root, err := data.XML(f.Text)
	property := func(name string) string {
		return cmp.Or(root.Texts("Project", "PropertyGroup", name)...)
	}
	for _, item := range root.All("Project", "ItemGroup", "*") {
		spec := cmp.Or(item.Text("VersionOverride"), item.Text("Version"), item.Text("version"))
		// A reference without a version takes it from Directory.Packages.props, which is checked itself.
		if spec == "" || item.Key != "PackageReference" && item.Key != "PackageVersion" &&
			item.Key != "GlobalPackageReference" {
			continue
		}
		lowest, _, _ := strings.Cut(strings.Trim(expand(spec, "$(", ")", property), "[]"), ",")
		f.add(Package{
			Name: cmp.Or(item.Text("Include"), item.Text("Update")), Version: exact(lowest),
			Spec: cmp.Or(exact(lowest), spec),
			Dev:  strings.EqualFold(item.Text("PrivateAssets"), "all"), Span: f.firstLine(item),
		})
	}
	return err
}
