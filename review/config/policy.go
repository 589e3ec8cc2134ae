package config

import (
	"maps"
	"reflect"
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
)

// Under returns the configuration as an operator's policy leaves it. Both documents may be empty.
func (c *Config) Under(defaults, enforced []byte) (*Config, error) {
	if len(defaults) == 0 && len(enforced) == 0 {
		return c, nil
	}
	merged, err := Parse("the operator's defaults", defaults)
	if err != nil {
		return nil, err
	}
	if merged.enforced, err = Parse("the operator's enforced settings", enforced); err != nil {
		return nil, err
	}
	maps.Copy(merged.spellings, c.spellings)
	own := *c
	// Allowances and sanitisers could be written to cover everything, so they do not count in an enforced pack.
	requires := func(pack string) bool {
		return slices.ContainsFunc(merged.Required(), func(name string) bool { return report.PackOf(name) == pack })
	}
	if requires("secret-scan") {
		own.Secrets.Allow = nil
	}
	if requires("security") {
		own.Taint.Sanitisers = nil
	}
	overlay(reflect.ValueOf(merged).Elem(), reflect.ValueOf(own), false)
	budget := merged.LLM.MaxTokens
	overlay(reflect.ValueOf(&merged.Settings).Elem(), reflect.ValueOf(merged.enforced.Settings), true)
	overlay(reflect.ValueOf(&merged.LLM).Elem(), reflect.ValueOf(merged.enforced.LLM), true)
	if budget > 0 {
		merged.LLM.MaxTokens = min(merged.LLM.MaxTokens, budget)
	}
	return merged, nil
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
	return slices.AppendSeq(slices.Concat(c.enforced.Rules, c.enforced.EnabledPlugins()), maps.Keys(c.enforced.Severity))
}
