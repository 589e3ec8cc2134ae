package affected

import (
	"slices"
	"strconv"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
)

// before returns a file of the head as the base has it, or nil.
func (s *search) before(path string) *ir.Module {
	if s.base == nil {
		return nil
	}
	// Code that was a test or someone else's was not analysed as it is now, so it counts as new.
	if oldPath := s.oldPaths[path]; oldPath != "" && (isTest(oldPath) && !isTest(path) || !s.wasOwn(oldPath)) {
		return nil
	}
	return s.base.program.Module(s.oldPathOf(path))
}

// wasOwn is isOwn for a file of the base.
func (s *search) wasOwn(oldPath string) (isOwn bool) {
	s.pass.Base.Borrow(oldPath, func(file *source.File) { isOwn = s.isOwn(file) })
	return isOwn
}

// oldPathOf returns where a file of the head was at the base, or "" if it is new.
func (s *search) oldPathOf(path string) string {
	if oldPath, isChanged := s.oldPaths[path]; isChanged {
		return oldPath
	}
	return path
}

type pairsKey struct{ head *ir.Module }

// pairs gives each function of a module the one at the base that has the same name in the same class, or nil.
func (s *search) pairs(head *ir.Module) map[*ir.Function]*ir.Function {
	return source.Remember(s.paired, pairsKey{head}, func() map[*ir.Function]*ir.Function {
		if before := s.before(head.Path); before != nil {
			return paired(head.Functions, before.Functions)
		}
		return nil
	})
}

// counterpart returns what one of a module's Functions was at the base, or nil.
func (s *search) counterpart(function *ir.Function) *ir.Function {
	return s.pairs(function.Module)[function]
}

func paired(head, base []*ir.Function) map[*ir.Function]*ir.Function {
	old, pairs := byKey(base), make(map[*ir.Function]*ir.Function, len(head))
	for key, function := range byKey(head) {
		pairs[function] = old[key]
	}
	return pairs
}

// byKey names functions by what stays when they are edited or moved within their file.
func byKey(functions []*ir.Function) map[string]*ir.Function {
	keyed, counts := map[string]*ir.Function{}, map[string]int{}
	for _, function := range functions {
		key := keyOf(function)
		counts[key]++
		keyed[key+" "+strconv.Itoa(counts[key])] = function
	}
	return keyed
}

func keyOf(function *ir.Function) string {
	key := function.Name + " " + function.Call.LastName() + " " + function.Call.Argument(0).Constant()
	if function.Class != nil {
		return function.Class.Name + "." + key
	} else if function.Parent == nil {
		return ""
	}
	return key
}

// edited returns a module's functions whose code the base does not have.
func (s *search) edited(head *ir.Module) []*ir.Function {
	return slices.DeleteFunc(slices.Clone(head.Functions), func(function *ir.Function) bool {
		old := s.counterpart(function)
		return old != nil && codeOf(function) == codeOf(old)
	})
}
