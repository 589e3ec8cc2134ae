package affected

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// definitionsOf lists the variables, fields, imports and exports of a module, but not its functions and classes.
func definitionsOf(module *ir.Module) (all []*ir.Variable) {
	for _, v := range keyedDefinitions(module) {
		all = append(all, v)
	}
	slices.SortFunc(all, func(a, b *ir.Variable) int {
		if a.Span.Start != b.Span.Start {
			return a.Span.Start - b.Span.Start
		}
		return strings.Compare(a.Name, b.Name)
	})
	return all
}

func keyedDefinitions(module *ir.Module) map[string]*ir.Variable {
	keyed := maps.Clone(module.Names)
	for name, v := range module.Exports {
		keyed["export "+name] = v
	}
	for _, class := range module.Classes {
		for name, field := range class.Fields {
			keyed[class.Name+"."+name] = field
		}
	}
	maps.DeleteFunc(keyed, func(_ string, v *ir.Variable) bool { return v.Value().Is(ir.Closure, ir.ClassValue) })
	return keyed
}

// isOthersImport reports whether a place in a statement that imports many names is neither this one's nor its module's.
func isOthersImport(v *ir.Variable, offset int) bool {
	imported := v.Value()
	if !imported.Is(ir.Import) || offset < imported.Span.Start || offset >= imported.Span.End {
		return false
	}
	return !slices.ContainsFunc(strings.FieldsFunc(imported.Text, isSeparator), func(part string) bool {
		return strings.HasPrefix(v.Owner.Module.Source[offset:], part)
	})
}

func isSeparator(r rune) bool { return r == '.' || r == '/' || r == '-' }

// definitionText is what a definition says, for a comparison with another version of it.
func definitionText(v *ir.Variable) string {
	if v == nil {
		return ""
	}
	if imported := v.Value(); imported.Is(ir.Import) {
		return imported.Text
	}
	texts := []string{v.Owner.Module.Text(v.Span)}
	for _, value := range v.Values {
		texts = append(texts, v.Owner.Module.Text(value.Span))
	}
	return strings.Join(texts, "\n")
}

// namesOf returns the names by which other code uses a function or a definition of a module.
func namesOf(module *ir.Module, word string, isPrivate bool) []name {
	used := name{word: strings.TrimLeft(word, "$@#"), language: module.Language, within: module.Reach(word, isPrivate)}
	names := []name{used}
	// Whoever imports a default export chooses its name, but has to name the file.
	for _, export := range []string{ir.DefaultExport, ir.WholeModule} {
		v := module.Exports[export]
		if v == nil || word != export && v.Value().LastName() != word && !v.Value().Is(ir.Closure) {
			continue
		}
		stem := stemOf(module)
		byFile := name{word: stem[strings.LastIndexByte(stem, '-')+1:], language: module.Language}
		if strings.HasPrefix(path.Base(module.Path), "index.") {
			byFile.word, byFile.index = cmp.Or(strings.Trim(byFile.word, "."), "index"), module.Path
		}
		names = append(names, byFile)
	}
	return slices.DeleteFunc(names, func(n name) bool {
		return n.word == "" || n.word == "." || n.word == ir.DefaultExport || n.word == ir.WholeModule
	})
}

// stemOf returns the name by which other files import a module.
func stemOf(module *ir.Module) string {
	stem, _, _ := strings.Cut(path.Base(module.Path), ".")
	if stem == "index" || stem == "__init__" {
		return path.Base(path.Dir(module.Path))
	}
	return stem
}

// ownersOf lists the names by which code can come to a module, or to an instance of a class in it if one is given.
// Every project has many methods called get or save, and a file without one of these seldom calls this one.
func ownersOf(linked *program.Program, module *ir.Module, class *ir.Class) string {
	if module.Language == syntax.Go {
		return "" // a caller may name only an interface, which the type does not
	}
	stem := stemOf(module)
	if class == nil {
		return strings.ToLower(stem)
	}
	owners := append([]string{stem}, linked.Heirs(class)...)
	for ancestor := range linked.Lineage(class) {
		for _, base := range ancestor.Bases {
			owners = append(owners, base.LastName())
		}
	}
	return strings.ToLower(strings.Join(owners, " "))
}
