// Package convention knows how each language's sorters order imports, and which of them a project uses.
package convention

import (
	"cmp"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// Import is one import statement.
type Import = ast.Imported

// Scope is how far a sorter moves an import.
type Scope uint8

// The scopes. Other code ends each of them.
const (
	// Run ends at a blank line or a comment line.
	Run Scope = iota
	// Paragraph ends at a blank line.
	Paragraph
	// Block ends at neither.
	Block
)

// Convention is one order.
type Convention struct {
	Name string
	// Group, if set, ranks imports before Compare does.
	Group func(*Import) int
	// Compare returns 0 if either may come first.
	Compare func(a, b *Import) int
	// Unsure marks an import whose group depends on what the tree does not show. It is never out of place.
	Unsure func(*Import) bool
	// Names, if set, orders the members of one statement.
	Names func(a, b ast.ImportedName) int
	// Gap, if set, is the number of blank lines that a fix puts between neighbours. Otherwise gaps stay where they are.
	Gap func(a, b *Import) int
	// NeedsGap makes neighbours without their Gap an issue.
	NeedsGap bool
}

// Order compares by group, and then within it.
func (c *Convention) Order(a, b *Import) int {
	if c.Group != nil {
		if byGroup := cmp.Compare(c.Group(a), c.Group(b)); byGroup != 0 {
			return byGroup
		}
	}
	return c.Compare(a, b)
}

// spaced puts a blank line between groups.
func (c Convention) spaced() Convention {
	c.Gap = func(a, b *Import) int { return rank(c.Group(a) != c.Group(b)) }
	return c
}

// Policy is what holds for one file. With no conventions, any order is right.
type Policy struct {
	// Conventions are all accepted.
	Conventions []Convention
	// Source is the file that sets the first convention, which fixes then follow. It is empty for a guess.
	Source string
	// Unenforced says that Source describes an order, but does not switch on the check for it.
	Unenforced bool
	Scope      Scope
	// Nested says that imports inside functions and modules are sorted too.
	Nested bool
	// Apart, if set, marks neighbours that are judged separately.
	Apart func(a, b *Import) bool
	// Pinned, if set, marks an import that nothing may cross. It gets the statement's lines with their comments.
	Pinned func(statement *Import, lines string) bool
}

func guess(conventions ...Convention) Policy { return Policy{Conventions: conventions} }

// following is the policy of a project whose sorter rebuilds whole blocks.
func following(source string, conventions ...Convention) Policy {
	return Policy{Conventions: conventions, Source: source, Scope: Block, Nested: true}
}
