package modules

import (
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// GoPackage finds a package's folder.
func GoPackage(tree source.Tree, from, importPath string) string {
	within := func(goMod *source.File) string {
		if goMod == nil {
			return ""
		}
		_, rest, _ := strings.Cut("\n"+string(goMod.Text), "\nmodule")
		line, _, _ := strings.Cut(rest, "\n")
		line, _, _ = strings.Cut(line, "//")
		rest, found := strings.CutPrefix(importPath+"/", strings.Trim(line, " \t\"")+"/")
		if dir := path.Join(path.Dir(goMod.Path), rest); found && IsDir(tree, dir) {
			return dir
		}
		return ""
	}
	own := Nearest(tree, from, "go.mod")
	if dir := within(own); dir != "" || own == nil || own.Path == "go.mod" && FirstFile(tree, "go.work") == "" {
		return dir
	}
	for _, project := range projects(tree, "go.mod") {
		if dir := within(tree.File(path.Join(project, "go.mod"))); dir != "" {
			return dir
		}
	}
	return ""
}

type (
	declarationsKey string
	declaration     struct {
		name     string
		isMethod bool
	}
)

// GoFilesDeclaring lists the files of a package that may declare a name or a method. It parses none of them.
func GoFilesDeclaring(tree source.Tree, dir string, isMethod bool, name string) []string {
	return source.Remember(tree.Memo(), declarationsKey(dir), func() map[declaration][]string {
		files := map[declaration][]string{}
		for _, e := range tree.List(dir) {
			if e.IsDir || !strings.HasSuffix(e.Name, ".go") || strings.HasSuffix(e.Name, "_test.go") {
				continue
			}
			if file := tree.File(path.Join(dir, e.Name)); file != nil {
				for declared := range declarations(string(file.Text)) {
					files[declared] = append(files[declared], file.Path)
				}
			}
		}
		return files
	})[declaration{name, isMethod}]
}

// declarations reads the top-level lines of formatted Go.
func declarations(text string) map[declaration]bool {
	found, inGroup := map[declaration]bool{}, false
	for line := range strings.Lines(text) {
		keyword, rest, _ := strings.Cut(line, " ")
		isMethod := keyword == "func" && strings.HasPrefix(rest, "(")
		switch {
		case inGroup:
			rest, inGroup = line, line[0] != ')'
		case isMethod:
			_, rest, _ = strings.Cut(rest, ")")
		case keyword == "func" || keyword == "type" || keyword == "var" || keyword == "const":
			inGroup = strings.HasPrefix(rest, "(")
		default:
			continue
		}
		rest = strings.TrimLeft(rest, " \t")
		found[declaration{rest[:max(0, strings.IndexAny(rest, " ([,\n"))], isMethod}] = true
	}
	return found
}
