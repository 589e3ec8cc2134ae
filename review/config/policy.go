package config

import (
	"maps"
	"reflect"
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// Under returns a configuration as an operator's policy leaves it. Both documents may be empty.
func (s Schema) Under(c *Config, defaults, enforced []byte) (*Config, error) {
	if len(defaults) == 0 && len(enforced) == 0 {
		return c, nil
	}
	merged, err := s.Parse("the operator's defaults", defaults)
	if err != nil {
		return nil, err
	}
	if merged.enforced, err = s.Parse("the operator's enforced settings", enforced); err != nil {
		return nil, err
	}
	maps.Copy(merged.spellings, c.spellings)
	sections := merged.Sections
	for i, stated := range s.withoutExemptions(c.Sections, merged.Required()) {
		value := reflect.New(reflect.TypeOf(stated)).Elem()
		value.Set(reflect.ValueOf(sections[i]))
		overlay(value, reflect.ValueOf(stated), false)
		overlay(value, reflect.ValueOf(merged.enforced.Sections[i]), true)
		sections[i] = value.Interface()
	}
	overlay(reflect.ValueOf(merged).Elem(), reflect.ValueOf(*c), false)
	merged.Sections = sections
	merged.indexPaths()
	budget := merged.LLM.MaxTokens
	overlay(reflect.ValueOf(&merged.LLM).Elem(), reflect.ValueOf(merged.enforced.LLM), true)
	if budget > 0 {
		merged.LLM.MaxTokens = min(merged.LLM.MaxTokens, budget)
	}
	return merged, nil
}

// withoutExemptions drops what a repository could use to switch off a required pack.
func (s Schema) withoutExemptions(stated rule.Settings, required []string) rule.Settings {
	stated = slices.Clone(stated)
	for _, pack := range s.packs {
		isRequired := slices.ContainsFunc(required, func(name string) bool { return report.PackOf(name) == pack.Name })
		for _, section := range pack.Sections {
			if i := s.indexOf(section.Key); isRequired && section.WithoutExemptions != nil {
				stated[i] = section.WithoutExemptions(stated[i])
			}
		}
	}
	return stated
}

// overlay copies what is stated in top, key by key. A list replaces the bottom's, or joins it.
func overlay(bottom, top reflect.Value, joinLists bool) {
	switch {
	case !bottom.CanSet() || top.IsZero():
	case top.Kind() == reflect.Struct:
		for i := range top.NumField() {
			overlay(bottom.Field(i), top.Field(i), joinLists)
		}
	case top.Kind() == reflect.Map && !bottom.IsNil():
		for key, value := range top.Seq2() {
			bottom.SetMapIndex(key, value)
		}
	case top.Kind() == reflect.Slice && joinLists:
		bottom.Set(reflect.AppendSlice(top, bottom))
	default:
		bottom.Set(top)
	}
}

// Required lists the packs and rules that the operator has switched on for good.
func (c *Config) Required() []string {
	if c.enforced == nil {
		return nil
	}
	return slices.AppendSeq(slices.Concat(c.enforced.Rules, c.enforced.EnabledPlugins()),
		maps.Keys(c.enforced.Severity))
}

// DropExemptions takes out of a configuration what its sections exempt, such as allowed secrets and sanitisers.
func (s Schema) DropExemptions(c *Config) {
	c.Sections = s.withoutExemptions(c.Sections, s.packNames())
}

// Exempting lists the packs that read a section in which the configuration exempts something.
func (s Schema) Exempting(c *Config) (packs []string) {
	checks := s.withoutExemptions(c.Sections, s.packNames())
	exempts := func(section rule.Section) bool {
		i := s.indexOf(section.Key)
		return !reflect.DeepEqual(c.Sections[i], checks[i])
	}
	for _, pack := range s.packs {
		if slices.ContainsFunc(pack.Sections, exempts) {
			packs = append(packs, pack.Name)
		}
	}
	return packs
}
