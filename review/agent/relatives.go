package agent

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/source"
)

const (
	// For one changed file, only so many functions are followed, each into so many files.
	mostFunctions, mostUsers = 20, 25
	callersShown             = 4
	calleesShown             = 6
	// Of a call and of a callee, only so many lines are shown.
	callLines, calleeLines = 4, 15
)

// linker finds the callers and callees of changed functions in the linked program.
type linker struct {
	change  *Change
	program *program.Program
}

func newLinker(ctx context.Context, change *Change) linker {
	// A file that cannot be parsed only leaves the model with less context.
	return linker{change, program.New(ctx, change.Tree, func(string, error) {})}
}

// place is some code in a module.
type place struct {
	module *ir.Module
	span   source.Span
}

// relate describes the code that a file's change affects or relies on, and counts the calls that it affects.
func (l linker) relate(file *hotFile) (text string, affected int) {
	module := l.program.Module(file.Head.Path)
	if module == nil {
		return "", 0
	}
	var out page
	var callees []*ir.Function
	changed := slices.DeleteFunc(slices.Clone(module.Functions), func(f *ir.Function) bool {
		return f == module.Main || f.Name == "" || !file.touches(f.Span)
	})
	for _, function := range changed[:min(len(changed), mostFunctions)] {
		// The diff shows the calls that changed with it.
		callers := slices.DeleteFunc(l.callers(function), func(p place) bool {
			return p.module == module && file.touches(p.span)
		})
		affected += len(callers)
		for _, caller := range callers[:min(len(callers), callersShown)] {
			l.quote(&out, "A caller of "+function.Name, caller, callLines)
		}
		for node := range function.Code().Body.WalkAll() {
			if node.Is(ir.Call, ir.New) && file.touches(node.Span) {
				callee := l.callee(function, node)
				if callee != nil && !slices.Contains(changed, callee) && !slices.Contains(callees, callee) {
					callees = append(callees, callee)
				}
			}
		}
	}
	for _, callee := range callees[:min(len(callees), calleesShown)] {
		l.quote(&out, "Called by the changed code", place{callee.Module, callee.Span}, calleeLines)
	}
	return l.change.Mask(out.text.String()), affected
}

// touches reports whether a span of the head holds a changed line, or the place of a removed one.
func (f *hotFile) touches(span source.Span) bool {
	first, last := f.Head.LineOf(span.Start), f.Head.LineOf(max(span.Start, span.End-1))
	return slices.ContainsFunc(f.Hunks, func(h Hunk) bool {
		return h.NewLine <= last && first < h.NewLine+h.NewCount
	})
}

func (l linker) callers(function *ir.Function) (found []place) {
	home, name := function.Module, function.Name
	if function.Constructor && function.Class != nil {
		name = function.Class.Name
	}
	users := l.program.Users(home.Language, name, home.Reach(name, function.Private))
	for _, user := range users[:min(len(users), mostUsers)] {
		module := l.program.Module(user)
		if module == nil || l.change.Settings.withholds(user) {
			continue
		}
		for _, call := range module.Calls(name) {
			if l.mayCall(module, call, function) {
				found = append(found, place{module, call.Span})
			}
		}
	}
	return found
}

// mayCall trusts the linked program where it knows the callee. A method is taken for one of a class that is near.
func (l linker) mayCall(in *ir.Module, call *ir.Node, function *ir.Function) bool {
	if known := l.resolve(in, call); known != nil || function.Class == nil {
		return known == function
	}
	return path.Dir(in.Path) == path.Dir(function.Module.Path) || strings.Contains(in.Source, function.Class.Name)
}

// resolve returns the function or the constructor that a call names, or nil.
func (l linker) resolve(in *ir.Module, call *ir.Node) *ir.Function {
	switch value := l.program.Resolve(in, call.At(0)).Variable.Value(); {
	case value.Is(ir.Closure):
		return value.Function
	case value.Is(ir.ClassValue):
		return l.method(value.Class, ir.Constructor)
	}
	return nil
}

func (l linker) callee(in *ir.Function, call *ir.Node) *ir.Function {
	if in.Class != nil && call.Receiver().Is(ir.Self) {
		return l.method(in.Class, call.LastName())
	}
	if value := l.program.Resolve(in.Module, call.Receiver()).Variable.Value(); value.Is(ir.ClassValue) {
		return l.method(value.Class, call.LastName())
	}
	return l.resolve(in.Module, call)
}

func (l linker) method(class *ir.Class, name string) *ir.Function {
	if _, overloads := l.program.Declared(class, name); len(overloads) > 0 {
		return overloads[0]
	}
	return nil
}

// quote adds the first lines of some code under a title.
func (l linker) quote(out *page, title string, at place, mostLines int) {
	file := l.change.Tree.File(at.module.Path)
	if file == nil || l.change.Settings.withholds(file.Path) {
		return
	}
	first := file.LineOf(at.span.Start)
	out.add("%s, at %s:%d:", title, file.Path, first)
	for line := first; line <= min(file.LineOf(at.span.End-1), first+mostLines-1); line++ {
		out.add("| %s", shortened(l.change.Mask(file.Source(file.Line(line)))))
	}
}
