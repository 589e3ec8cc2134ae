package config

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
)

// Dismissals says who may dismiss an issue with `/vetdiff ignore`.
type Dismissals struct {
	Approvers  []string `json:"approvers,omitempty" jsonschema:"The accounts that may. Default: all who can write."`
	BarAuthors bool     `json:"bar-authors,omitempty" jsonschema:"Authors may not dismiss their secrets and errors."`
}

// Dismissers returns who may dismiss by a command. The operator's approvers replace the repository's.
func (c *Config) Dismissers() report.Dismissers {
	dismissers := report.Dismissers{
		Approvers: slices.Clone(c.Dismissals.Approvers), BarAuthors: c.Dismissals.BarAuthors,
	}
	dismissers.Restricted = dismissers.Approvers != nil
	if c.enforced != nil {
		floor := c.enforced.Dismissals
		if floor.Approvers != nil {
			dismissers.Approvers, dismissers.Restricted = slices.Clone(floor.Approvers), true
		}
		dismissers.BarAuthors = dismissers.BarAuthors || floor.BarAuthors
		if floor.Approvers == nil && !c.enforced.AllowsSuppressions() {
			// A repository must not undo the operator's ban by naming approvers.
			dismissers.Approvers = nil
		}
	}
	// Where a change may not suppress its issues, a comment must not be the way round.
	dismissers.Restricted = dismissers.Restricted || !c.AllowsSuppressions()
	return dismissers
}
