package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// PHPClass finds the file of a class, written with dots, by the PSR-4 table of composer.json.
func PHPClass(tree source.Tree, from, class string) string {
	if !strings.Contains(class, ".") {
		return Beside(tree, from, class+".php")
	}
	composer := Nearest(tree, from, "composer.json")
	for _, root := range settingsIn(composer).At("autoload", "psr-4").Entries() {
		if rest, found := strings.CutPrefix(class, strings.ReplaceAll(root.Key, `\`, ".")); found {
			if file := Beside(tree, composer.Path,
				path.Join(root.Text(), strings.ReplaceAll(rest, ".", "/")+".php")); file != "" {
				return file
			}
		}
	}
	return ""
}

type installedKey struct{}

// IsInComposerPackage reports whether Composer has installed a file, in whichever folder the project has it do so.
func IsInComposerPackage(tree source.Tree, file string) bool {
	packages := source.Remember(tree.Memo(), installedKey{}, func() (packages []string) {
		for _, manifest := range tree.Paths() {
			folder, isManifest := strings.CutSuffix(manifest, "/composer.json")
			if isManifest && source.IsComposerPackage(folder, tree.List) {
				packages = append(packages, folder+"/")
			}
		}
		return packages
	})
	return slices.ContainsFunc(packages, func(folder string) bool { return strings.HasPrefix(file, folder) })
}
