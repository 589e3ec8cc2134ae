package grammar

import (
	"context"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/treesitter"
)

// Tree is a parsed text.
type Tree struct {
	Root      *ast.Node
	Comments  []*ast.Node
	HasErrors bool
	// Omitted holds the empty blocks that stand for the bodies which an outline leaves out.
	Omitted map[*ast.Node]bool
}

// parse builds the tree of an excerpt. Its nodes have their places in the source, and show that text.
func (g *Grammar) parse(ctx context.Context, parsed excerpt, source string) (Tree, error) {
	t, text := g.compiled(), parsed.text
	b := builder{table: t, parsed: parsed, source: &ast.Source{Text: source, Types: t.types}}
	if g.JoinsComments {
		text = joinComments(text)
	}
	err := treesitter.Parse(ctx, g.Language(), t.actions, text, func(flat []treesitter.Node, hasErrors bool) {
		b.flat, b.nodes, b.HasErrors = flat, make([]ast.Node, 0, len(flat)), hasErrors
		b.Root = b.build(0, ast.NoRole)
		b.Root.Kind, b.Root.Span = ast.Module, ast.Span{End: len(source)}
	})
	if g.JoinsComments {
		b.Comments = partComments(b.Comments)
	}
	return b.Tree, err
}

type builder struct {
	Tree
	table  *table
	parsed excerpt
	source *ast.Source
	flat   []treesitter.Node
	nodes  []ast.Node
}

func (b *builder) entry(index uint32) *entry {
	return &b.table.entries[min(int(b.flat[index].Symbol), len(b.table.entries)-1)]
}

func (b *builder) build(index uint32, role ast.Role) *ast.Node {
	flat, row := b.flat[index], b.entry(index)
	kind := row.kind
	switch {
	case kind == ast.Identifier && (role == ast.AsName || role == asKeyword):
		kind = ast.Word
	case kind == ast.Token && role == ast.AsCallee:
		kind = ast.Identifier
	}
	if role == asKeyword {
		role = ast.AsKey
	}
	b.nodes = b.nodes[:len(b.nodes)+1]
	node := &b.nodes[len(b.nodes)-1]
	node.Kind, node.Role, node.Symbol, node.Source = kind, role, flat.Symbol, b.source
	node.Span = ast.Span{Start: int(flat.Start), End: int(flat.End)}
	if length := len(b.source.Text); b.parsed.shifts != nil {
		node.Start, node.End = b.parsed.place(node.Start, length), b.parsed.place(node.End, length)
	}
	b.addChildren(node, &node.First, index, ast.NoRole)
	for _, fix := range row.fixes {
		fix(node)
	}
	if kind == ast.Function {
		wrapParameters(node)
	}
	return node
}

// addChildren builds the children of a flat node into parent. It links the first at tail and returns the next tail.
func (b *builder) addChildren(parent *ast.Node, tail **ast.Node, index uint32, inherited ast.Role) **ast.Node {
	row, position := b.entry(index), 0
	keepsTokens := row.shape == whole && (row.kind == ast.Other || row.kind == ast.Error || row.kind == ast.Import)
	for at := index + 1; at < b.flat[index].After; at = b.flat[at].After {
		child := b.entry(at)
		if child.kind == ast.Comment {
			b.Comments = append(b.Comments, b.build(at, ast.NoRole))
			continue
		}
		if child.named && child.kind != ast.Error {
			position++
		}
		role := row.roleOf(child, b.flat[at].Field, position, inherited)
		switch {
		case role == asDropped, role == ast.NoRole && !child.named && !keepsTokens:
		case child.shape == spliced:
			tail = b.addChildren(parent, tail, at, role)
		default:
			node := b.build(at, role)
			node.Parent, *tail = parent, node
			tail = &node.Next
		}
	}
	return tail
}

func (e *entry) roleOf(child *entry, field uint16, position int, inherited ast.Role) ast.Role {
	if child.kind == ast.Error {
		return ast.NoRole
	}
	for _, s := range e.selectors {
		if s.fits(child, field, position) {
			return s.role
		}
	}
	switch {
	case child.modifier:
		return ast.AsModifier
	case child.kind == ast.Decorator:
		return ast.AsDecorator
	case child.named:
		return inherited
	}
	return ast.NoRole
}
