package convention

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

type ruffFile struct {
	path string
	top  setting.Value
}

// lint looks where today's ruff keeps a key, and then where older ones did.
func (f ruffFile) lint(key string) setting.Value { return f.top.At("lint", key).Or(f.top.At(key)) }

// findRuff returns nil unless the nearest ruff configuration sorts imports, or says not to.
func findRuff(s site) *pythonSorter {
	var chain []ruffFile
	for file := range s.files(".ruff.toml", "ruff.toml", "pyproject.toml") {
		if chain = ruffChain(s, file); chain != nil {
			break
		}
	}
	sorter := &pythonSorter{
		isRuff: true, source: preCommitFile, options: map[string]setting.Value{}, roots: []string{".", "src"},
	}
	hook := findHook(s, "ruff", "ruff-check")
	sorts := selectsImportOrder(hook.options["select"]) || selectsImportOrder(hook.options["extend_select"])
	hasOptions := false
	for _, file := range slices.Backward(chain) {
		sorter.source = file.path
		if roots := file.top.At("src"); roots.Exists() || file.path == chain[len(chain)-1].path {
			sorter.roots = rootsOf(s, file.path, roots.Texts())
		}
		options := file.lint("isort")
		for _, key := range options.Keys() {
			sorter.options[strings.ReplaceAll(key, "-", "_")] = options.At(key)
		}
		hasOptions = hasOptions || options.Exists()
		sorts = sorts || selectsImportOrder(file.lint("select")) || selectsImportOrder(file.lint("extend-select"))
		if !file.top.IsKnown() || ruffSpares(s, file) {
			return &pythonSorter{spares: true}
		}
	}
	if !sorts && !hasOptions {
		return nil
	}
	sorter.spares, sorter.unenforced = hook.spares, !sorts
	return sorter
}

// ruffChain returns a configuration and those that it extends, or nil if the file holds none.
func ruffChain(s site, file *source.File) (chain []ruffFile) {
	const longestChain = 8
	for file != nil && len(chain) < longestChain {
		isProject := path.Base(file.Path) == "pyproject.toml"
		if isProject && !bytes.Contains(file.Text, []byte("ruff")) {
			break
		}
		top := s.read(file)
		if isProject {
			if top = top.At("tool", "ruff"); !top.Exists() {
				break
			}
		}
		chain = append(chain, ruffFile{file.Path, top})
		file = s.file(path.Join(path.Dir(file.Path), top.At("extend").Text()))
	}
	return chain
}

func selectsImportOrder(codes setting.Value) bool {
	return slices.ContainsFunc(codes.Words(), func(code string) bool {
		return isListed(" ALL I I0 I00 I001 unsorted-imports ", code)
	})
}

func ruffSpares(s site, file ruffFile) bool {
	name := s.below(file.path)
	// In ruff's patterns a star crosses folders.
	matches := func(pattern string) bool {
		flat := strings.NewReplacer("/", "\x00")
		return glob.Match(pattern, name) || doublestar.MatchUnvalidated(flat.Replace(pattern), flat.Replace(name))
	}
	excluded := slices.Concat(file.top.At("exclude").Texts(), file.top.At("extend-exclude").Texts(),
		file.top.At("lint", "exclude").Texts())
	if slices.ContainsFunc(excluded, matches) || selectsImportOrder(file.lint("ignore")) ||
		selectsImportOrder(file.lint("extend-ignore")) {
		return true
	}
	for _, table := range []setting.Value{file.lint("per-file-ignores"), file.lint("extend-per-file-ignores")} {
		for _, key := range table.Keys() {
			if pattern, negated := strings.CutPrefix(key, "!"); selectsImportOrder(table.At(key)) &&
				matches(pattern) != negated {
				return true
			}
		}
	}
	return false
}
