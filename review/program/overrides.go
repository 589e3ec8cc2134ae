package program

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type overridesKey struct {
	class *ir.Class
	name  string
}

// Overrides returns the methods that may run in place of a class's method: its subclasses' and implementations'.
// The whole tree is searched if the class is meant to be extended, and else only its own file.
// If there are more than MaxOverrides, it notes the cut-off and returns none.
func (p *Program) Overrides(class *ir.Class, name string) []*ir.Function {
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
		p.Cutoffs.AddPlace(ManyImplementations, class.Module.Path, class.Name+"."+name)
		return nil
	}
	return found
}

// MaxOverrides is how many implementations of a method a call is followed into.
const MaxOverrides = 12

// ManyImplementations is the limit that MaxOverrides sets.
const ManyImplementations Limit = "input was not followed into methods with more than 12 implementations"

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
					if other.NamesBase(heirs[at]) && other.Name != "" && !slices.Contains(heirs, other.Name) {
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
			p.Tree.Borrow(path, func(file *source.File) { found = namesAsBase(file, name) })
			return !found
		})
	})
}

type headersKey struct{}

func namesAsBase(file *source.File, name string) bool {
	headers := source.Remember(&file.Memo, headersKey{}, func() []string { return classHeaders(file.String()) })
	return slices.ContainsFunc(headers, func(header string) bool { return source.HasWord(header, name) })
}

// classHeaders returns each piece of a text from a keyword that opens a class's header up to whatever would end one.
func classHeaders(text string) (headers []string) {
	endsHeader := func(r rune) bool { return r == '{' || r == '}' || r == ';' }
	for statement := range strings.FieldsFuncSeq(text, endsHeader) {
		for piece := range strings.SplitSeq(statement, "def ") {
			if start := headerStart(piece); start < len(piece) {
				headers = append(headers, piece[start:])
			}
		}
	}
	return headers
}

// headerStart returns the offset of the first line with a keyword that opens a header, or the text's length.
func headerStart(text string) int {
	start := 0
	for line := range strings.Lines(text) {
		for _, keyword := range []string{"class ", "interface ", "object ", "record ", "struct ", "impl", "include "} {
			if at := strings.Index(line, keyword); at >= 0 && !endsInString(line[:at]) {
				return start
			}
		}
		start += len(line)
	}
	return start
}

// endsInString reports whether the start of a line leaves a quote open, as a sentence in a translation does.
func endsInString(line string) bool {
	return strings.Count(line, "'")%2 == 1 && !strings.Contains(line, `"`) ||
		strings.Count(line, `"`)%2 == 1 && !strings.Contains(line, "'")
}

func (p *Program) classesOf(file string) []*ir.Class {
	if module := p.Module(file); module != nil {
		return module.Classes
	}
	return nil
}

func (p *Program) extends(class, base *ir.Class) bool {
	if base.Module.Language == syntax.Go {
		return base.Interface && p.hasAllMethods(class, base)
	}
	for ancestor := range p.Lineage(class) {
		// A base that cannot be found is taken to be the class of its name.
		if ancestor == base || ancestor.NamesBase(base.Name) && len(p.bases(ancestor)) < len(ancestor.Bases) {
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
