package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// loosenedSections needs to know no section's type. A section checks less if it gains
// an exemption, or if it loses or alters anything else.
func (s Schema) loosenedSections(before, after *Config) (sentences []string) {
	checksBefore := s.withoutExemptions(before.Sections, s.packNames())
	checksAfter := s.withoutExemptions(after.Sections, s.packNames())
	for i, section := range s.sections {
		for _, key := range missing(section.Key, plain(after.Sections[i]), plain(checksAfter[i]),
			plain(before.Sections[i])) {
			sentences = append(sentences, fmt.Sprintf("`%s` gains an exemption: `%s`", key.name, key.value))
		}
		for _, key := range missing(section.Key, plain(checksBefore[i]), plain(checksAfter[i])) {
			if section.Key != "plugins" {
				sentences = append(sentences, fmt.Sprintf("`%s` loses or alters `%s`", key.name, key.value))
			}
		}
	}
	for _, name := range before.EnabledPlugins() {
		index := s.indexOf("plugins")
		was, now := before.Sections[index].(Plugins)[name], after.Sections[index].(Plugins)[name]
		if slices.Contains(after.EnabledPlugins(), name) && !reflect.DeepEqual(was, now) {
			sentences = append(sentences,
				fmt.Sprintf("the plugin `%s` is configured otherwise, so it may find less", name))
		}
	}
	return sentences
}

// plain returns a value as maps, lists and scalars, under the keys that the file has.
func plain(value any) (decoded any) {
	encoded, _ := json.Marshal(value)
	_ = json.Unmarshal(encoded, &decoded)
	return decoded
}

// item is a scalar or a list's entry, in JSON, with its dotted key.
type item struct{ name, value string }

func itemsOf(name string, value any) (items []item) {
	entries, isList := value.([]any)
	if fields, isMap := value.(map[string]any); isMap {
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			items = append(items, itemsOf(name+"."+key, fields[key])...)
		}
	} else if !isList && value != nil {
		entries = []any{value}
	}
	for _, entry := range entries {
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(entry)
		items = append(items, item{name, strings.TrimSpace(text.String())})
	}
	return items
}

// missing returns the items of a value that none of the others has.
func missing(name string, value any, others ...any) []item {
	present := map[item]bool{}
	for _, other := range others {
		for _, each := range itemsOf(name, other) {
			present[each] = true
		}
	}
	return slices.DeleteFunc(itemsOf(name, value), func(each item) bool { return present[each] })
}

func changedKeys(name string, before, after any) (keys []string) {
	for _, each := range slices.Concat(missing(name, before, after), missing(name, after, before)) {
		keys = append(keys, each.name)
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}
