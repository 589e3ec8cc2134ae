package semgrep

import (
	"slices"

	"github.com/goccy/go-yaml"
)

// Only writes a rule file anew, with just some of its rules. Aliases are written out, and comments are lost.
func Only(text []byte, kept []*Rule) ([]byte, error) {
	var file struct {
		Rules []map[string]any `yaml:"rules"`
	}
	if err := yaml.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	file.Rules = slices.DeleteFunc(file.Rules, func(written map[string]any) bool {
		return !slices.ContainsFunc(kept, func(each *Rule) bool { return written["id"] == each.ID })
	})
	return yaml.MarshalWithOptions(file, yaml.UseLiteralStyleIfMultiline(true))
}
