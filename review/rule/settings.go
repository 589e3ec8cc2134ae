package rule

// Section is a top-level key of .vetdiff.yml that a pack reads. Packs may share one.
type Section struct {
	Key string
	// Doc describes the key to editors.
	Doc string
	// Zero is the zero value of the section's own named type. The json tags of its fields name
	// the keys, and their jsonschema tags describe them.
	Zero any
	// WithoutExemptions, if set, drops the entries that could be written to cover everything, such as
	// allowances. It is applied to a repository's value where the operator enforces the pack.
	WithoutExemptions func(stated any) any
}

// Settings holds the values of sections.
type Settings []any

// SettingsOf returns the value of the section whose type is T, or the zero value.
func SettingsOf[T any](settings Settings) (section T) {
	for _, value := range settings {
		if section, found := value.(T); found {
			return section
		}
	}
	return section
}
