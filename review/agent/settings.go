package agent

// Settings is the `llm` section of .vetdiff.yml.
type Settings struct{}
