package affected

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// findCauses gives a cause to each new finding that has none, as after a scan or a deletion, and whose way avoids the
// changed files. That is the first edited function that is named on its way, or else the first in its language.
func (s *search) findCauses(all, fresh []Finding) {
	isFresh := map[string]bool{}
	for _, found := range fresh {
		isFresh[found.Identity()] = true
	}
	for i, found := range all {
		way := []*ir.Function{found.Sink.Function}
		for _, stop := range found.Stops() {
			way = append(way, stop.Function)
		}
		isInChange := slices.ContainsFunc(way, func(on *ir.Function) bool { return s.isListed(on.Module.Path) })
		if found.Cause.Path != "" || isInChange || !isFresh[found.Identity()] {
			continue
		}
		edited := s.editedBeside(found.Sink.Function.Module)
		named := slices.IndexFunc(edited, func(function *ir.Function) bool {
			return slices.ContainsFunc(way, func(on *ir.Function) bool {
				return source.HasWord(on.Module.Text(on.Span), function.Name)
			})
		})
		if len(edited) > 0 {
			cause := edited[max(0, named)]
			all[i].Cause = firstLine(cause.Module, cause.Span)
		}
	}
}

type editedKey syntax.Language

// editedBeside lists the edited functions that a module could call.
func (s *search) editedBeside(caller *ir.Module) []*ir.Function {
	return source.Remember(s.paired, editedKey(caller.Language), func() (edited []*ir.Function) {
		for _, file := range s.pass.Files {
			if !program.Related(syntax.Detect(file.Path, nil).Family(), caller.Language) || isTest(file.Path) {
				continue
			}
			if module := s.head.program.Module(file.Path); module != nil {
				edited = append(edited, s.edited(module)...)
			}
		}
		return edited
	})
}

func firstLine(module *ir.Module, span source.Span) Place {
	if end := strings.IndexByte(module.Text(span), '\n'); end >= 0 {
		span.End = span.Start + end
	}
	return Place{module.Path, span}
}
