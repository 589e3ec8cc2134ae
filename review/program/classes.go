package program

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
)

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
