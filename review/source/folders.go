package source

import (
	"path"
	"slices"
	"strings"
)

var installedFolders = []string{"node_modules", "bower_components", "site-packages", ".yarn", ".venv"}

// IsInstalledFolder reports whether only a package manager fills a folder of that name.
func IsInstalledFolder(name string) bool { return slices.Contains(installedFolders, name) }

// IsLibraryFolder reports whether a folder of that name usually holds other people's packages. One called vendor may
// hold the team's own code too, so the name alone must not take source code out of a review.
func IsLibraryFolder(name string) bool { return name == "vendor" || IsInstalledFolder(name) }

// IsComposerPackage reports whether a folder is a package that PHP's Composer has installed. It puts those two levels
// below a folder of the project's choice, beside its loader and its list of them.
func IsComposerPackage(folder string, list func(dir string) []Entry) bool {
	holds := func(dir, name string) bool {
		_, found := slices.BinarySearchFunc(list(dir), name, func(entry Entry, name string) int {
			return strings.Compare(entry.Name, name)
		})
		return found
	}
	installed := path.Dir(path.Dir(folder))
	return installed != "." && holds(installed, "autoload.php") && holds(folder, "composer.json") &&
		holds(path.Join(installed, "composer"), "installed.json")
}
