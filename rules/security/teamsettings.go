package security

import "github.com/vetdiff/vetdiff/review/rule"

func taintSection() rule.Section {
	return rule.Section{
		Key: "taint", Zero: TaintSettings{}, Doc: "The team's own sources, sinks and sanitisers.",
		WithoutExemptions: func(stated any) any {
			taint := stated.(TaintSettings)
			taint.Sanitisers = nil
			return taint
		},
	}
}

// TaintSettings is the `taint` section. Names are dotted and start with their module; * stands for any text.
type TaintSettings struct {
	Sources    []string         `json:"sources,omitempty" jsonschema:"Functions and attributes that give input."`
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
