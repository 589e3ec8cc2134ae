package lockfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/data"
)

// readGradleLock reads lines of "group:name:version=configuration,configuration".
func readGradleLock(f *File) error {
	for line, span := range f.lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "empty=") {
			continue
		}
		coordinates, configurations, _ := strings.Cut(line, "=")
		name, version := splitCoordinates(coordinates)
		if version == "" {
			return f.malformed(span.Start, "this is not a group, a name and a version")
		}
		dev := !slices.ContainsFunc(strings.Split(configurations, ","), func(each string) bool {
			return !isDevGroup(each)
		})
		f.add(Package{Name: name, Version: exact(version), Dev: dev, Span: span})
	}
	return nil
}

func splitCoordinates(coordinates string) (name, version string) {
	parts := strings.Split(coordinates, ":")
	if len(parts) < 3 {
		return coordinates, ""
	}
	return parts[0] + ":" + parts[1], parts[2]
}

func readVersionCatalog(f *File) error {
	root, err := data.TOML(f.Text)
	for _, library := range root.At("libraries").Entries() {
		name, text := splitCoordinates(cmp.Or(library.Text(), library.Text("module"),
			library.Text("group")+":"+library.Text("name")))
		version, line := library.At("version"), library
		if shared := root.At("versions", version.Text("ref")); shared != nil {
			version, line = shared, shared
		}
		text = cmp.Or(text, version.Text(), exact(version.Text("strictly")), version.Text("prefer"),
			version.Text("require"))
		f.add(Package{Name: name, Version: exact(strings.TrimSuffix(text, "!!")), Span: f.firstLine(line)})
	}
	return err
}
