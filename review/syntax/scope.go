package syntax

import (
	"cmp"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Binding is a name that the file defines: a variable, parameter, function, class or import.
type Binding struct {
	Name string
	// Scope is the node within which the name is visible.
	Scope *ast.Node
	// Definition is the first Define, Assign, Parameter, Loop, Catch, Function, Class or Import node that binds it.
	Definition *ast.Node
	// Target is the identifier in Definition, if the name is a variable.
	Target *ast.Node
	// Import is the dotted path that an import gives the name.
	Import string
	// Writes counts the places that give the name a value.
	Writes int
}

// Value returns the expression that a variable holds if it is given one just once, or nil.
func (b *Binding) Value() *ast.Node {
	if b == nil || b.Writes != 1 || !b.Definition.Is(ast.Define, ast.Assign) || b.Target.Parent != b.Definition {
		return nil
	}
	// In `a, b = x, y` targets and values pair up; in `a, err = f()` the call stands for its first result.
	value := b.Definition.Child(ast.AsValue)
	for target := range b.Definition.All(ast.AsTarget) {
		if target == b.Target || value == nil {
			break
		}
		value = value.Next
	}
	return value
}

// Type returns the type that a variable is declared with, or nil.
func (b *Binding) Type() *ast.Node {
	if b == nil || b.Target == nil {
		return nil
	}
	definition := b.Definition
	// Go writes the type of `a, b string` once, on the last name.
	for definition.Kind == ast.Parameter && definition.Type() == "parameter_declaration" &&
		definition.Child(ast.AsType) == nil && definition.Next.Is(ast.Parameter) {
		definition = definition.Next
	}
	if written := definition.Child(ast.AsType); written != nil || !definition.Parent.Is(ast.Declaration) {
		return written
	}
	return definition.Parent.Child(ast.AsType)
}

type scopedName struct {
	scope *ast.Node
	name  string
}

// scopes holds the bindings of a tree. For a body that was parsed by itself, outer holds those of its outline.
type scopes struct {
	own, outer map[scopedName]*Binding
	// binding leads from an else-if that binds no name to a scope around it, which spares the walk up a long chain.
	binding map[*ast.Node]*ast.Node
}

func (s scopes) find(scope *ast.Node, name string) *Binding {
	if binding := s.outer[scopedName{scope, name}]; binding != nil {
		return binding
	}
	return s.own[scopedName{scope, name}]
}

// Lookup returns what an identifier refers to, or nil if the file does not define it.
func (f *File) Lookup(identifier *ast.Node) *Binding {
	return f.lookup(f.scopes(), identifier, strings.TrimSuffix(identifier.Text(), "!"))
}

// LookupName returns what a name would refer to at a node, or nil.
func (f *File) LookupName(at *ast.Node, name string) *Binding { return f.lookup(f.scopes(), at, name) }

// Declared returns the binding that a scope itself gives a name, or nil. A class's scope is the Class node.
func (f *File) Declared(scope *ast.Node, name string) *Binding {
	return f.scopes().find(scope, name)
}

func (f *File) lookup(all scopes, from *ast.Node, name string) *Binding {
	inFunction := false
	for scope := f.scopeOf(from); scope != nil; scope = f.scopeOf(scope) {
		if nearest := all.binding[scope]; nearest != nil {
			scope = nearest
		}
		if scope.Kind == ast.Class && inFunction && !f.grammar.MembersInScope {
			continue
		}
		// In `url := url.Parse(text)` the second name is still the outer one.
		if b := all.find(scope, name); b != nil && (inFunction || b.Target == from || !b.Definition.Is(ast.Define) ||
			scope.Is(ast.Module, ast.Class) || from.Start >= b.Definition.End) {
			return b
		}
		inFunction = inFunction || scope.Kind == ast.Function
	}
	return nil
}

// scopeOf returns the nearest scope around a node. The body of a function or class is not one of its own.
func (f *File) scopeOf(node *ast.Node) *ast.Node {
	for at := node.Parent; at != nil; at = at.Parent {
		switch at.Kind {
		case ast.Module, ast.Function, ast.Class, ast.Comprehension:
			return at
		case ast.Block, ast.If, ast.Loop, ast.Switch, ast.Arm, ast.Try, ast.Catch, ast.With:
			if !f.grammar.AssignmentDeclares && (at.Kind != ast.Block || !at.Parent.Is(ast.Function, ast.Class)) {
				return at
			}
		}
	}
	return nil
}

type binder struct {
	*File
	all scopes
}

func (f *File) bindNames() scopes {
	b := binder{f, scopes{own: map[scopedName]*Binding{}}}
	for _, imported := range f.Imports() {
		for _, bind := range imported.Binds {
			// Of `try: import a as x / except: import b as x`, the first counts.
			if binding := b.bind(f.scopeOf(imported.Node), bind.Local, imported.Node, nil); binding.Import == "" {
				binding.Import, binding.Writes = bind.Path, 1
			}
		}
	}
	var writes, branches []*ast.Node
	for node := range f.Root.Walk() {
		switch node.Kind {
		case ast.Function, ast.Class:
			name := node.Child(ast.AsName)
			if name != nil && node.Child(ast.AsReceiver) == nil && !node.Parent.Is(ast.Map) {
				b.bind(f.scopeOf(node), name.Text(), node, nil).Writes++
			}
		case ast.If:
			if node.Parent.Is(ast.If) && !f.grammar.AssignmentDeclares {
				branches = append(branches, node)
			}
		case ast.Global:
			b.bindGlobals(node)
		case ast.Define, ast.Parameter, ast.Loop, ast.Catch, ast.Switch:
			b.bindTargets(node)
		case ast.Assign:
			if f.grammar.AssignmentDeclares {
				b.bindTargets(node)
			} else if node.Role != ast.AsTarget && !node.Parent.Is(ast.Map, ast.Pair) {
				writes = append(writes, node)
			}
		case ast.Unary:
			operator := node.Operator()
			if operator == "++" || operator == "--" || operator == "&" && f.Language != Rust {
				writes = append(writes, node)
			}
		}
	}
	b.all.binding = b.bindingScopes(branches)
	for _, write := range writes {
		b.countWrite(write)
	}
	return b.all
}

// bindingScopes links each else-if that binds no name to the nearest scope around it that may. They are in order.
func (b binder) bindingScopes(branches []*ast.Node) map[*ast.Node]*ast.Node {
	if len(branches) == 0 {
		return nil
	}
	binds, nearest := map[*ast.Node]bool{}, map[*ast.Node]*ast.Node{}
	for key := range b.all.own {
		binds[key.scope] = true
	}
	for _, branch := range branches {
		if !binds[branch] {
			nearest[branch] = cmp.Or(nearest[branch.Parent], branch.Parent)
		}
	}
	return nearest
}

func (b binder) bind(scope *ast.Node, name string, definition, target *ast.Node) *Binding {
	key := scopedName{scope, name}
	if b.all.own[key] == nil {
		b.all.own[key] = &Binding{Name: name, Scope: scope, Definition: definition, Target: target}
	}
	return b.all.own[key]
}

func (b binder) bindTargets(definition *ast.Node) {
	for target := range definition.All(ast.AsTarget) {
		scope := b.scopeOf(target)
		if definition.Parent.HasModifier("var") && b.Language.Family() == JavaScript {
			scope = definition.Enclosing(ast.Function, ast.Module)
		}
		for variable := range target.Variables() {
			binding := b.bind(scope, variable.Text(), definition, variable)
			if definition.Kind != ast.Define || definition.Child(ast.AsValue) != nil {
				binding.Writes++
			}
			if definition.Kind == ast.Assign && definition.Child(ast.AsOperator) != nil {
				binding.Writes++
			}
		}
	}
}

func (b binder) bindGlobals(statement *ast.Node) {
	scope := b.scopeOf(statement)
	for variable := range statement.All(ast.AsTarget) {
		outer := b.lookup(b.all, scope, variable.Text())
		if outer == nil {
			outer = b.bind(b.Root, variable.Text(), statement, variable)
		}
		b.all.own[scopedName{scope, variable.Text()}] = outer
	}
}

func (b binder) countWrite(write *ast.Node) {
	role := ast.AsTarget
	if write.Kind == ast.Unary {
		role = ast.AsValue
	}
	for target := range write.All(role) {
		for variable := range target.Variables() {
			if binding := b.lookup(b.all, variable, variable.Text()); binding != nil {
				binding.Writes++
			}
		}
	}
}
