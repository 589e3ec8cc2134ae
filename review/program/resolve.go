package program

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
)

// mostAliases bounds the aliases that are followed to resolve one name.
const mostAliases = 1000

const longAliases Limit = "names that lead through very many aliases were not resolved"

// resolution is the following of one name.
type resolution struct {
	*Program
	// open holds the aliases that are being followed, which ends `a = b; b = a`.
	open     []*ir.Variable
	followed int
}

// Resolve returns what a name, an import or a chain of members refers to, going by definitions alone.
func (p *Program) Resolve(in *ir.Module, name *ir.Node) Symbol {
	r := resolution{Program: p}
	found := r.resolve(in, name)
	if r.followed > mostAliases {
		p.Cutoffs.Add(longAliases, in.Path)
	}
	return found
}

func (r *resolution) resolve(in *ir.Module, name *ir.Node) (found Symbol) {
	switch {
	case name.Is(ir.Load):
		found = Symbol{Variable: name.Variable.Root()}
	case name.Is(ir.Name):
		found = r.Free(in, name.Text)
	case name.Is(ir.Member):
		found = r.inner(r.resolve(in, name.At(0)), name.Text)
	case name.Is(ir.Import):
		found = r.Import(in, name)
		if member := name.At(1).Text; member != "" {
			if inner := r.inner(found, member); inner.Exists() || member != ir.DefaultExport {
				found = inner
			}
		}
	}
	alias := found.Variable.Value()
	if !alias.Is(ir.Load, ir.Name, ir.Member, ir.Import) {
		return found
	}
	if r.followed++; r.followed > mostAliases || slices.Contains(r.open, found.Variable) {
		return Symbol{}
	}
	r.open = append(r.open, found.Variable)
	defer func() { r.open = r.open[:len(r.open)-1] }()
	return r.resolve(found.Variable.Owner.Module, alias)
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
