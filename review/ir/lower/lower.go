// Package lower turns a syntax tree into the intermediate form of package ir.
//
// Most of the work is the same for all languages, because the tree is already neutral. What is left is a dialect:
// a few settings, and a function for the constructs that only that language has. Each has a file of its own.
package lower

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// dialect is what sets one family of languages apart.
type dialect struct {
	// self and super are the names of a method's object, and constructor the name of the method that makes it.
	self, super []string
	constructor string
	// invoked is the name of the method that runs when an instance is called.
	invoked string
	// implicitSelf says that a method sees its class's members without a prefix.
	implicitSelf bool
	// lastValue says that a function returns the value of its last statement.
	lastValue bool
	// importsMembers says that an import names a module and, apart from it, the members that it takes.
	importsMembers bool
	// promotes says that a parameter of a constructor is a field too if it has a modifier.
	promotes bool
	// operators gives the meaning of those that differ from C's.
	operators map[string]string
	// renamed gives the present path of a standard module that is imported under an old one.
	renamed *strings.Replacer

	// special lowers the language's own constructs. It returns nil for all others.
	special func(*builder, *ast.Node) *ir.Node
	// byReference tells the parameters through which a function can assign to its caller's variable.
	byReference func(parameter *ast.Node) bool
	// signature completes a function once its parameters are known, and before its body is lowered.
	signature func(*builder, *ir.Function, *ast.Node)
	// member reads a member of a class that is neither a method nor a plain field. It reports whether it did.
	member func(*builder, *ir.Class, *ast.Node) bool
	// finish runs when the whole file is lowered.
	finish func(*file)
}

func dialectOf(language syntax.Language) *dialect {
	switch language.Family() {
	case syntax.Python:
		return python()
	case syntax.JavaScript:
		return javascript()
	case syntax.Go:
		return golang()
	case syntax.Java:
		return java()
	case syntax.Kotlin:
		return kotlin()
	case syntax.CSharp:
		return csharp()
	case syntax.PHP:
		return php()
	case syntax.Ruby:
		return ruby()
	case syntax.Rust:
		return rust()
	case syntax.Shell:
		return shell()
	}
	return &dialect{self: []string{"this"}, implicitSelf: true}
}

// file is the state of lowering one syntax tree.
type file struct {
	*dialect
	module *ir.Module
	code   *syntax.File
	// blockScoped holds the variables that belong to a block. The others are known by their names.
	blockScoped map[*syntax.Binding]*ir.Variable
	// builders holds those of the functions that are being lowered, by their nodes.
	builders map[*ast.Node]*builder
	// outcomes holds what the promises that are being lowered come to, by the parameter that settles each.
	outcomes map[*ast.Node]*ir.Variable
	nodes    []ir.Node

	ctx context.Context
	// later is held while a body is lowered after the rest of its file.
	later sync.Mutex
}

// File lowers a source file. It fails if the file cannot be parsed.
// The bodies that its outline leaves out are parsed and lowered when they are first asked for.
func File(ctx context.Context, text *source.File) (*ir.Module, error) {
	code, err := text.Outline(ctx)
	if err != nil {
		return nil, err
	}
	// A body may be asked for by later work, whose deadline is its own.
	return newFile(context.WithoutCancel(ctx), newModule(text, code), code).lower(), nil
}

func newModule(text *source.File, code *syntax.File) *ir.Module {
	return &ir.Module{
		Path: text.Path, Source: text.String(), Language: code.Language.Family(), Wildcards: code.Wildcards(),
		Names: map[string]*ir.Variable{}, Exports: map[string]*ir.Variable{},
	}
}

func newFile(ctx context.Context, module *ir.Module, code *syntax.File) *file {
	return &file{
		dialect: dialectOf(module.Language), module: module, code: code, ctx: ctx,
		blockScoped: map[*syntax.Binding]*ir.Variable{}, builders: map[*ast.Node]*builder{},
		outcomes: map[*ast.Node]*ir.Variable{},
	}
}

func (f *file) lower() *ir.Module {
	m, root := f.module, f.code.Root
	m.Wildcards, m.ImplicitSelf = slices.Clone(m.Wildcards), f.implicitSelf
	m.Main = &ir.Function{Module: m, Span: source.Span{End: len(m.Source)}}
	m.Functions = []*ir.Function{m.Main}
	main := &builder{file: f, function: m.Main, named: m.Names, isInWrapper: true}
	f.builders[root] = main
	m.Directive, _ = root.First.Child(ast.AsValue).StringValue()
	main.finishCode(main.sequence(root))
	if f.finish != nil {
		f.finish(f)
	}
	// The module is shared from now on, so a body that is lowered later must not add to its names.
	main.named = maps.Clone(m.Names)
	return m
}

func (f *file) spanOf(at *ast.Node) source.Span {
	if at == nil {
		return source.Span{}
	}
	return source.Span{Start: at.Start, End: at.End}
}

// node makes a node at the place of a piece of syntax. Nodes are allocated in batches, which halves the cost.
func (f *file) node(op ir.Op, at *ast.Node, operands ...*ir.Node) *ir.Node {
	const batch = 32
	if len(f.nodes) == cap(f.nodes) {
		f.nodes = make([]ir.Node, 0, batch)
	}
	f.nodes = append(f.nodes, ir.Node{Op: op, Span: f.spanOf(at), Operands: operands})
	return &f.nodes[len(f.nodes)-1]
}

// labelled makes a node that has a text.
func (f *file) labelled(op ir.Op, at *ast.Node, text string, operands ...*ir.Node) *ir.Node {
	made := f.node(op, at, operands...)
	made.Text = text
	return made
}

func (f *file) text(at *ast.Node, text string) *ir.Node { return f.labelled(ir.Text, at, text) }

func (f *file) pair(at *ast.Node, key string, value *ir.Node) *ir.Node {
	return f.node(ir.Pair, at, f.text(at, key), value)
}

// nothing stands for a statement that does nothing.
func (f *file) nothing(at *ast.Node) *ir.Node { return f.node(ir.Sequence, at) }

// parts returns a node's children without its keywords and punctuation.
func parts(node *ast.Node) (children []*ast.Node) {
	for child := range node.Children() {
		if child.Kind != ast.Token {
			children = append(children, child)
		}
	}
	return children
}

// part returns one of parts, or nil. A negative position counts from the end.
func part(node *ast.Node, position int) *ast.Node {
	all := parts(node)
	if position < 0 {
		position += len(all)
	}
	if position < 0 || position >= len(all) {
		return nil
	}
	return all[position]
}
