// Package grammar turns a tree-sitter tree into ast nodes, by a table of rows for each language.
package grammar

import (
	"strings"
	"sync"
	"unsafe"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Grammar is all that is known of one language. A node type with no row becomes ast.Other.
type Grammar struct {
	Language func() unsafe.Pointer
	Rows     func() []Row
	// Modifiers are the keywords that are kept, as ast.AsModifier.
	Modifiers string
	// Punctuation lists the tokens that leave no node, if they are not the usual ones.
	Punctuation string
	// Imports reads an ast.Import node.
	Imports func(*ast.Node) []ast.Imported

	// ImportLines are the beginnings of a top-level import line. Without them, the whole file is its head.
	ImportLines []string
	// HeadLines are the beginnings of other top-level lines that do not end the head.
	HeadLines []string

	// Bodies is unset for a language whose files are always parsed whole.
	Bodies Bodies

	// HasMacros says that even sound code often does not parse, so that a repair is not worth trying.
	HasMacros bool
	// JoinsComments says that the scanner looks past all the "#" lines ahead at each one of them, in quadratic time.
	JoinsComments bool
	// AssignmentDeclares says that assigning makes a variable of the enclosing function.
	AssignmentDeclares bool
	// MembersInScope says that a method sees its class's members without a prefix.
	MembersInScope bool
	// Loaders are the functions that return the module that their argument names.
	Loaders []string

	once  sync.Once
	table *table
}

// Row says what becomes of some node types.
//
// Its roles are "selector:role" pairs, of which the first that fits a child counts. A selector
// is a field name, a <node_type>, a 'token', a position among the named children, or * for any
// named child. Beside ast's roles there are "keyword", a key that is no variable, and "drop".
type Row struct {
	types, roles string
	kind         ast.Kind
	shape        shape
	fixes        []func(*ast.Node)
}

type shape uint8

const (
	whole shape = iota
	leaf
	spliced
	dropped
)

// Node gives node types a kind and their children roles. The fixes then reshape the finished node.
func Node(kind ast.Kind, types, roles string, fixes ...func(*ast.Node)) Row {
	return Row{types: types, roles: roles, kind: kind, fixes: fixes}
}

// Leaf gives node types a kind and no children.
func Leaf(kind ast.Kind, types string) Row { return Row{types: types, kind: kind, shape: leaf} }

// Splice replaces nodes by their children. A child with no role of its own takes the node's.
func Splice(types, roles string) Row { return Row{types: types, roles: roles, shape: spliced} }

// Drop removes nodes with all that they hold.
func Drop(types string) Row { return Row{types: types, shape: dropped} }

// BindLast binds an alias, or else the path's last name, to a path.
func BindLast(alias, path string) ast.Bind {
	path = ast.Dotted(path)
	if alias == "" {
		alias = path[strings.LastIndexByte(path, '.')+1:]
	}
	return ast.Bind{Local: alias, Path: path}
}
