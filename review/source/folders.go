package source

import "slices"

var installedFolders = []string{"node_modules", "bower_components", "site-packages", ".yarn", ".venv"}

// IsInstalledFolder reports whether only a package manager fills a folder of that name.
func IsInstalledFolder(name string) bool { return slices.Contains(installedFolders, name) }

// IsLibraryFolder reports whether a folder of that name usually holds other people's packages. One called vendor may
// hold the team's own code too, so the name alone must not take source code out of a review.
func IsLibraryFolder(name string) bool { return name == "vendor" || IsInstalledFolder(name) }
