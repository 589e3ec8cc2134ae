// Package setting reads other tools' configuration files into one kind of value. It runs nothing:
// of a program, it sees only the literals.
package setting

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Value is a part of a configuration. The zero value is a missing one, so look-ups can be chained.
type Value struct{ data any }

// computed stands for what cannot be known: an expression of a program, or a file that does not parse.
type computed struct{}

// Of wraps texts, flags, values, and maps and lists of them.
func Of(data any) Value {
	if wrapped, isValue := data.(Value); isValue {
		return wrapped
	}
	return Value{data}
}

// Exists reports whether the value is set.
func (v Value) Exists() bool { return v.data != nil }

// IsKnown reports whether nothing in the value is computed or unreadable.
func (v Value) IsKnown() bool {
	switch data := v.data.(type) {
	case computed:
		return false
	case map[string]any:
		return Of(slices.Collect(maps.Values(data))).IsKnown()
	case []any:
		return !slices.ContainsFunc(data, func(item any) bool { return !Of(item).IsKnown() })
	}
	return true
}

// At descends through keys. Below an unknown value everything is unknown.
func (v Value) At(keys ...string) Value {
	for _, key := range keys {
		if _, isComputed := v.data.(computed); isComputed {
			break
		}
		table, _ := v.data.(map[string]any)
		v = Of(table[key])
	}
	return v
}

// Or returns the value, or another if it is missing.
func (v Value) Or(other Value) Value {
	if v.Exists() {
		return v
	}
	return other
}

// Keys lists a table's keys in order.
func (v Value) Keys() []string {
	table, _ := v.data.(map[string]any)
	return slices.Sorted(maps.Keys(table))
}

// Items lists a list's items. Any other value is a list of itself.
func (v Value) Items() (items []Value) {
	list, isList := v.data.([]any)
	if !isList && v.Exists() {
		return []Value{v}
	}
	for _, item := range list {
		items = append(items, Of(item))
	}
	return items
}

// Item returns a list's item, counted from 0.
func (v Value) Item(index int) Value {
	if items := v.Items(); index < len(items) {
		return items[index]
	}
	return Value{}
}

// Text returns a text, number or flag as it is written, and else nothing.
func (v Value) Text() string {
	switch v.data.(type) {
	case nil, computed, []any, map[string]any:
		return ""
	}
	return fmt.Sprint(v.data)
}

// Texts returns the texts of Items.
func (v Value) Texts() (texts []string) {
	for _, item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Words returns Texts, parted further at commas and white space, as INI files write lists.
func (v Value) Words() []string {
	return strings.Fields(strings.ReplaceAll(strings.Join(v.Texts(), " "), ",", " "))
}

// Flag returns the value as a switch.
func (v Value) Flag(otherwise bool) bool {
	switch strings.ToLower(v.Text()) {
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
		return false
	}
	return otherwise
}
