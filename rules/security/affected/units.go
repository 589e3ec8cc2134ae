package affected

import (
	"bytes"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/sourcegraph/conc"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// unit is one of a module's Functions at the head.
type unit struct {
	head  *ir.Function
	cause Place
	// mayHaveChanged says that its code has, or something that it uses.
	mayHaveChanged bool
}

func (u unit) place() Place { return placeOf(u.head) }

// unitsOf returns the functions to analyse in a file, and the definitions in it whose users must be.
func (s *search) unitsOf(w *worker, j job) (units []unit, definitions []spread) {
	isCompared := j.words == nil && !s.isScanning && s.base != nil && s.oldPaths[j.path] != ""
	// A test is parsed only if it has a trigger. Any other file's old version can be parsed meanwhile.
	var other conc.WaitGroup
	defer other.Wait()
	if isCompared && !isTest(j.path) {
		other.Go(func() { s.before(j.path) })
	}
	triggers, isOwn := s.triggersOf(j)
	// Without a trigger, a function can find something only through what it calls. A scan comes to it by that name.
	onlyTriggered := j.words == nil && (s.isScanning || isTest(j.path))
	if !isOwn || onlyTriggered && len(triggers) == 0 {
		return nil, nil
	}
	f := file{
		search: s, worker: w, head: s.head.program.Module(j.path), triggers: triggers, cause: j.cause,
		positions: map[*ir.Function]int{},
	}
	f.layout = sync.OnceValue(func() layout { return layoutOf(f.head) })
	switch {
	case f.head == nil:
	case j.words != nil:
		f.use(j.words)
	case isCompared:
		f.compare()
	case onlyTriggered:
		f.addTriggered()
	default:
		for _, function := range f.head.Functions {
			f.add(function, true)
		}
		if s.base != nil {
			for _, used := range s.reexported(f.head, nil) {
				f.definitions = append(f.definitions, spread{used, f.causeAt(f.head.Main.Span)})
			}
		}
	}
	return f.units, f.definitions
}

// triggersOf returns the offsets at which a finding may start in a job's file, and whether the job concerns that file.
func (s *search) triggersOf(j job) (triggers []int, isOwn bool) {
	if s.model.Matches != nil && j.words == nil {
		// Each of a team's rules makes a search of its own, so it reads no file that it has no use for.
		if triggers = s.model.MatchedSources(s.pass.Head, j.path); triggers == nil && s.isScanning {
			return nil, false
		}
	}
	s.pass.Head.Borrow(j.path, func(file *source.File) {
		if isOwn = s.isOwn(file); !isOwn && s.isListed(j.path) && !s.pass.IsSpared(file) && holdsBundle(file) {
			s.head.program.Cutoffs.Add(bundledPage, j.path)
		}
		isOwn = isOwn && (j.words == nil || slices.ContainsFunc(j.words, file.HasWord))
		if !isOwn || j.words != nil || s.model.Matches != nil {
			return
		}
		found := s.model.TriggersOf(file)
		if triggers = found.All; model.RunsTests(j.path, file.String()) {
			// Tests make up requests of their own, so only their settings and suspicious calls are looked at.
			triggers = slices.DeleteFunc(slices.Clone(triggers), func(at int) bool {
				_, isSource := slices.BinarySearch(found.Sources, at)
				return isSource
			})
		}
	})
	return triggers, isOwn
}

// isOwn reports whether a file is code that the team wrote.
func (s *search) isOwn(file *source.File) bool {
	return file.Language != "" && !s.pass.IsSpared(file) && !holdsBundle(file)
}

const bundledPage program.Limit = "the scripts of pages that hold a minified library were not analysed"

// holdsBundle reports whether a file is a page with a minified library in it, as a build or a notebook writes.
func holdsBundle(page *source.File) bool {
	const mostFunctionsOnALine = 100
	if page.Language != syntax.HTML {
		return false
	}
	for line := range bytes.Lines(page.Text) {
		if bytes.Count(line, []byte("function")) > mostFunctionsOnALine {
			return true
		}
	}
	return false
}

// file gathers the units of one file.
type file struct {
	*search
	worker   *worker
	head     *ir.Module
	triggers []int
	cause    Place
	layout   func() layout

	units []unit
	// positions holds the place of each function among the units.
	positions   map[*ir.Function]int
	definitions []spread
}

func (f *file) causeAt(span source.Span) Place {
	// What a scan or a deleted file leads to need not have changed.
	if f.cause.Path != "" || f.isScanning || !f.isListed(f.head.Path) {
		return f.cause
	}
	return firstLine(f.head, span)
}

func (f *file) add(function *ir.Function, mayHaveChanged bool) {
	if at, isAdded := f.positions[function]; isAdded {
		f.units[at].mayHaveChanged = f.units[at].mayHaveChanged || mayHaveChanged
		return
	}
	f.positions[function] = len(f.units)
	f.units = append(f.units, unit{function, f.causeAt(function.Span), mayHaveChanged})
}

// addAt adds the functions that hold some offsets, and returns the definitions that hold one.
func (f *file) addAt(offsets []int, mayHaveChanged bool) (definitions []*ir.Variable) {
	isListed := map[*ir.Variable]bool{}
	for _, offset := range offsets {
		function := f.head.FunctionAt(offset)
		if f.add(function, mayHaveChanged); function != f.head.Main && !function.Constructor {
			continue
		}
		for _, v := range f.layout().definitionsAt(offset) {
			if !isListed[v] {
				isListed[v], definitions = true, append(definitions, v)
			}
		}
	}
	return definitions
}

// addTriggered adds the functions in which a finding may start, and the users of the definitions in which one may.
func (f *file) addTriggered() {
	var words []string
	for _, v := range f.addAt(f.triggers, false) {
		words = append(words, v.Name)
		if !v.Value().Is(ir.Import) && f.holdsInput(v) {
			f.spreadFrom(v)
		}
	}
	f.addUsers(words, false)
	f.addHandlers()
}

// addHandlers adds the functions that a trigger may announce: those after it in the call or the literal that holds
// both.
func (f *file) addHandlers() {
	statements := f.head.Main.Code().Body.Operands
	for _, function := range f.head.InTextOrder() {
		if function.Call == nil && function.Keys == nil {
			continue
		}
		start := 0
		at := sort.Search(len(statements), func(i int) bool { return statements[i].Span.Start > function.Span.Start })
		if function.Call != nil {
			start = function.Call.Span.Start
		} else if at > 0 {
			start = statements[at-1].Span.Start
		}
		first, _ := slices.BinarySearch(f.triggers, start)
		last, _ := slices.BinarySearch(f.triggers, function.Span.Start)
		if slices.ContainsFunc(f.triggers[first:max(first, last)], func(offset int) bool {
			return f.head.FunctionAt(offset) == f.head.Main
		}) {
			f.add(function, false)
		}
	}
}

func (f *file) holdsInput(v *ir.Variable) bool {
	_, isInput, _ := f.worker.head().Definition(v)
	return isInput
}

// use adds the functions that use some names of other files.
func (f *file) use(words []string) {
	for _, v := range f.addUsers(words, true) {
		isAlias := v.Value().Is(ir.Load, ir.Member) || f.head.Exports[v.Name] == v
		if !slices.Contains(words, v.Name) && (isAlias ||
			!v.Value().Is(ir.Import) && (!f.isScanning || f.holdsInput(v))) {
			f.spreadFrom(v)
		}
	}
}

// addUsers adds the functions that use some names, directly or through the file's definitions, which it returns.
func (f *file) addUsers(words []string, mayHaveChanged bool) (definitions []*ir.Variable) {
	isAsked, isListed := map[string]bool{}, map[*ir.Variable]bool{}
	for words = slices.Clone(words); len(words) > 0; words = words[1:] {
		if isAsked[words[0]] {
			continue
		}
		isAsked[words[0]] = true
		for _, v := range f.addAt(slices.Collect(source.Words(f.head.Source, words[0])), mayHaveChanged) {
			if !isListed[v] {
				isListed[v], definitions, words = true, append(definitions, v), append(words, v.Name)
			}
		}
	}
	return definitions
}

func (f *file) spreadFrom(v *ir.Variable) {
	if strings.HasPrefix(v.Name, "$") {
		return // a PHP script's variables are not followed into other files
	}
	owner := slices.IndexFunc(f.head.Classes, func(class *ir.Class) bool { return class.Fields[v.Name] == v })
	for _, used := range namesOf(f.head, v.Name, false) {
		if owner >= 0 {
			used.beside = ownersOf(f.search.head.program, f.head, f.head.Classes[owner])
		} else if v.Value().Is(ir.Import) && f.head.Exports[v.Name] != v {
			used.beside = ownersOf(f.search.head.program, f.head, nil)
		}
		f.definitions = append(f.definitions, spread{used, f.causeAt(v.Span)})
	}
}
