package rule

// Settings is the part of .vetdiff.yml that packs read. The json tags name the keys,
// and the jsonschema tags describe them to editors.
type Settings struct {
	ImportSort ImportSortSettings `json:"import-sort,omitempty" jsonschema:"Import conventions, for projects that configure no sorter."`
	Secrets    SecretSettings     `json:"secrets,omitempty" jsonschema:"The team's own secret formats, and values that are no secrets."`
	Taint      TaintSettings      `json:"taint,omitempty" jsonschema:"The team's own sources, sinks and sanitisers."`
	Boundaries []Boundary         `json:"boundaries,omitempty" jsonschema:"Modules that some paths may not import."`
	Plugins    map[string]any     `json:"plugins,omitempty" jsonschema:"Installed plugins to switch on, each with its configuration."`
}

// ImportSortSettings names a convention for each language that should have one.
type ImportSortSettings map[string]string
