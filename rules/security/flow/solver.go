// Package flow follows input through a linked program to the places where it does harm.
//
// It runs one function at a time on abstract values (package value). A call is never inlined. Instead the callee gets
// a summary for the shape of its arguments, in which each piece of input is a numbered slot:
//
//	def run(name):                      summary of run($1):
//	    os.system("du " + name)           $1 reaches the command on line 2
//	    return name.strip()               the result holds $1
//
// The caller puts its own flows in the slots. A summary is plain data, made once and used at any depth. Those of
// recursive functions are computed again until they stop growing. An entry, such as a request handler, is a function
// that is summarised with no caller; what it finds are the findings.
//
// Names from other files are links (value.Link), which are followed only where they meet input or a sink.
// Nothing here names a language: package lower has removed the differences, and package model knows the libraries.
package flow

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/flow/value"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// MaxSteps is how many nodes the analysis of one entry may evaluate before it fails.
const MaxSteps = 20_000_000

// stepsPerSummary charges for the memory that a summary holds.
const stepsPerSummary = 400

// Solver computes and keeps summaries. It is not safe for concurrent use, but several may share a program.
type Solver struct {
	program *program.Program
	model   *model.Model
	ctx     context.Context
	names   *resolver
	units   map[*ir.Module]*unit
	// rows holds the rows for each path that has been looked up in a table.
	rows map[*model.Table]map[string][]*model.Row

	summaries map[summaryKey]*record
	// running holds the summaries that are being computed, outermost first.
	running []*record
	// tentative holds those that are done but rest on a running one, and so may still grow.
	tentative []*record

	// observer is set only in a search for constants.
	observer *observer

	steps, nextLook, limit int
	err                    error
}

// NewSolver returns a solver for a program.
func NewSolver(ctx context.Context, linked *program.Program, known *model.Model) *Solver {
	s := &Solver{
		program: linked, model: known, ctx: ctx, units: map[*ir.Module]*unit{}, summaries: map[summaryKey]*record{},
		rows: map[*model.Table]map[string][]*model.Row{},
	}
	s.names = newResolver(s)
	return s
}

type summaryKey struct {
	function *ir.Function
	context  string
}

// record is a summary with the state of its computation.
type record struct {
	key     summaryKey
	summary *Summary
	// depth is its place in Solver.running, or -1. restsOn is the least depth among the running summaries that it used.
	depth, restsOn int
	// stale says that it rested on a summary which has grown since. It serves as the next round's starting point.
	stale bool
}

const restsOnNothing = math.MaxInt

// discard forgets a summary that was cut short. It is no starting point, since what was not evaluated counted as
// harmless.
func (r *record) discard() { r.summary, r.stale = &Summary{}, true }

// summarise returns a function's summary for some arguments.
func (s *Solver) summarise(function *ir.Function, given *shape) *Summary {
	key := summaryKey{function, given.key}
	r := s.summaries[key]
	if r == nil {
		r = &record{key: key, summary: &Summary{}, depth: -1, stale: true}
		s.summaries[key] = r
		s.step(stepsPerSummary)
	}
	switch {
	case r.depth >= 0:
		s.restOn(r.depth)
	case r.stale:
		s.solve(r, given)
		fallthrough
	default:
		s.restOn(r.restsOn)
	}
	return r.summary
}

func (s *Solver) restOn(depth int) {
	if last := len(s.running) - 1; last >= 0 {
		s.running[last].restsOn = min(s.running[last].restsOn, depth)
	}
}

// solve computes a summary. The outermost function of a cycle repeats the whole cycle until nothing in it grows.
func (s *Solver) solve(r *record, given *shape) {
	r.depth, r.stale, s.running = len(s.running), false, append(s.running, r)
	cycleStart := len(s.tentative)
	for again := true; again && s.err == nil; {
		r.restsOn = restsOnNothing
		earlier := r.summary
		r.summary = newFrame(s, r.key.function).run(given)
		if r.restsOn == restsOnNothing {
			break
		}
		r.summary.absorb(earlier)
		cycle := s.tentative[cycleStart:]
		again = r.restsOn == r.depth &&
			(r.summary.grew || slices.ContainsFunc(cycle, func(member *record) bool { return member.summary.grew }))
		if again {
			for _, member := range cycle {
				member.stale = true
			}
			s.tentative = s.tentative[:cycleStart]
		}
	}
	s.running = s.running[:r.depth]
	if r.restsOn >= r.depth {
		r.restsOn = restsOnNothing
	}
	for _, member := range s.tentative[cycleStart:] {
		if member.restsOn = r.restsOn; s.err != nil {
			member.discard()
		}
	}
	if s.err != nil {
		r.discard()
	}
	if r.depth = -1; r.restsOn == restsOnNothing {
		s.tentative = s.tentative[:cycleStart]
	} else {
		s.tentative = append(s.tentative, r)
	}
}

// step counts some evaluations, and reports whether to go on.
func (s *Solver) step(count int) bool {
	const betweenLooks = 4096
	if s.steps += count; s.steps >= s.nextLook && s.err == nil {
		s.nextLook = min(s.steps+betweenLooks, s.limit+1)
		if s.err = s.ctx.Err(); s.steps > s.limit {
			s.err = fmt.Errorf("following data through this file takes more than %d steps", s.limit)
		}
	}
	return s.err == nil
}

// start gives one piece of outside work a budget of its own.
func (s *Solver) start() { s.steps, s.nextLook, s.limit, s.err = 0, 0, MaxSteps, nil }

// Entry summarises a function as a framework or a stranger would call it.
func (s *Solver) Entry(function *ir.Function) (*Summary, error) {
	s.start()
	entry := *s.entry(function)
	// What a callee finds by itself is its own entry's to report.
	entry.Findings = slices.DeleteFunc(slices.Clone(entry.Findings), func(found Finding) bool {
		home := found.home()
		return home != function && slices.ContainsFunc(s.entry(home).Findings, found.sameAs)
	})
	return &entry, s.err
}

func (s *Solver) entry(function *ir.Function) *Summary { return s.summarise(function, entryShape()) }

// Effects lists what a function does with whatever it is given, for a comparison with another version of it.
// It fails once it has taken some steps, and returns how many it took.
func (s *Solver) Effects(function *ir.Function, limit int) (_ Effects, steps int, _ error) {
	s.start()
	s.limit = limit
	effects := s.summarise(function, anyShape(function)).effects()
	return effects, s.steps, s.err
}

// Definition lists what a variable of the top level, or a field, holds. It also reports whether that is input.
func (s *Solver) Definition(variable *ir.Variable) (effects Effects, isInput bool, err error) {
	s.start()
	held := s.names.definition(variable)
	return (&Summary{Result: held}).effects(), held.CarriesInput(), s.err
}

// unit holds what the solver has looked up for one file.
type unit struct {
	isTest bool
	table  *model.Table
	rows   map[string][]*model.Row
	// matches holds the rows that belong to pieces of the file's syntax.
	matches map[source.Span][]*model.Row
}

func (s *Solver) unitOf(module *ir.Module) *unit {
	u := s.units[module]
	if u == nil {
		table := s.model.For(module.Language)
		if s.rows[table] == nil {
			s.rows[table] = map[string][]*model.Row{}
		}
		u = &unit{table: table, rows: s.rows[table]}
		u.isTest = model.RunsTests(module.Path, module.Source)
		if s.model.Matches != nil {
			u.matches = s.model.Matches(s.program.Tree, module.Path)
		}
		s.units[module] = u
	}
	return u
}

func (u *unit) rowsFor(path string) []*model.Row {
	rows, known := u.rows[path]
	if !known {
		rows = u.table.Rows(path)
		u.rows[path] = rows
	}
	return rows
}

func isRequest(v *value.Value) bool { return v.Name == model.TheRequest || v.Name == model.TheContext }
