package value

import (
	"slices"
	"strconv"
)

// Beyond these sizes, the parts of a collection are no longer told apart.
const (
	mostParts  = 64
	mostNested = 128
)

// Parts is the content of a collection or an object.
type Parts struct {
	Items  []*Value
	Fields []Field
	// Rest stands for what is stored at places that are not known. With it, Items is empty.
	Rest *Value
	// Tuple says that the items were written as one.
	Tuple bool

	origin       Origin
	carriesInput bool
	// size counts the parts at any depth.
	size int
}

// Field is a part with a name.
type Field struct {
	Key   string
	Value *Value
}

// NewParts returns the content of a collection, merged as far as its size demands.
func NewParts(items []*Value, fields []Field, rest *Value) *Parts {
	if rest != nil || len(items) > mostParts {
		for _, item := range items {
			rest = Join(rest, item)
		}
		items = nil
	}
	for ; len(fields) > mostParts; fields = fields[:len(fields)-1] {
		rest = Join(rest, fields[len(fields)-1].Value)
	}
	p := &Parts{Items: items, Fields: fields, Rest: rest}
	var sum Sum
	for part := range p.All {
		sum.Add(part.Origin)
		sum.Add(part.Contents().origin)
		p.carriesInput, p.size = p.carriesInput || part.CarriesInput(), p.size+part.size()
	}
	p.origin = sum.Origin
	if p.size > mostNested {
		return p.Each((*Value).flattened)
	}
	return p
}

// size counts the value with its parts, and with the values that its functions hold on to.
func (v *Value) size() int {
	size := 1 + v.Contents().size
	for _, closure := range v.Functions() {
		if closure.Self != nil {
			size += closure.Self.size() - 1
		}
		for _, binding := range closure.Captured {
			size += binding.Value.size()
		}
	}
	return size
}

// flattened returns a value of size 1 that holds all of this one's input.
func (v *Value) flattened() *Value {
	if v.size() == 1 {
		return v
	}
	flat := MadeOf(v.Whole())
	if v.Entity == nil {
		return flat
	}
	entity := *v.Entity
	entity.Functions, flat.Entity = nil, &entity
	for _, closure := range v.Functions() {
		for _, binding := range closure.Captured {
			flat.Origin = flat.Plus(binding.Value.Whole())
		}
		if closure.Captured = nil; closure.Self != nil {
			self := MadeOf(closure.Self.Whole())
			if e := closure.Self.Entity; e != nil {
				self.Entity = &Entity{Classes: e.Classes, Instance: e.Instance, Exact: e.Exact, Members: e.Members}
			}
			closure.Self = self
		}
		entity.Functions = append(entity.Functions, closure)
	}
	return flat
}

// Bounded returns the value, merged as far as its size demands.
func (v *Value) Bounded() *Value {
	if v.size() > mostNested {
		return v.flattened()
	}
	return v
}

// List returns a collection of some items.
func List(items ...*Value) *Value { return Harmless.Holding(NewParts(items, nil, nil)) }

// Holding returns the value with other parts.
func (v *Value) Holding(p *Parts) *Value {
	c := v.Copy()
	c.Parts, c.Constant = p, NotConstant
	return c
}

var noParts Parts

// Contents returns the value's parts, which may be none.
func (v *Value) Contents() *Parts {
	if v.Parts == nil {
		return &noParts
	}
	return v.Parts
}

// All yields each part.
func (p *Parts) All(yield func(*Value) bool) {
	for _, item := range p.Items {
		if !yield(item) {
			return
		}
	}
	for _, field := range p.Fields {
		if !yield(field.Value) {
			return
		}
	}
	if p.Rest != nil {
		yield(p.Rest)
	}
}

// Size counts the parts at any depth.
func (p *Parts) Size() int { return p.size }

// IsEmpty reports whether nothing is stored.
func (p *Parts) IsEmpty() bool { return p.size == 0 }

// Each returns the parts with a change applied to each.
func (p *Parts) Each(change func(*Value) *Value) *Parts {
	items, fields, rest := p.Items, p.Fields, p.Rest
	for i, item := range p.Items {
		items = replaced(items, p.Items, i, change(item))
	}
	for i, field := range p.Fields {
		fields = replaced(fields, p.Fields, i, Field{field.Key, change(field.Value)})
	}
	if rest != nil {
		rest = change(rest)
	}
	if rest == p.Rest && slices.Equal(items, p.Items) && slices.Equal(fields, p.Fields) {
		return p
	}
	changed := NewParts(items, fields, rest)
	changed.Tuple = p.Tuple
	return changed
}

// replaced sets an element of a list. It makes a copy first if the list is still the original, which others share.
func replaced[T comparable](list, original []T, at int, element T) []T {
	if list[at] != element {
		if &list[0] == &original[0] {
			list = slices.Clone(list)
		}
		list[at] = element
	}
	return list
}

// Position turns a key into an index of Items. A negative one counts from the end.
func (p *Parts) Position(key string) (int, bool) {
	if len(p.Items) == 0 || key == "" || key[0] > '9' {
		return 0, false
	}
	at, err := strconv.Atoi(key)
	if at < 0 {
		at += len(p.Items)
	}
	return at, err == nil && 0 <= at && at < len(p.Items)
}

func (p *Parts) field(key string) *Value {
	if at, found := p.Position(key); found {
		return p.Items[at]
	}
	for _, field := range p.Fields {
		if field.Key == key {
			return field.Value
		}
	}
	return nil
}

// Field returns what is stored under a key, or nil.
func (v *Value) Field(key string) *Value { return v.Contents().field(key) }

// Element returns what any item or entry of the value may be.
func (v *Value) Element() (element *Value) {
	for part := range v.Contents().All {
		element = Join(element, part)
	}
	if element == nil || len(v.Flows) > 0 || v.Unknown != 0 {
		element = Join(element, MadeOf(v.Selected("[]")))
	}
	return element.Softened()
}

// WithField stores a value under a key.
func (v *Value) WithField(key string, stored *Value) *Value {
	p := *v.Contents()
	if p.field(key) == stored {
		return v
	}
	if at, found := p.Position(key); found {
		p.Items = slices.Clone(p.Items)
		p.Items[at] = stored
	} else {
		fields := append(make([]Field, 0, len(p.Fields)+1), p.Fields...)
		p.Fields = append(slices.DeleteFunc(fields, func(f Field) bool { return f.Key == key }), Field{key, stored})
	}
	return v.Holding(NewParts(p.Items, p.Fields, p.Rest))
}

// WithRest stores a value at a place that is not known.
func (v *Value) WithRest(stored *Value) *Value {
	p := v.Contents()
	return v.Holding(NewParts(p.Items, p.Fields, Join(p.Rest, stored.Softened())))
}

// WithItems replaces the items.
func (v *Value) WithItems(items []*Value) *Value {
	return v.Holding(NewParts(items, v.Contents().Fields, v.Contents().Rest))
}

// WithAll adds the items and entries of another collection.
func (v *Value) WithAll(other *Value) *Value {
	p, added := v.Contents(), other.Contents()
	items, rest := slices.Concat(p.Items, added.Items), Join(p.Rest, added.Rest)
	if other.Parts == nil || len(other.Flows) > 0 {
		rest = Join(rest, MadeOf(other.Origin))
	}
	// A list keeps its first items, which say what program a command line runs.
	if rest != nil && p.Rest == nil && len(p.Items) > 0 && len(p.Fields) == 0 {
		return v.Holding(NewParts(nil, slices.Concat(numbered(p.Items), added.Fields),
			Join(rest, JoinAll(added.Items))))
	}
	kept := slices.DeleteFunc(slices.Clone(p.Fields), func(f Field) bool { return other.Field(f.Key) != nil })
	return v.Holding(NewParts(items, append(kept, added.Fields...), rest))
}

func numbered(items []*Value) (fields []Field) {
	for position, item := range items {
		fields = append(fields, Field{strconv.Itoa(position), item})
	}
	return fields
}

// InOrder returns the items of a list, followed by what stands for any further ones. It returns nil for a map.
func (p *Parts) InOrder() []*Value {
	if len(p.Fields) > 0 && p.Fields[0].Key != "0" {
		return nil
	}
	return slices.Collect(p.All)
}

func joinParts(a, b *Parts) *Parts {
	if a == b {
		return a
	}
	a, b = aligned(a, b), aligned(b, a)
	items, fields := a.Items, slices.Clip(a.Fields)
	for i, item := range a.Items {
		items = replaced(items, a.Items, i, Join(item, b.Items[i]))
	}
	for i, field := range a.Fields {
		if other := b.field(field.Key); other != nil {
			field.Value = Join(field.Value, other)
		} else {
			field.Value = field.Value.Softened()
		}
		fields = replaced(fields, a.Fields, i, field)
	}
	for _, field := range b.Fields {
		if a.field(field.Key) == nil {
			fields = append(fields, Field{field.Key, field.Value.Softened()})
		}
	}
	rest := Join(a.Rest, b.Rest)
	if a.size > 0 && rest == a.Rest && slices.Equal(items, a.Items) && slices.Equal(fields, a.Fields) {
		return a
	}
	joined := NewParts(items, fields, rest)
	joined.Tuple = a.Tuple || b.Tuple
	return joined
}

// aligned prepares a list for a join with one of another length. The items that both have keep their places.
func aligned(p, other *Parts) *Parts {
	if len(p.Items) == len(other.Items) && other.Rest == nil || len(p.Items) == 0 {
		return p
	}
	shared := min(len(p.Items), max(len(other.Items), len(other.InOrder())-1))
	rest := JoinAll(p.Items[shared:]).Softened()
	return &Parts{Fields: slices.Concat(numbered(p.Items[:shared]), p.Fields), Rest: rest, Tuple: p.Tuple}
}
