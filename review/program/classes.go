package program

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// longestChain bounds the aliases that are followed to a class. It also ends `a = b; b = a`.
const longestChain = 32

// Resolve returns what a name, an import or a chain of members refers to, going by definitions alone.
func (p *Program) Resolve(in *ir.Module, name *ir.Node) Symbol {
	return p.resolve(in, name, longestChain)
}

func (p *Program) resolve(in *ir.Module, name *ir.Node, steps int) (found Symbol) {
	switch {
	case steps == 0:
	case name.Is(ir.Load):
		found = Symbol{Variable: name.Variable.Root()}
	case name.Is(ir.Name):
		found = p.Free(in, name.Text)
	case name.Is(ir.Member):
		found = p.inner(p.resolve(in, name.At(0), steps-1), name.Text)
	case name.Is(ir.Import):
		found = p.Import(in, name)
		if member := name.At(1).Text; member != "" {
			if inner := p.inner(found, member); inner.Exists() || member != ir.DefaultExport {
				found = inner
			}
		}
	}
	if alias := found.Variable.Value(); alias.Is(ir.Load, ir.Name, ir.Member, ir.Import) {
		return p.resolve(found.Variable.Owner.Module, alias, steps-1)
	}
	return found
}

func (p *Program) inner(outer Symbol, name string) Symbol {
	switch value := outer.Variable.Value(); {
	case outer.Scope != Scope{}:
		return p.Member(outer.Scope, name)
	case value.Is(ir.ClassValue) && value.Class.Fields[name] != nil:
		return Symbol{Variable: value.Class.Fields[name]}
	case value.Keyword(name).Is(ir.Load):
		return Symbol{Variable: value.Keyword(name).Variable.Root()}
	}
	return Symbol{}
}

func classOf(symbol Symbol) *ir.Class {
	if value := symbol.Variable.Value(); value.Is(ir.ClassValue) {
		return value.Class
	}
	return nil
}

// Whole returns the class that a partial one adds to, or else the class itself.
func (p *Program) Whole(class *ir.Class) *ir.Class {
	if class.Partial {
		if whole := classOf(p.Free(class.Module, class.Name)); whole != nil {
			return whole
		}
	}
	return class
}

type basesKey struct{ class *ir.Class }

// bases returns the classes of the tree that a class names as its bases.
func (p *Program) bases(class *ir.Class) []*ir.Class {
	return source.Remember(p.memo, basesKey{class}, func() (bases []*ir.Class) {
		for _, written := range class.Bases {
			if base := classOf(p.Resolve(class.Module, written)); base != nil {
				bases = append(bases, base)
			}
		}
		return bases
	})
}

// Lineage yields a class and then all that it inherits from, nearest first. A base is read only when it is reached.
func (p *Program) Lineage(class *ir.Class) func(yield func(*ir.Class) bool) {
	return func(yield func(*ir.Class) bool) {
		line := []*ir.Class{class}
		for at := 0; at < len(line) && yield(line[at]); at++ {
			for _, base := range append([]*ir.Class{p.Whole(line[at])}, p.bases(line[at])...) {
				if !slices.Contains(line, base) {
					line = append(line, base)
				}
			}
		}
	}
}

// Declared returns the field, or the overloads of the method, that a class itself has under a name.
func (p *Program) Declared(class *ir.Class, name string) (field *ir.Variable, methods []*ir.Function) {
	if field, methods = DeclaredHere(class, name); field != nil || methods != nil || class.Partial {
		return field, methods
	}
	for _, file := range p.linker(class.Module.Language).extensions(class, name) {
		if module := p.Module(file); module != nil {
			if field, methods = declaredIn(module, class.Name, name); field != nil || methods != nil {
				break
			}
		}
	}
	return field, methods
}

// DeclaredHere is Declared without a look at any other file.
func DeclaredHere(class *ir.Class, name string) (*ir.Variable, []*ir.Function) {
	if class.Fields[name] != nil || class.Methods[name] != nil || class.Name == "" {
		return class.Fields[name], class.Methods[name]
	}
	return declaredIn(class.Module, class.Name, name)
}

func declaredIn(module *ir.Module, class, name string) (*ir.Variable, []*ir.Function) {
	for _, part := range module.Classes {
		if part.Name == class && (part.Fields[name] != nil || part.Methods[name] != nil) {
			return part.Fields[name], part.Methods[name]
		}
	}
	return nil, nil
}

type overridesKey struct {
	class *ir.Class
	name  string
}

// Overrides returns the methods that may run in place of a class's method: its subclasses' and implementations'.
// The whole tree is searched if the class is meant to be extended, and else only its own file.
// It reports false if there are more than MaxOverrides.
func (p *Program) Overrides(class *ir.Class, name string) (_ []*ir.Function, areFew bool) {
	found := source.Remember(p.memo, overridesKey{class, name}, func() (found []*ir.Function) {
		modules := []*ir.Module{class.Module}
		var files []string
		if isOpen(class, name) {
			files = p.candidates(class, name)
		}
		// So many files that declare the method need not be parsed to be counted.
		if len(files) > 2*MaxOverrides {
			return make([]*ir.Function, len(files))
		}
		for _, file := range files {
			if module := p.Module(file); module != nil && file != class.Module.Path {
				modules = append(modules, module)
			}
		}
		for _, module := range modules {
			for _, other := range module.Classes {
				if other != class && !other.Interface && other.Methods[name] != nil && p.extends(other, class) {
					found = append(found, other.Methods[name]...)
				}
			}
		}
		return found
	})
	if len(found) > MaxOverrides {
		return nil, false
	}
	return found, true
}

// MaxOverrides is how many implementations of a method a call is followed into.
const MaxOverrides = 12

func isOpen(class *ir.Class, name string) bool {
	if class.Interface || strings.HasPrefix(class.Name, "Abstract") || strings.HasPrefix(class.Name, "Base") {
		return true
	}
	return slices.ContainsFunc(class.Methods[name], func(method *ir.Function) bool {
		body := method.Code().Body
		return method.Abstract || body.At(len(body.Operands)-min(1, len(body.Operands))).Is(ir.Throw)
	})
}

// candidates lists the files that may hold an override. Each names the method, and the class or one of its heirs.
func (p *Program) candidates(class *ir.Class, name string) []string {
	language := class.Module.Language
	if language == syntax.Go {
		// A type implements an interface without naming it.
		return p.declaring(source.MentioningAfter(p.Tree, name, p.Mentioning(language, name), ")"), name, ")")
	}
	files := p.Mentioning(language, name)
	named := map[string]bool{}
	for _, heir := range p.Heirs(class) {
		for _, file := range p.extending(language, heir) {
			named[file] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !named[file] })
}

// HeirDeclares reports whether one of a class's heirs has a method of a name.
func (p *Program) HeirDeclares(class *ir.Class, name string) bool {
	return slices.ContainsFunc(p.candidates(class, name), func(file string) bool {
		return slices.ContainsFunc(p.classesOf(file), func(other *ir.Class) bool {
			return other.Methods[name] != nil && p.extends(other, class)
		})
	})
}

type heirsKey mentionKey

// Heirs returns the name of a class, and those of all that name it or one of them as a base.
func (p *Program) Heirs(class *ir.Class) []string {
	language := class.Module.Language
	return source.Remember(p.memo, heirsKey{language, class.Name}, func() []string {
		heirs := []string{class.Name}
		for at := 0; at < len(heirs); at++ {
			for _, file := range p.extending(language, heirs[at]) {
				for _, other := range p.classesOf(file) {
					if namesBase(other, heirs[at]) && other.Name != "" && !slices.Contains(heirs, other.Name) {
						heirs = append(heirs, other.Name)
					}
				}
			}
		}
		return heirs
	})
}

type extendingKey mentionKey

// extending lists the files in which a class's name may stand in the header of another class.
func (p *Program) extending(language syntax.Language, name string) []string {
	return source.Remember(p.memo, extendingKey{language, name}, func() []string {
		return slices.DeleteFunc(slices.Clone(p.Mentioning(language, name)), func(path string) bool {
			found := false
			p.Tree.Borrow(path, func(file *source.File) { found = file != nil && namesAsBase(file.String(), name) })
			return !found
		})
	})
}

// namesAsBase looks for a name after a keyword that opens a header, with nothing between that would end one.
func namesAsBase(text, name string) bool {
	const longestHeader = 2000
	for at := range source.Words(text, name) {
		header := text[max(0, at-longestHeader):at]
		header = header[strings.LastIndexAny(header, "{};")+1:]
		for _, keyword := range []string{"class ", "interface ", "object ", "record ", "struct ", "impl", "include "} {
			start := strings.LastIndex(header, keyword)
			if start >= 0 && !strings.Contains(header[start:], "def ") && !endsInString(header[:start]) {
				return true
			}
		}
	}
	return false
}

// endsInString reports whether the last line of a text leaves a quote open, as a sentence in a translation does.
func endsInString(text string) bool {
	line := text[strings.LastIndexByte(text, '\n')+1:]
	return strings.Count(line, "'")%2 == 1 && !strings.Contains(line, `"`) ||
		strings.Count(line, `"`)%2 == 1 && !strings.Contains(line, "'")
}

func (p *Program) classesOf(file string) []*ir.Class {
	if module := p.Module(file); module != nil {
		return module.Classes
	}
	return nil
}

func namesBase(class *ir.Class, name string) bool {
	return slices.ContainsFunc(class.Bases, func(base *ir.Node) bool { return base.LastName() == name })
}

func (p *Program) extends(class, base *ir.Class) bool {
	if base.Module.Language == syntax.Go {
		return base.Interface && p.hasAllMethods(class, base)
	}
	for ancestor := range p.Lineage(class) {
		// A base that cannot be found is taken to be the class of its name.
		if ancestor == base || namesBase(ancestor, base.Name) && len(p.bases(ancestor)) < len(ancestor.Bases) {
			return true
		}
	}
	return false
}

func (p *Program) hasAllMethods(class, face *ir.Class) bool {
	for name := range face.Methods {
		if class.Methods[name] == nil && len(p.Whole(class).Bases) == 0 &&
			len(p.linker(syntax.Go).extensions(class, name)) == 0 {
			return false
		}
	}
	return true
}

type onlyMethodKey mentionKey

// OnlyMethod returns the method of a name if the tree has just one, and else nil.
func (p *Program) OnlyMethod(language syntax.Language, name string) *ir.Function {
	return source.Remember(p.memo, onlyMethodKey{language, name}, func() *ir.Function {
		files := p.declaring(p.Mentioning(language, name), name, "def", "function", "async", "public", ")", "fun", "\n")
		const mostFiles = 3
		var methods []*ir.Function
		for _, file := range files[:min(len(files), mostFiles)] {
			if module := p.Module(file); module != nil {
				for _, class := range module.Classes {
					methods = append(methods, class.Methods[name]...)
				}
			}
		}
		if len(methods) != 1 || len(files) > mostFiles {
			return nil
		}
		return methods[0]
	})
}
