package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
)

// Hole stands in a Fact's text for each part that is not constant.
const Hole = "\x00"

// Site is a call, an assignment or a parameter that a row's pattern matched. An assigned value is argument 0.
type Site struct {
	Node *ir.Node
	// Statement is the one that holds Node, and Test the innermost condition that it runs under, if any.
	Statement, Test *ir.Node
	Function        *ir.Function
	Parameter       *ir.Parameter
	// Fact tells what is known of the first argument that one of the selectors picks.
	Fact func(selectors string) Fact
}

// Fact is what is known of a value.
type Fact struct {
	Present, Constant, Collection, Input bool
	// Fixed says that all of it comes from the program's own text, or is harmless in a page.
	Fixed bool
	// Text is the constant, or the text with holes. Other constants are spelled "true", "null", "12".
	Text string
	// Name is the value's path.
	Name string
	// Key names its first piece of input, with the members that were taken from it: "@request.cookies.theme".
	Key string
}

// Condition is a question about a site. It asks about resolved names and values, never about source text,
// so that no comment can change its answer. The zero value is no condition.
type Condition struct {
	holds func(*Site) bool
	// words holds groups of trigger words. The condition can hold only in a file that has one of each group.
	words [][]string
	// imports and pieces are what it asks of the file as a whole.
	imports, pieces []string
}

// IsSet reports whether there is a condition.
func (c Condition) IsSet() bool { return c.holds != nil }

// Holds answers the question. It is false if there is none.
func (c Condition) Holds(s *Site) bool { return c.holds != nil && c.holds(s) }

func where(holds func(*Site) bool) Condition { return Condition{holds: holds} }

// spelled says that a condition needs one of some lower-case words in the file.
func (c Condition) spelled(words ...string) Condition {
	c.words = append(slices.Clip(c.words), words)
	return c
}

func always() Condition { return where(func(*Site) bool { return true }) }

// madeOf records that a condition asks what some others do.
func (c Condition) madeOf(others ...Condition) Condition {
	for _, other := range others {
		c.imports, c.pieces = append(c.imports, other.imports...), append(c.pieces, other.pieces...)
	}
	return c
}

func not(c Condition) Condition { return where(func(s *Site) bool { return !c.holds(s) }).madeOf(c) }

func all(conditions ...Condition) Condition {
	joined := where(func(s *Site) bool {
		return !slices.ContainsFunc(conditions, func(c Condition) bool { return !c.holds(s) })
	})
	for _, c := range conditions {
		joined.words = append(joined.words, c.words...)
	}
	return joined.madeOf(conditions...)
}

func either(conditions ...Condition) Condition {
	return where(func(s *Site) bool {
		return slices.ContainsFunc(conditions, func(c Condition) bool { return c.holds(s) })
	}).madeOf(conditions...)
}

func fact(selectors string, holds func(Fact) bool) Condition {
	return where(func(s *Site) bool { return holds(s.Fact(selectors)) })
}

func present(selectors string) Condition {
	return fact(selectors, func(f Fact) bool { return f.Present })
}
func input(selectors string) Condition { return fact(selectors, func(f Fact) bool { return f.Input }) }

func constant(selectors string) Condition {
	return fact(selectors, func(f Fact) bool { return f.Constant })
}

func collection(selectors string) Condition {
	return fact(selectors, func(f Fact) bool { return f.Collection })
}

// is holds if the argument is one of some constants, in any letter case.
func is(selectors string, constants ...string) Condition {
	return fact(selectors, func(f Fact) bool {
		return f.Constant && slices.Contains(constants, strings.ToLower(f.Text))
	})
}

func on(selectors string) Condition  { return is(selectors, "true", "1") }
func off(selectors string) Condition { return is(selectors, "false", "0") }

// has holds if the argument's text or path contains one of some lower-case pieces.
func has(selectors string, pieces ...string) Condition {
	return fact(selectors, func(f Fact) bool { return ContainsAny(strings.ToLower(f.Text+" "+f.Name), pieces...) })
}

// named holds if the argument goes by a path.
func named(selectors, path string) Condition {
	return fact(selectors, func(f Fact) bool { return f.Name == path })
}

// uses holds if the file imports a module whose name contains one of some pieces.
func uses(modules ...string) Condition {
	return Condition{imports: modules, holds: func(s *Site) bool { return s.Function.Module.Uses(modules...) }}
}

// Mentions reports whether a name or a constant in some code contains one of some lower-case pieces.
func Mentions(code *ir.Node, pieces ...string) bool { return ContainsAny(code.Vocabulary(), pieces...) }

// within holds if the site's own expression mentions one of some pieces.
func within(pieces ...string) Condition {
	return where(func(s *Site) bool { return Mentions(s.Node, pieces...) })
}

// inStatement holds if the statement around the site does.
func inStatement(pieces ...string) Condition {
	return where(func(s *Site) bool { return Mentions(s.Statement, pieces...) })
}

// inFunction holds if the function around the site does.
func inFunction(pieces ...string) Condition {
	return where(func(s *Site) bool { return ContainsAny(s.Function.Vocabulary(), pieces...) })
}

// inFile holds if any of the file's code does.
func inFile(pieces ...string) Condition {
	return Condition{pieces: pieces, holds: func(s *Site) bool {
		return slices.ContainsFunc(s.Function.Module.Functions, func(f *ir.Function) bool {
			return ContainsAny(f.Vocabulary(), pieces...)
		})
	}}
}

// ContextDiffers reports whether a condition on a file as a whole may come out differently for two versions of it.
func (t *Table) ContextDiffers(one, other *ir.Module) bool {
	var asked Condition
	for i := range t.All {
		asked = asked.madeOf(t.All[i].When, t.All[i].Doubt)
	}
	if one.Directive != other.Directive ||
		slices.ContainsFunc(asked.imports, func(module string) bool { return one.Uses(module) != other.Uses(module) }) {
		return true
	}
	// Only the lines in which the texts differ can change which pieces the code has.
	a, b := differingLines(one.Source, other.Source)
	return ContainsAny(strings.ToLower(a+b), asked.pieces...)
}

// differingLines returns the lines that each of two texts has more often than the other.
func differingLines(one, other string) (onlyOne, onlyOther string) {
	surplus := map[string]int{}
	for line := range strings.Lines(one) {
		surplus[line]++
	}
	for line := range strings.Lines(other) {
		surplus[line]--
	}
	var more, fewer strings.Builder
	for line, count := range surplus {
		if count > 0 {
			more.WriteString(line)
		} else if count < 0 {
			fewer.WriteString(line)
		}
	}
	return more.String(), fewer.String()
}

func conditional() Condition { return where(func(s *Site) bool { return s.Test != nil }) }

// ContainsAny reports whether a text contains one of some pieces.
func ContainsAny(text string, pieces ...string) bool {
	return slices.ContainsFunc(pieces, func(piece string) bool { return strings.Contains(text, piece) })
}
