package taint

import (
	"slices"
	"strconv"
)

const (
	// Beyond these sizes, the parts of a collection are no longer told apart.
	mostParts  = 64
	mostNested = 256
	// longestPlace is how many members deep a value is written back to its variable.
	longestPlace = 4
)

// parts is the content of a collection or an object.
type parts struct {
	items  []*value
	fields []field
	// rest stands for what is stored at places that are not known. With it, items is empty.
	rest *value

	summary    origin
	holdsInput bool
	// size counts the parts at any depth.
	size int
}

type field struct {
	key   string
	value *value
}

func newParts(items []*value, fields []field, rest *value) *parts {
	if rest != nil || len(items) > mostParts {
		for _, item := range items {
			rest = join(rest, item)
		}
		items = nil
	}
	for ; len(fields) > mostParts; fields = fields[:len(fields)-1] {
		rest = join(rest, fields[len(fields)-1].value)
	}
	p := &parts{items: items, fields: fields, rest: rest}
	for _, part := range p.all() {
		p.summary, p.holdsInput = p.summary.plus(part.whole()), p.holdsInput || part.carriesInput()
		p.size += 1 + part.contents().size
	}
	if p.size > mostNested {
		return p.each(func(part *value) *value {
			if part.parts == nil {
				return part
			}
			return madeOf(part.whole())
		})
	}
	return p
}

func listOf(items ...*value) *value { return harmless.holding(newParts(items, nil, nil)) }

func (v *value) holding(p *parts) *value {
	c := v.copy()
	c.parts, c.constant = p, notConstant
	return c
}

func (v *value) contents() parts {
	if v.parts == nil {
		return parts{}
	}
	return *v.parts
}

func (p parts) all() []*value {
	all := slices.Clone(p.items)
	for _, f := range p.fields {
		all = append(all, f.value)
	}
	if p.rest != nil {
		all = append(all, p.rest)
	}
	return all
}

func (p parts) each(change func(*value) *value) *parts {
	p.items, p.fields = slices.Clone(p.items), slices.Clone(p.fields)
	for i, item := range p.items {
		p.items[i] = change(item)
	}
	for i, f := range p.fields {
		p.fields[i].value = change(f.value)
	}
	if p.rest != nil {
		p.rest = change(p.rest)
	}
	return newParts(p.items, p.fields, p.rest)
}

// position turns a key into an index of items. A negative one counts from the end.
func (p parts) position(key string) (int, bool) {
	if len(p.items) == 0 {
		return 0, false
	}
	at, err := strconv.Atoi(key)
	if at < 0 {
		at += len(p.items)
	}
	return at, err == nil && 0 <= at && at < len(p.items)
}

// field returns what is stored under a key, or nil.
func (v *value) field(key string) *value {
	p := v.contents()
	if at, found := p.position(key); found {
		return p.items[at]
	}
	for _, f := range p.fields {
		if f.key == key {
			return f.value
		}
	}
	return nil
}

// element returns what any item or entry of the value may be.
func (v *value) element() *value {
	var element *value
	for _, part := range v.contents().all() {
		element = join(element, part)
	}
	if element == nil || len(v.flows) > 0 || v.unknown != 0 {
		element = join(element, madeOf(v.selected("[]")))
	}
	return element.softened()
}

func (v *value) withField(key string, stored *value) *value {
	p := v.contents()
	if at, found := p.position(key); found {
		p.items = slices.Clone(p.items)
		p.items[at] = stored
	} else {
		p.fields = append(slices.DeleteFunc(slices.Clone(p.fields), func(f field) bool { return f.key == key }), field{key, stored})
	}
	return v.holding(newParts(p.items, p.fields, p.rest))
}

// withRest stores a value at a place that is not known.
func (v *value) withRest(stored *value) *value {
	p := v.contents()
	return v.holding(newParts(p.items, p.fields, join(p.rest, stored.softened())))
}

func (v *value) withItems(items []*value) *value {
	p := v.contents()
	return v.holding(newParts(items, p.fields, p.rest))
}

// withAll adds the items and entries of another collection.
func (v *value) withAll(other *value) *value {
	p, added := v.contents(), other.contents()
	rest := join(p.rest, added.rest)
	if other.parts == nil || len(other.flows) > 0 {
		rest = join(rest, madeOf(other.origin))
	}
	kept := slices.DeleteFunc(slices.Clone(p.fields), func(f field) bool { return other.field(f.key) != nil })
	return v.holding(newParts(slices.Concat(p.items, added.items), append(kept, added.fields...), rest))
}

func joinParts(a, b *parts) *parts {
	if a == b {
		return a
	}
	rest := join(a.rest, b.rest)
	items, fields := slices.Clone(a.items), slices.Clone(a.fields)
	if len(a.items) == len(b.items) {
		for i := range items {
			items[i] = join(items[i], b.items[i])
		}
	} else {
		for _, item := range slices.Concat(a.items, b.items) {
			rest = join(rest, item.softened())
		}
		items = nil
	}
	inB := &value{parts: b}
	for i, f := range fields {
		if other := inB.field(f.key); other != nil {
			fields[i].value = join(f.value, other)
		} else {
			fields[i].value = f.value.softened()
		}
	}
	for _, f := range b.fields {
		if (&value{parts: a}).field(f.key) == nil {
			fields = append(fields, field{f.key, f.value.softened()})
		}
	}
	return newParts(items, fields, rest)
}
