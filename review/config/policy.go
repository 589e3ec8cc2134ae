package config

import (
	"maps"
	"reflect"
	"slices"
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
	overlay(reflect.ValueOf(merged).Elem(), reflect.ValueOf(c).Elem())
	// The other settings have no order from weak to strong, so the operator's simply win.
	overlay(reflect.ValueOf(&merged.Settings).Elem(), reflect.ValueOf(merged.enforced.Settings))
	overlay(reflect.ValueOf(&merged.LLM).Elem(), reflect.ValueOf(merged.enforced.LLM))
	return merged, nil
}

// overlay copies what is stated in top, key by key.
func overlay(bottom, top reflect.Value) {
	switch {
	case !bottom.CanSet() || top.IsZero():
	case top.Kind() == reflect.Struct:
		for i := range top.NumField() {
			overlay(bottom.Field(i), top.Field(i))
		}
	case top.Kind() == reflect.Map && !bottom.IsNil():
		for key, value := range top.Seq2() {
			bottom.SetMapIndex(key, value)
		}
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
