package modules

import (
	"path"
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
