package importsort

import (
	"path"
	"slices"

	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/importsort/convention"
)

// The sample from which a project's custom is told.
const (
	filesToRead, foldersToList = 24, 60
	// Fewer imports in a row are often in order by chance.
	fewestImports = 3
	fewestFiles   = 4
)

// othersKeepOrder reports whether at least four in five of the nearest other files have their imports in order,
// or there are too few to tell.
func othersKeepOrder(pass *rule.Pass, finder convention.Finder) bool {
	telling, sorted := 0, 0
	for _, other := range neighbours(pass.Tree, pass.File.Path) {
		if other == pass.File.Path {
			continue
		}
		key := verdictKey{other, pass.File.Language.Family()}
		found := source.Remember(pass.Tree.Memo(), key, func() (found verdict) {
			pass.Tree.Borrow(other, func(file *source.File) {
				// A script without an extension has neighbours such as LICENSE.
				if file.Language.Family() == key.family {
					found = verdictOn(pass, file, finder)
				}
			})
			return found
		})
		if found != tellsNothing {
			telling++
		}
		if found == inOrder {
			sorted++
		}
	}
	return telling < fewestFiles || sorted*5 >= telling*4
}

type (
	verdictKey struct {
		path   string
		family syntax.Language
	}
	verdict uint8
)

const (
	tellsNothing verdict = iota
	inOrder
	outOfOrder
)

func verdictOn(pass *rule.Pass, file *source.File, finder convention.Finder) verdict {
	policy := finder.Policy(pass.Context, pass.Tree, file)
	code, err := file.Head(pass.Context)
	if err != nil || len(policy.Conventions) == 0 {
		return tellsNothing
	}
	switch all := units(file, code, policy); {
	case len(judge(all, policy)) > 0:
		return outOfOrder
	case slices.ContainsFunc(all, func(u unit) bool { return len(u) >= fewestImports }):
		return inOrder
	}
	return tellsNothing
}

type neighboursKey struct{ dir, extension string }

// neighbours returns some files with a file's extension: from its folder and those below, then from ever wider ones.
func neighbours(tree source.Tree, filePath string) []string {
	key := neighboursKey{path.Dir(filePath), path.Ext(filePath)}
	return source.Remember(tree.Memo(), key, func() (found []string) {
		listed := map[string]bool{}
		for top := range modules.Ancestors(filePath) {
			for queue := []string{top}; len(queue) > 0 && len(listed) < foldersToList; queue = queue[1:] {
				listed[queue[0]] = true
				for _, entry := range tree.List(queue[0]) {
					name := path.Join(queue[0], entry.Name)
					switch {
					case len(found) == filesToRead:
						return found
					case source.IsFixture(name) || entry.Name[0] == '.' || isForeignFolder(entry.Name):
					case entry.IsDir && !listed[name]:
						queue = append(queue, name)
					case !entry.IsDir && path.Ext(name) == key.extension:
						found = append(found, name)
					}
				}
			}
		}
		return found
	})
}

// isForeignFolder reports whether other people or programs wrote what a folder holds.
func isForeignFolder(name string) bool {
	return source.IsLibraryFolder(name) ||
		slices.Contains([]string{"venv", "third_party", "target", "build", "migrations"}, name)
}
