package modules

import (
	"path"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/vetdiff/vetdiff/review/source"
)

// GoPackage finds a package's folder.
func GoPackage(tree source.Tree, from, importPath string) string {
	within := func(goMod *source.File) string {
		if goMod == nil {
			return ""
		}
		rest, found := strings.CutPrefix(importPath+"/", modfile.ModulePath(goMod.Text)+"/")
		if dir := path.Join(path.Dir(goMod.Path), rest); found && IsDir(tree, dir) {
			return dir
		}
		return ""
	}
	own := Nearest(tree, from, "go.mod")
	if dir := within(own); dir != "" || own == nil || own.Path == "go.mod" && FirstFile(tree, "go.work") == "" {
		return dir
	}
	for _, goMod := range projectFiles(tree, "go.mod") {
		if dir := within(tree.File(goMod)); dir != "" {
			return dir
		}
	}
	return ""
}

type (
	declarationsKey string
	declaration     struct {
		receiver, name string
	}
)

// GoFilesDeclaring lists the files of a package that may declare a name, or a method of a receiver's type.
// It parses none of them.
func GoFilesDeclaring(tree source.Tree, dir, receiver, name string) []string {
	return source.Remember(tree.Memo(), declarationsKey(dir), func() map[declaration][]string {
		files := map[declaration][]string{}
		for _, e := range tree.List(dir) {
			if e.IsDir || !strings.HasSuffix(e.Name, ".go") || strings.HasSuffix(e.Name, "_test.go") {
				continue
			}
			tree.Borrow(path.Join(dir, e.Name), func(file *source.File) {
				if file == nil {
					return
				}
				for declared := range declarations(file.String()) {
					files[declared] = append(files[declared], file.Path)
				}
			})
		}
		return files
	})[declaration{receiver, name}]
}

// declarations reads the lines that start with a keyword. Only func may be indented: the others then declare locals.
func declarations(text string) map[declaration]bool {
	found, inGroup := map[declaration]bool{}, false
	for line := range strings.Lines(text) {
		if code := strings.TrimLeft(line, " \t"); !inGroup && strings.HasPrefix(code, "func") {
			line = code
		}
		end := max(0, strings.IndexAny(line, " \t("))
		keyword, rest, receiver := line[:end], strings.TrimLeft(line[end:], " \t"), ""
		switch {
		case inGroup && keyword != "func":
			rest, inGroup = line, line[0] != ')'
		case keyword == "func" && strings.HasPrefix(rest, "("):
			inGroup = false
			receiver, rest, _ = strings.Cut(rest, ")")
			receiver, _, _ = strings.Cut(receiver, "[")
			receiver = receiver[strings.LastIndexAny(receiver, "( *")+1:]
		case keyword == "func" || keyword == "type" || keyword == "var" || keyword == "const":
			inGroup = strings.HasPrefix(rest, "(")
		default:
			continue
		}
		rest = strings.TrimLeft(rest, " \t")
		name := rest[:max(0, strings.IndexAny(rest, " \t([,\n"))]
		found[declaration{strings.Clone(receiver), strings.Clone(name)}] = true
	}
	return found
}
