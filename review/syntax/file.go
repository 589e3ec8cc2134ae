package syntax

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// MaxSize is the most bytes that are parsed. A tree takes up to 150 times the size of its text.
const MaxSize = 8 << 20

// File is the model of one source text. It is safe for concurrent use.
type File struct {
	Language Language
	Root     *ast.Node
	// Comments are in order of position. They are not in the tree.
	Comments []*ast.Node
	// HasErrors says that some of the text did not parse. The rest is in the tree all the same.
	HasErrors bool

	grammar   *grammar.Grammar
	omitted   map[*ast.Node]bool
	imports   func() []ast.Imported
	wildcards func() []string
	scopes    func() scopes
	calls     func() map[string][]*ast.Node
	mentions  sync.Map
	children  sync.Map
}

// Parse builds the model of a text. It fails if the context ends, or if the text is too large
// or too deeply nested, but never for a syntax error.
func Parse(ctx context.Context, language Language, text []byte) (*File, error) {
	return parse(ctx, language, text, (*grammar.Grammar).Repair)
}

// TryParse is Parse for a caller that has no use for a text with errors. It spends nothing on repairing one.
func TryParse(ctx context.Context, language Language, text []byte) (*File, error) {
	return parse(ctx, language, text, (*grammar.Grammar).Parse)
}

type treeBuilder func(*grammar.Grammar, context.Context, string) (grammar.Tree, error)

func parse(ctx context.Context, language Language, text []byte, build treeBuilder) (*File, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("the file is larger than the %d MB that can be parsed", MaxSize>>20)
	}
	inner, rules := language.extract(text)
	if inner != nil {
		text = inner.Text
	}
	if rules == nil {
		return nil, fmt.Errorf("no parser for the language %q", language)
	}
	tree, err := build(rules, ctx, string(text))
	if err != nil {
		return nil, err
	}
	if inner != nil {
		inner.Relocate(tree.Root, tree.Comments)
	}
	// To the rules of its family, a notebook's code is plain Python, and a template's plain PHP or Ruby.
	if language.IsDocument() {
		language = language.Family()
	}
	return newFile(language, rules, tree), nil
}

func newFile(language Language, rules *grammar.Grammar, tree grammar.Tree) *File {
	f := &File{
		Language: language, Root: tree.Root, Comments: tree.Comments, HasErrors: tree.HasErrors,
		grammar: rules, omitted: tree.Omitted,
	}
	f.imports, f.wildcards = sync.OnceValue(f.readImports), sync.OnceValue(f.readWildcards)
	f.scopes, f.calls = sync.OnceValue(f.bindNames), sync.OnceValue(f.indexCalls)
	return f
}

// Mentions reports whether the text holds one of some words, which spaces part. It searches once for each list.
func (f *File) Mentions(words string) bool {
	found, known := f.mentions.Load(words)
	if !known {
		isInText := func(word string) bool { return strings.Contains(f.Root.Text(), word) }
		found = slices.ContainsFunc(strings.Fields(words), isInText)
		f.mentions.Store(words, found)
	}
	return found.(bool)
}

// Calls lists the calls whose callee ends in a name.
func (f *File) Calls(name string) []*ast.Node { return f.calls()[name] }

func (f *File) indexCalls() map[string][]*ast.Node {
	byName := map[string][]*ast.Node{}
	for call := range f.All(ast.Call) {
		byName[call.Name()] = append(byName[call.Name()], call)
	}
	return byName
}

// All yields the nodes of some kinds, parents first.
func (f *File) All(kinds ...ast.Kind) iter.Seq[*ast.Node] {
	return func(yield func(*ast.Node) bool) {
		for node := range f.Root.Walk() {
			if node.Is(kinds...) && !yield(node) {
				return
			}
		}
	}
}

// Imports lists the import statements at any depth, in order.
func (f *File) Imports() []ast.Imported { return f.imports() }

func (f *File) readImports() (imports []ast.Imported) {
	for statement := range f.All(ast.Import) {
		imports = append(imports, f.grammar.Imports(statement)...)
	}
	return imports
}

// ImportsOf returns what one ast.Import node imports.
func (f *File) ImportsOf(statement *ast.Node) []ast.Imported {
	all := f.Imports()
	first, _ := slices.BinarySearchFunc(all, statement.Start, func(i ast.Imported, start int) int {
		return i.Node.Start - start
	})
	last := first
	for last < len(all) && all[last].Node == statement {
		last++
	}
	return all[first:last]
}

// Wildcards lists the modules all of whose members are in scope.
func (f *File) Wildcards() []string { return f.wildcards() }

func (f *File) readWildcards() (modules []string) {
	for _, imported := range f.Imports() {
		if imported.Wildcard && !imported.Reexport {
			modules = append(modules, imported.Module)
		}
	}
	return modules
}

// NodeAt returns the innermost node that holds an offset.
func (f *File) NodeAt(offset int) *ast.Node {
	node := f.Root
	for child := f.childAt(node, offset); child != nil; child = f.childAt(node, offset) {
		node = child
	}
	return node
}

// childAt returns the first child that holds an offset, or nil. It indexes the children of a node that has many.
func (f *File) childAt(parent *ast.Node, offset int) *ast.Node {
	const fewestIndexed = 64
	child := parent.First
	for seen := 0; child != nil && seen < fewestIndexed; child, seen = child.Next, seen+1 {
		if child.Start <= offset && offset < child.End {
			return child
		}
	}
	if child == nil {
		return nil
	}
	indexed, isKnown := f.children.Load(parent)
	if !isKnown {
		byStart := func(a, b *ast.Node) int { return a.Start - b.Start }
		indexed, _ = f.children.LoadOrStore(parent, slices.SortedStableFunc(parent.Children(), byStart))
	}
	inOrder := indexed.([]*ast.Node)
	after := sort.Search(len(inOrder), func(i int) bool { return inOrder[i].Start > offset })
	if after == 0 || offset >= inOrder[after-1].End {
		return nil
	}
	return inOrder[after-1]
}

// SymbolAt names the classes and functions around an offset, as in "Cart.total". At the top level it is empty.
func (f *File) SymbolAt(offset int) string {
	var names []string
	for node := f.NodeAt(offset); node != nil; node = node.Parent {
		if !node.Is(ast.Function, ast.Class) {
			continue
		}
		for _, name := range []string{node.Name(), TypeName(node.Child(ast.AsReceiver).Child(ast.AsType)).Name()} {
			if name != "" {
				names = append(names, name)
			}
		}
	}
	slices.Reverse(names)
	return strings.Join(names, ".")
}

// TypeName returns the name in a type, without pointers, brackets and type arguments, or nil.
func TypeName(written *ast.Node) *ast.Node {
	for node := range written.Walk() {
		if node.Is(ast.Identifier, ast.Member) {
			return node
		}
	}
	return nil
}
