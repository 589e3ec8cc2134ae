package data

import (
	"errors"
	"unsafe"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/vetdiff/vetdiff/review/source"
)

// TOML reads TOML. A table's span is its header.
func TOML(file *source.File) (*Node, error) {
	r := tomlReader{tables: map[tableKey]*Node{}}
	r.parser.Reset(file.Text)
	root := r.New(Node{Kind: Map, Span: source.Span{End: len(file.Text)}})
	for table := root; r.parser.NextExpression(); {
		expression := r.parser.Expression()
		if expression.Kind == unstable.KeyValue {
			r.assign(table, expression)
			continue
		}
		parent, name := r.descend(root, expression.Key())
		if table = r.table(parent, name); expression.Kind == unstable.ArrayTable {
			list := table
			table = r.New(Node{Kind: Map, Span: spanOf(name.Raw)})
			list.Kind, list.Children = List, append(list.Children, table)
		}
	}
	if problem, failed := errors.AsType[*unstable.ParserError](r.parser.Error()); failed {
		offset := min(max(cap(file.Text)-cap(problem.Highlight), 0), len(file.Text))
		return nil, ErrorAt(file, offset, "this is not valid TOML")
	}
	if r.tooDeep != nil {
		return nil, tooDeep(file, r.tooDeep.Span.Start)
	}
	return root, r.parser.Error()
}

type tomlReader struct {
	Builder
	parser unstable.Parser
	tables map[tableKey]*Node
	// tooDeep is the table at which a dotted key passed the limit.
	tooDeep *Node
}

type tableKey struct {
	parent *Node
	name   string
}

func spanOf(raw unstable.Range) source.Span {
	return source.Span{Start: int(raw.Offset), End: int(raw.Offset + raw.Length)}
}

// textOf need not copy: the parser hands out either the file's text, which never changes, or a new slice.
func textOf(node *unstable.Node) string {
	return unsafe.String(unsafe.SliceData(node.Data), len(node.Data))
}

// descend follows a dotted key, and returns its last part with the table that it belongs to.
func (r *tomlReader) descend(table *Node, key unstable.Iterator) (*Node, *unstable.Node) {
	for depth := 0; key.Next() && !key.IsLast(); depth++ {
		if depth >= MaxDepth {
			r.tooDeep = table
		} else if table = r.table(table, key.Node()); table.Kind == List {
			table = table.Children[len(table.Children)-1]
		}
	}
	return table, key.Node()
}

func (r *tomlReader) table(parent *Node, name *unstable.Node) *Node {
	key := tableKey{parent, textOf(name)}
	if r.tables[key] == nil {
		r.tables[key] = r.New(Node{Kind: Map, Key: key.name, KeyStart: int(name.Raw.Offset), Span: spanOf(name.Raw)})
		parent.Children = append(parent.Children, r.tables[key])
	}
	return r.tables[key]
}

func (r *tomlReader) assign(table *Node, pair *unstable.Node) {
	table, name := r.descend(table, pair.Key())
	value := r.value(pair.Value(), spanOf(name.Raw))
	value.Key, value.KeyStart = textOf(name), int(name.Raw.Offset)
	table.Children = append(table.Children, value)
}

// value gives a node the span near where the parser records none.
func (r *tomlReader) value(value *unstable.Node, near source.Span) *Node {
	node := r.New(Node{Kind: Scalar, Span: near})
	if value.Raw.Length > 0 {
		node.Span = spanOf(value.Raw)
	}
	switch children := value.Children(); value.Kind {
	case unstable.Array:
		mark := r.Open()
		for children.Next() {
			r.Add(r.value(children.Node(), near))
		}
		node.Kind, node.Children = List, r.Close(mark)
	case unstable.InlineTable:
		node.Kind, node.Children = Map, make([]*Node, 0, 4)
		for children.Next() {
			r.assign(node, children.Node())
		}
	default:
		node.Value = textOf(value)
	}
	if last := len(node.Children) - 1; last >= 0 {
		node.Span.End = max(node.Span.End, node.Children[last].Span.End)
	}
	return node
}
