package program

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// jvm links Java and Kotlin, which call each other.
type jvm struct{ standalone }

// splitClass cuts "a.b.C.D.e" into the package "a.b" and the names C, D and e.
func splitClass(dotted string) (pack string, names []string) {
	names = strings.Split(dotted, ".")
	at := slices.IndexFunc(names, ast.IsCapitalised)
	if at < 0 {
		at = len(names) - 1 // a Kotlin function
	}
	return strings.Join(names[:at], "."), names[at:]
}

func (l jvm) locate(from *ir.Module, module string) string {
	pack, names := splitClass(module)
	// The modules of one project share the start of their packages.
	own, other := strings.Split(from.Package, "."), strings.Split(pack, ".")
	if shared := min(2, max(1, len(own)-1), len(other)); from.Package != "" &&
		!slices.Equal(own[:shared], other[:shared]) {
		return ""
	}
	folder := strings.ReplaceAll(pack, ".", "/")
	root := strings.TrimSuffix(path.Dir(from.Path), strings.ReplaceAll(from.Package, ".", "/"))
	if found := l.within(path.Join(root, folder), names[0]); found != "" {
		return found
	}
	for _, file := range l.filesNamed(names[0], from.Path, syntax.Java) {
		if strings.HasSuffix(path.Dir(file), folder) {
			return file
		}
	}
	return ""
}

// within finds the file of a folder that defines a name. Kotlin's need not be named after it.
func (l jvm) within(folder, name string) string {
	if !modules.IsDir(l.Tree, folder) {
		return ""
	}
	stem := path.Join(folder, name)
	if found := modules.FirstFile(l.Tree, stem+".java", stem+".kt"); found != "" {
		return found
	}
	files := l.declaring(l.siblings(folder, ".kt"), name, "class", "interface", "object", "fun", "val")
	return append(files, "")[0]
}

func (l jvm) open(location, module string) Symbol {
	_, names := splitClass(module)
	found := l.defined(location, names[0])
	for _, name := range names[1:] {
		if class := classOf(found); class != nil && class.Methods[name] != nil {
			return methodSymbol(class.Methods[name][0]) // a static import
		}
		found = l.inner(found, name)
	}
	return found
}

func methodSymbol(method *ir.Function) Symbol {
	value := &ir.Node{Op: ir.Closure, Function: method}
	return Symbol{Variable: &ir.Variable{Name: method.Name, Owner: method.Parent, Values: []*ir.Node{value}, Writes: 1}}
}

func (l jvm) free(from *ir.Module, name string) Symbol {
	candidates := []string{name}
	if !strings.Contains(name, ".") {
		if location := l.within(path.Dir(from.Path), name); location != "" {
			return l.defined(location, name)
		}
		candidates = nil
		for _, pack := range from.Wildcards {
			candidates = append(candidates, pack+"."+name)
		}
	}
	for _, qualified := range candidates {
		if location := l.locate(from, qualified); location != "" {
			if found := l.open(location, qualified); found.Exists() {
				return found
			}
		}
	}
	return Symbol{}
}
