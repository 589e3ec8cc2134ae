package flow

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// starter runs the project's jobs where a library is told to, as in `ExportJob.perform_later(name)`.
type starter struct{ *frame }

// start takes a call that carries input, and that no function of the project answers.
func (s starter) start(c *call) {
	for _, job := range model.Jobs {
		if slices.Contains(job.Starters, c.method) {
			s.startOn(c.receiver(), job, c)
		}
		for _, argument := range c.Positional {
			if job.Base != "" && argument.CarriesInput() {
				s.startOn(argument, job, c)
			}
		}
	}
}

// startOn runs a job if a value is its class or, for a job with a base, an instance of that.
func (s starter) startOn(v *value.Value, job model.Job, c *call) {
	classes := v.Classes()
	if len(classes) != 1 || !job.Fits(classes[0]) || v.Entity.Instance != (job.Base != "") {
		return
	}
	given := &value.Arguments{}
	switch {
	case job.ToConstructor:
		v = s.invoker().construct(c, classes)
	case job.Base == "":
		v, given = newObject(c, classes[0]), &c.Arguments
	}
	if runner, _ := s.names.member(v, job.Runner, true); runner != nil && len(runner.Functions()) > 0 {
		name := &ir.Node{Op: ir.Name, Span: c.node.Span, Text: job.Runner}
		site := &ir.Node{Op: ir.Call, Span: c.node.Span, Operands: []*ir.Node{name}}
		s.invoker().apply(runner.Functions()[0], site, given)
	}
}
