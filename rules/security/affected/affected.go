// Package affected decides which functions to analyse, and runs the solver on them.
//
// A scan starts from the functions that spell a source, a setting or a suspicious sink. A review starts from the
// functions that changed. Either then spreads to callers, which it finds by name: in a scan to those of a function that
// returns input, and in a review to those of a function whose summary has become more dangerous. No other function can
// have a finding that the base lacks. A review that would spread too far scans the language instead.
package affected

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/flow"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Finding is a finding of the solver, with the changed code that led to it.
type Finding struct {
	flow.Finding
	// Cause is the first line of the changed function or definition that is behind the finding, if that is known.
	Cause Place
}

// Result holds what the affected functions have at the head and, as far as it takes to compare, at the base.
type Result struct {
	Head, Old []Finding
	// HeadProgram and BaseProgram hold the files that were lowered on the way. The second is nil in a scan.
	HeadProgram, BaseProgram *program.Program
}

// search is one walk from the first functions to their callers.
type search struct {
	pass       *rule.ChangePass
	model      *model.Model
	head, base *side
	// oldPaths holds the path at the base of each file of the change.
	oldPaths map[string]string
	// spreads reports whether the callers of a function must be analysed too.
	spreads func(*worker, versions) bool
	// isScanning says that all code is searched, or all in some languages, so that every source is among the files.
	isScanning bool
	memo       source.Memo
	// paired holds what is known of the functions of lowered files and their old versions. It is let go with them.
	paired *source.Memo

	mu         sync.Mutex
	visited    map[Place]bool
	spreadFrom map[Place]bool
	asked      map[name]bool
	// found holds the units that have findings. Of the others a review keeps only the places, so that they can
	// be freed.
	found []analysed
	quiet map[Place]bool
}

// job is the work on one file: its own first functions, or else those that use some names.
type job struct {
	path  string
	words []string
	cause Place
}

// analysed is a unit with the findings of its head.
type analysed struct {
	unit
	findings []flow.Finding
}

// Analyse returns the findings of a scan or a review.
func Analyse(ctx context.Context, pass *rule.ChangePass, known *model.Model) Result {
	s := &search{
		pass: pass, model: known, head: newSide(ctx, pass.Head, known, pass.Fail), oldPaths: map[string]string{},
		visited: map[Place]bool{}, spreadFrom: map[Place]bool{}, asked: map[name]bool{},
		quiet: map[Place]bool{}, paired: &source.Memo{},
	}
	var jobs []job
	for _, file := range pass.Files {
		if file.Path != "" {
			s.oldPaths[file.Path], jobs = file.OldPath, append(jobs, job{path: file.Path})
		}
	}
	switch {
	case pass.Base != nil:
		// A file that cannot be parsed at the base only makes its findings new.
		s.base, s.spreads = newSide(ctx, pass.Base, known, func(string, error) {}), s.grew
		s.spendOnMany(slices.Collect(maps.Keys(s.oldPaths)))
	case len(jobs) > 0 && s.isPartial():
		s.spreads = s.leadsToScannedSink
	default:
		s.spreads, s.isScanning = returnsInput, true
	}
	s.walk(ctx, jobs)
	if s.base != nil {
		s.walk(ctx, s.users(s.ofDeletedFiles()))
	}
	if rest := s.scanJobs(); rest != nil {
		// Most of what the scan comes to has nothing to do with the files that the report speaks of.
		s.head.program.Cutoffs.Narrow(s.isListed)
		s.spreads, s.isScanning = returnsInput, true
		clear(s.asked)
		clear(s.spreadFrom)
		s.walk(ctx, rest)
	}
	for _, sentence := range s.head.program.Cutoffs.Sentences() {
		pass.Notice("security: " + sentence)
	}
	return s.result()
}

// walk works through some jobs, and through those for the callers that they lead to.
// It leaves out the callers in the languages that will be scanned.
func (s *search) walk(ctx context.Context, jobs []job) {
	for len(jobs) > 0 && ctx.Err() == nil {
		wanted := map[name]Place{}
		for some := range slices.Chunk(jobs, filesBetweenLooks) {
			s.round(some, wanted)
			s.forgetIfLarge()
		}
		jobs = s.users(wanted)
	}
}

// isListed reports whether a file is among those that were changed, or that a scan was asked for.
func (s *search) isListed(path string) bool {
	_, isListed := s.oldPaths[path]
	return isListed
}

// isPartial reports whether a scan leaves out code that may call the scanned files.
func (s *search) isPartial() bool {
	return slices.ContainsFunc(s.head.program.Tree.Paths(), func(path string) bool {
		return !s.isListed(path) && syntax.Detect(path, nil) != ""
	})
}

// round works through some files on all cores, and adds the names whose users are now wanted, each with its cause.
func (s *search) round(jobs []job, wanted map[name]Place) {
	inParallel(s, jobs, func(w *worker, each job) {
		if s.awaitsScan(each.path) {
			return
		}
		units, definitions := s.unitsOf(w, each)
		for _, u := range units {
			if s.awaitsScan(each.path) {
				return
			}
			if s.visit(w, u); s.claimSpreading(u) && !isTest(u.head.Module.Path) {
				definitions = append(definitions, s.spreading(w, u)...)
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, d := range definitions {
			if old, found := wanted[d.name]; !s.asked[d.name] && (!found || d.cause.compare(old) < 0) {
				wanted[d.name] = d.cause
			}
		}
	})
}

func isTest(path string) bool { return source.RoleOf(path) == source.Test }

// visit analyses a unit's head, unless that has been done.
func (s *search) visit(w *worker, u unit) {
	s.mu.Lock()
	isDone := s.visited[u.place()]
	s.visited[u.place()] = true
	s.mu.Unlock()
	if isDone {
		return
	}
	summary, err := w.head().Entry(u.head)
	if err != nil {
		s.pass.Fail(u.head.Module.Path, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(summary.Findings) > 0 {
		s.found = append(s.found, analysed{u, summary.Findings})
	} else if s.base != nil {
		s.quiet[u.place()] = true
	}
}

// claimSpreading reports whether it is the first time that a unit's callers are in question.
// In a review they are only if it may have changed, which may turn out after it was analysed.
func (s *search) claimSpreading(u unit) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	isFirst := !s.spreadFrom[u.place()]
	s.spreadFrom[u.place()] = !isFirst || u.mayHaveChanged || s.base == nil || s.isScanning
	return isFirst
}
