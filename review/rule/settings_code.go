package rule

import "github.com/vetdiff/vetdiff/review/report"

// TaintSettings is the `taint` section. Names are dotted and start with their module; * stands for any text.
type TaintSettings struct {
	Sources    []string         `json:"sources,omitempty" jsonschema:"Functions and attributes whose value an attacker controls, such as shop.queue.next_message."`
	Sinks      []TaintSink      `json:"sinks,omitempty" jsonschema:"Functions that such a value must not reach."`
	Sanitisers []TaintSanitiser `json:"sanitisers,omitempty" jsonschema:"Functions whose result is harmless."`
}

// TaintSink is a function that input must not reach.
type TaintSink struct {
	Call      string   `json:"call" jsonschema:"The function's dotted name, such as shop.db.run_raw or *.run_raw."`
	Rule      string   `json:"rule" jsonschema:"The security rule that reports it, such as sql-injection."`
	Arguments []string `json:"arguments,omitempty" jsonschema:"Positions from 0, and keywords. Default: all positions."`
}

// TaintSanitiser is a function whose result is harmless.
type TaintSanitiser struct {
	Call  string   `json:"call" jsonschema:"The function's dotted name."`
	Rules []string `json:"rules,omitempty" jsonschema:"The security rules for which it is harmless. Default: all."`
}

// Boundary is one entry of the `boundaries` section.
type Boundary struct {
	ID       string          `json:"id,omitempty" jsonschema:"It reports as custom/<id>. Default: import-boundary."`
	Paths    []string        `json:"paths" jsonschema:"The files that it holds for, as in .gitignore."`
	Except   []string        `json:"except,omitempty" jsonschema:"Files among those that it does not hold for."`
	Forbid   []string        `json:"forbid" jsonschema:"Modules that they may not import, each with all that lies below it."`
	Message  string          `json:"message,omitempty" jsonschema:"Why, and what to do instead."`
	Severity report.Severity `json:"severity,omitempty" jsonschema:"Default: error."`
}
