package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type php struct{ standalone }

func (l php) locate(from *ir.Module, class string) string {
	return modules.PHPClass(l.Tree, from.Path, class)
}

func (l php) open(location, class string) Symbol {
	name := lastName(class)
	return l.defined(location, name)
}

func (l php) free(from *ir.Module, name string) Symbol {
	return l.open(l.home(from, &ir.Node{Op: ir.Name, Text: name}), name)
}

func (l php) home(from *ir.Module, node *ir.Node) string {
	name := node.Text
	if !node.Is(ir.Name) || strings.HasPrefix(name, "$") {
		return ""
	}
	for _, included := range from.Wildcards {
		file := cmp.Or(modules.Beside(l.Tree, from.Path, included),
			modules.FirstFile(l.Tree, strings.TrimLeft(included, "./")))
		if file != "" && len(l.declaring([]string{file}, name, "function", "class")) > 0 {
			return file
		}
	}
	// Code without namespaces defines its functions and classes anywhere, and includes them somehow.
	if location := l.locate(from, name); location != "" || from.Package != "" || strings.Contains(name, ".") {
		return location
	}
	return append(nearestFirst(slices.Clone(l.definitions()[name]), from.Path), "")[0]
}

type definitionsKey struct{}

// definitions lists the files that define each function and class at the start of a line. It parses none of them.
func (l php) definitions() map[string][]string {
	return source.Remember(l.memo, definitionsKey{}, func() map[string][]string {
		files := map[string][]string{}
		for _, path := range l.Tree.Paths() {
			if !isCodeFor(syntax.PHP, path) || source.RoleOf(path) == source.Test {
				continue
			}
			l.Tree.Borrow(path, func(file *source.File) {
				for name := range definedNames(file) {
					files[name] = append(files[name], path)
				}
			})
		}
		return files
	})
}

func definedNames(file *source.File) map[string]bool {
	names := map[string]bool{}
	if file == nil {
		return names
	}
	for _, keyword := range []string{"function", "class", "interface", "trait"} {
		text := file.String()
		for at := range source.Words(text, keyword) {
			before := strings.Trim(text[strings.LastIndexByte(text[:at], '\n')+1:at], " \t")
			if rest := strings.TrimLeft(text[at+len(keyword):], " &"); before == "" || before == "abstract" ||
				before == "final" {
				names[strings.Clone(rest[:max(0, strings.IndexAny(rest, " ({\n"))])] = true
			}
		}
	}
	return names
}
