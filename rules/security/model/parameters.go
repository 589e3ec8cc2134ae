package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
)

// These are the conditions of the rows for parameters.

// decorator returns the first decorator with one of some names, or nil.
func decorator(decorators []*ir.Node, names ...string) *ir.Node {
	for _, each := range decorators {
		if slices.Contains(names, each.LastName()) {
			return each
		}
	}
	return nil
}

func at(position int) Condition {
	return where(func(s *Site) bool { return s.Parameter.Position == position })
}

func called(names ...string) Condition {
	return where(func(s *Site) bool { return slices.Contains(names, strings.TrimPrefix(s.Parameter.Name, "_")) })
}

// typed holds if a name in the parameter's type, or in its default, contains one of some pieces.
func typed(pieces ...string) Condition {
	return where(func(s *Site) bool {
		names := []string{s.Parameter.Default.LastName()}
		if t := s.Parameter.Type; t != nil {
			names = append(names, t.Words...)
			for _, option := range t.Options {
				names = append(names, option.LastName())
			}
		}
		return ContainsAny(strings.Join(names, " "), pieces...)
	})
}

func isText() Condition {
	return where(func(s *Site) bool { return s.Parameter.Type == nil || IsTextType(s.Parameter.Type) })
}

// undecorated holds if the parameter has no decorator but some that only validate it.
func undecorated() Condition {
	return where(func(s *Site) bool {
		return len(s.Parameter.Decorators) == 0 || decorator(s.Parameter.Decorators, "Valid", "Validated") != nil
	})
}

// after holds if an earlier parameter has one of some names, and before if the next one has.
func after(names ...string) Condition {
	return where(func(s *Site) bool {
		return slices.ContainsFunc(s.Function.Parameters[:s.Parameter.Position], func(p *ir.Parameter) bool {
			return slices.Contains(names, strings.TrimPrefix(p.Name, "_"))
		})
	}).spelled(withUnused(names)...)
}

func before(names ...string) Condition {
	return where(func(s *Site) bool {
		rest := s.Function.Parameters[s.Parameter.Position+1:]
		return len(rest) > 0 && slices.Contains(names, strings.TrimPrefix(rest[0].Name, "_"))
	}).spelled(withUnused(names)...)
}

func isPublic() Condition {
	return where(func(s *Site) bool { return s.Function.Public && !s.Function.Constructor && !s.Function.Static })
}

// inClass holds if the name of the function's class, or of one that it extends, ends in one of some words.
func inClass(endings ...string) Condition {
	return where(func(s *Site) bool {
		class := s.Function.Receiver()
		if class == nil {
			return false
		}
		endsSo := func(name string) bool {
			return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
		}
		return endsSo(class.Name) || slices.ContainsFunc(class.Bases, func(b *ir.Node) bool {
			return endsSo(b.LastName())
		})
	})
}

// extends holds if the name of a class that the function's class extends contains one of some pieces.
func extends(pieces ...string) Condition {
	return where(func(s *Site) bool {
		class := s.Function.Receiver()
		return class != nil && slices.ContainsFunc(class.Bases, func(base *ir.Node) bool {
			return ContainsAny(base.LastName()+" "+base.At(0).LastName(), pieces...)
		})
	})
}

// givenFirst holds if the call that the function is passed to starts with one of some constants.
func givenFirst(constants ...string) Condition {
	return where(func(s *Site) bool {
		return slices.Contains(constants, s.Function.Call.Argument(0).Constant())
	}).spelled(constants...)
}

// isRouted holds if the call that the function is passed to starts with an address, or follows one that does.
func isRouted() Condition {
	return where(func(s *Site) bool {
		call := s.Function.Call
		return strings.HasPrefix(call.Argument(0).Constant(), "/") || call.Receiver().LastName() == "route"
	})
}

// withUnused adds the spellings of parameters that are marked as not used.
func withUnused(names []string) (all []string) {
	for _, name := range names {
		all = append(all, name, "_"+name)
	}
	return all
}
