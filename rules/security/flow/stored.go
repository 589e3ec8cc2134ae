package flow

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Input that goes through a database is followed by the name of its field. A record's field is a link, and only if it
// reaches a sink is the project searched for a handler that writes request input to a field of that name.

// storedField returns the value of a record's field.
func storedField(scope *ir.Function, name string) *value.Value {
	v := linked(model.Record+"."+name, &value.Link{Kind: value.ByStoredName, Scope: scope, Member: name})
	v.Link = nil // only a sink may follow it
	return v
}

// noteStores records the fields that a call writes input to.
func (f *frame) noteStores(written []value.Field) {
	for _, field := range written {
		f.noteStores(field.Value.Contents().Fields)
		for _, flow := range field.Value.Flows {
			if flow.Label.IsInput() && !flow.Opaque {
				f.summary.addStore(StoredField{field.Key, flow})
			}
		}
	}
}

func (s *Summary) addStore(added StoredField) {
	isSame := func(old StoredField) bool { return old.Name == added.Name && old.Flow.Slot == added.Flow.Slot }
	if !slices.ContainsFunc(s.Stores, isSame) {
		s.Stores = append(s.Stores, added)
	}
}

// storedIn returns the request input that the project stores under a field's name, or nil.
func (r *resolver) storedIn(from *ir.Module, name string) *value.Value {
	if found, known := r.stored[name]; known || r.isWriting {
		return found
	}
	var found *value.Value
	for _, path := range r.program.Mentioning(from.Language, name) {
		if found = r.storedBy(path, name); found != nil {
			break
		}
	}
	r.stored[name] = found
	return found
}

func (r *resolver) storedBy(path, name string) *value.Value {
	if !r.spellsSource(path) || r.program.Module(path) == nil {
		return nil
	}
	for _, function := range r.program.Module(path).Functions {
		if !source.HasWord(function.Module.Text(function.Span), name) {
			continue
		}
		for _, stored := range r.writers().entry(function).Stores {
			if flow := stored.Flow; stored.Name == name && flow.Label == model.Request {
				flow.Label, flow.Key = model.Stored, model.Record+"."+name
				return value.MadeOf(value.Origin{Flows: []value.Flow{flow}})
			}
		}
	}
	return nil
}

// spellsSource reports whether a file may read input.
func (r *resolver) spellsSource(path string) (spells bool) {
	r.program.Tree.Borrow(path, func(file *source.File) { spells = len(r.model.TriggersOf(file).Sources) > 0 })
	return spells
}

// writers returns the solver that looks for stores. It follows no stored input itself, so the search cannot circle.
func (r *resolver) writers() *Solver {
	if r.writing == nil {
		r.writing = NewSolver(r.ctx, r.program, r.model)
		r.writing.names.isWriting = true
	}
	r.writing.start()
	return r.writing
}
