package modules

import (
	"path"

	"github.com/vetdiff/vetdiff/review/source"
)

// JavaResource finds a file on the class path.
func JavaResource(tree source.Tree, from, name string) string {
	for dir := range Ancestors(from) {
		if found := FirstFile(tree, path.Join(dir, name), path.Join(dir, "resources", name)); found != "" {
			return found
		}
	}
	return ""
}
