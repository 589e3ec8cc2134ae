package data

// Builder allocates nodes by the batch, which matters for a lockfile's tens of thousands. The zero value is ready.
type Builder struct {
	nodes    []Node
	children []*Node
	// pending holds the children of all the containers that are being read.
	pending []*Node
}

const largestBatch = 512

// New returns a copy of the node.
func (b *Builder) New(node Node) *Node {
	if len(b.nodes) == cap(b.nodes) {
		b.nodes = make([]Node, 0, min(2*cap(b.nodes)+16, largestBatch))
	}
	b.nodes = append(b.nodes, node)
	return &b.nodes[len(b.nodes)-1]
}

// Open starts a container, and returns the mark that Close needs.
func (b *Builder) Open() (mark int) { return len(b.pending) }

// Add puts a child into the container that was opened last.
func (b *Builder) Add(child *Node) { b.pending = append(b.pending, child) }

// Close returns the children that were added since the mark.
func (b *Builder) Close(mark int) []*Node {
	added := b.pending[mark:]
	if len(added) > cap(b.children)-len(b.children) {
		b.children = make([]*Node, 0, max(len(added), min(2*cap(b.children)+16, largestBatch)))
	}
	start := len(b.children)
	b.children, b.pending = append(b.children, added...), b.pending[:mark]
	return b.children[start:len(b.children):len(b.children)]
}
