package modules

import (
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// Python finds a module's file, or the folder of a package that has no __init__.py.
func Python(tree source.Tree, from, module string) string {
	name := strings.TrimLeft(module, ".")
	below := func(root string) string {
		base := path.Join(root, strings.ReplaceAll(name, ".", "/"))
		found := FirstFile(tree, path.Join(base, "__init__.py"), base+".py")
		if found == "" && IsDir(tree, base) {
			return base
		}
		return found
	}
	if dots := len(module) - len(name); dots > 0 {
		return below(path.Join(path.Dir(from), strings.Repeat("../", dots-1)))
	}
	for dir := range Ancestors(from) {
		// A package's own folder is not on the path: there, `import json` does not mean json.py beside it.
		if dir == "." || FirstFile(tree, path.Join(dir, "__init__.py")) == "" {
			if found := below(dir); found != "" {
				return found
			}
		}
	}
	// A stray __init__.py may stand in the source root. Only a path of several names is sure enough to say so.
	for dir := range Ancestors(from) {
		if found := below(dir); strings.Contains(name, ".") && found != "" {
			return found
		}
	}
	for _, marker := range projectFiles(tree, "pyproject.toml", "setup.py", "setup.cfg") {
		dir := path.Dir(marker)
		for _, root := range []string{dir, path.Join(dir, "src")} {
			if found := below(root); path.Ext(found) == ".py" {
				return found
			}
		}
	}
	return ""
}
