package modules

import (
	"path"
	"slices"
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
	packageFilesKey string
	declarationsKey struct{}
	declaration     struct{ receiver, name string }
	declaringKey    struct {
		dir string
		declaration
	}
)

// GoFilesDeclaring lists the files of a package that may declare a name, or a method of a receiver's type.
// It parses none of them.
func GoFilesDeclaring(tree source.Tree, dir, receiver, name string) []string {
	wanted := declaration{receiver, name}
	lacks := func(filePath string) bool {
		var declared map[declaration]bool
		tree.Borrow(filePath, func(file *source.File) {
			declared = source.Remember(&file.Memo, declarationsKey{}, func() map[declaration]bool {
				return declarations(file.String())
			})
		})
		return !declared[wanted]
	}
	return source.Remember(tree.Memo(), declaringKey{dir, wanted}, func() []string {
		keywords := []string{"func", "type", "var", "const"}
		if receiver != "" {
			keywords = []string{")"}
		}
		mentioning := tree.Mentioning(name, packageFiles(tree, dir))
		return slices.DeleteFunc(source.MentioningAfter(tree, name, mentioning, keywords...), lacks)
	})
}

func packageFiles(tree source.Tree, dir string) []string {
	return source.Remember(tree.Memo(), packageFilesKey(dir), func() (files []string) {
		for _, e := range tree.List(dir) {
			if !e.IsDir && strings.HasSuffix(e.Name, ".go") && !strings.HasSuffix(e.Name, "_test.go") {
				files = append(files, path.Join(dir, e.Name))
			}
		}
		return files
	})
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
