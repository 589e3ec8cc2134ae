package security

import (
	"slices"

	"github.com/vetdiff/vetdiff/rules/security/model"
)

// weakness is one rule for code.
type weakness struct {
	kind model.Kinds
	name string
	cwe  int
	// subject is what input reaches, as in "an SQL query". For a setting it is the whole message.
	subject string
	// unsafe is the message for a call or a setting that has the weakness whatever it is given.
	unsafe string
	help   string
	// others holds other linters' names for the check.
	others  string
	summary string
	why     string
}

func weaknesses() []weakness { return slices.Concat(flows(), settings()) }

func example(code string) string { return "\n\n```\n" + code + "\n```" }
