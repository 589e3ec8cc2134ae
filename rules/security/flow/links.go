package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// force returns a value with all that its link tells. The result has no link.
func (r *resolver) force(v *value.Value) *value.Value {
	if v.Link == nil {
		return v
	}
	found, own := r.follow(v.Link), v.Copy()
	own.Link = nil
	if found == nil {
		own.Origin = v.Forgetting(model.Deferred)
		return own
	}
	if v.Link.Kind == value.ByInstance || v.Link.Kind == value.ByEither || v.Entity != nil {
		if own.Entity = value.Join(own, found).Entity; own.Parts == nil && v.Link.Kind == value.ByName {
			own.Parts = found.Parts
		}
		return own
	}
	forced := found.Copy()
	if !forced.IsConstant() && (forced.Name == "" || forced.Name[0] == '~') {
		forced.Name = v.Name
	}
	if v.HasInput() {
		forced.Origin = forced.Plus(v.Without(model.Deferred))
	}
	for _, field := range v.Contents().Fields {
		forced = forced.WithField(field.Key, field.Value)
	}
	return forced
}

// forceConstant is force for a value that may be a constant of another file. It leaves the result of a call alone.
func (r *resolver) forceConstant(v *value.Value) *value.Value {
	if v.Link == nil || v.Link.Kind != value.ByName && v.Link.Kind != value.ByMember {
		return v
	}
	return r.force(v)
}

// forceNamed is forceConstant for a value whose name is written in capitals, as a constant's is.
func (r *resolver) forceNamed(v *value.Value) *value.Value {
	if last := v.Name[strings.LastIndexByte(v.Name, '.')+1:]; v.Link == nil || last != strings.ToUpper(last) {
		return v
	}
	return r.forceConstant(v)
}

// follow returns what a link leads to, or nil if the project does not define it.
func (r *resolver) follow(link *value.Link) *value.Value {
	if link.IsFollowed {
		return link.Found
	}
	// A test gives only notes, which are not worth the reading of other files.
	if link.IsFollowed = true; r.unitOf(link.Scope.Module).isTest {
		return nil
	}
	found := r.lookUp(link)
	if found != nil {
		found = r.force(found)
	}
	link.Found, link.IsFollowed = found, r.err == nil
	return found
}

func (r *resolver) lookUp(link *value.Link) *value.Value {
	switch link.Kind {
	case value.ByMember:
		parent := r.force(link.Parent)
		if found := r.partOf(parent, link.Member); found != nil {
			return newFrame(r.Solver, link.Scope).invoker().read(found, link.Node)
		}
		// It is a member of something that the project only passes on, such as a library's object.
		if parent.Name != link.Parent.Name && parent.Entity == nil || parent.HasInput() {
			return newFrame(r.Solver, link.Scope).selector().member(parent, link.Member, link.Node)
		}
		return r.qualified(link)
	case value.ByCall:
		return newFrame(r.Solver, link.Scope).caller().resume(link)
	case value.ByInstance:
		if class := r.force(link.Parent); len(class.Classes()) > 0 {
			return &value.Value{Text: model.Hole, Entity: &value.Entity{Classes: class.Classes(), Instance: true}}
		}
		return nil
	case value.ByEither:
		return value.Join(r.force(link.Parent), r.force(link.Other))
	case value.ByStoredName:
		return r.storedIn(link.Scope.Module, link.Member)
	}
	if link.Node.Is(ir.Import) {
		return r.imported(link.Scope.Module, link.Node)
	}
	if link.Parent != nil {
		if inherited, _ := r.member(link.Parent, link.Node.Text, true); inherited != nil {
			return inherited
		}
	}
	return r.symbol(r.program.Free(link.Scope.Module, link.Node.Text))
}

func (r *resolver) partOf(object *value.Value, name string) *value.Value {
	if found := object.Field(name); found != nil {
		return boundTo(found, object)
	}
	found, _ := r.member(object, name, true)
	return found
}

// qualified finds a class that is written with its package, as in org.shop.Disk.
func (r *resolver) qualified(link *value.Link) *value.Value {
	path := link.Parent.Name
	if !link.Scope.Module.ImplicitSelf || link.Member[0] > 'Z' || path != strings.ToLower(path) ||
		strings.ContainsAny(path, "~@?(") {
		return nil
	}
	return r.symbol(r.program.Free(link.Scope.Module, path+"."+link.Member))
}

func (r *resolver) imported(from *ir.Module, node *ir.Node) *value.Value {
	module, member := r.symbol(r.program.Import(from, node)), node.At(1).Text
	if module == nil || member == "" {
		return module
	}
	module = r.force(module)
	if member == ir.DefaultExport {
		return cmp.Or(r.partOf(module, member), module)
	}
	return r.partOf(module, member)
}

type readsInputKey struct {
	model *model.Model
	path  string
}

// readsInput reports whether a file has a source in it, so that its functions may return input unasked.
func (r *resolver) readsInput(path string) bool {
	if r.model.Matches != nil {
		return path != "" && r.model.MatchedSources(r.program.Tree, path) != nil
	}
	return path != "" && source.Remember(r.program.Tree.Memo(), readsInputKey{r.model, path}, func() (reads bool) {
		r.program.Tree.Borrow(path, func(file *source.File) {
			if file != nil && file.Language != "" {
				reads = r.model.TriggersOf(file).ReadsAmbientInput
			}
		})
		return reads
	})
}

// mayReturnInput reports whether a callee that is given no input may still return some.
func (r *resolver) mayReturnInput(callee *value.Value) bool {
	for _, closure := range callee.Functions() {
		if r.readsInput(closure.Function.Module.Path) {
			return true
		}
	}
	link := callee.Link
	if link != nil && link.Kind == value.ByMember {
		link = link.Parent.Link
	}
	return link != nil && link.Kind == value.ByName && r.readsInput(r.program.Home(link.Scope.Module, link.Node))
}

const manyNames program.Limit = "a value that takes in names from other files very often was not traced to all of them"

// settled returns an origin in which each deferred flow that can attack a kind is replaced by what it stands for.
func (r *resolver) settled(origin value.Origin, kind model.Kinds) value.Origin {
	if !origin.Has(model.Deferred) {
		return origin
	}
	result, open, seen := origin.Without(model.Deferred), slices.Clone(origin.Flows), map[*value.Link]bool{}
	for len(open) > 0 {
		flow := open[len(open)-1]
		if open = open[:len(open)-1]; flow.Label != model.Deferred || !flow.Attacks(kind) || seen[flow.Link] {
			continue
		}
		seen[flow.Link] = true
		behind := value.Unknown.Origin
		switch link := flow.Link; {
		case link.Kind == value.BySeveral:
			for _, flow.Link = range link.Several {
				open = append(open, flow)
			}
			continue
		case link.Kind == value.ByTooMany:
			r.program.Cutoffs.Add(manyNames, link.Scope.Module.Path)
		case link.Kind != value.ByStoredName || kind&model.StoredDangers != 0:
			behind = cmp.Or(r.follow(link), value.Unknown).Whole()
		}
		behind = behind.Changed(func(each *value.Flow) {
			each.Harmless, each.Opaque = each.Harmless|flow.Harmless, each.Opaque || flow.Opaque
		})
		result, open = result.Plus(behind.Without(model.Deferred)), append(open, behind.Flows...)
	}
	return result
}
