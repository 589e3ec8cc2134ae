package grammar

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/review/syntax/internal/bodies"
)

// Bodies says how the bodies of a language's functions are left out of a parse, and parsed later by themselves.
type Bodies struct {
	Find bodies.Finder
	// Empty is the two bytes that stand for a body in the outline.
	Empty string
	// Before and After make a whole file of a body.
	Before, After string
	// Keeps holds the keywords by which a body can add to what its file defines or imports. Such a body stays in.
	// One that ends in "(" counts only where it is called.
	Keeps []string
}

// A short body costs more to parse by itself than with its file. A long one stays in so that its parse has a deadline.
const shortestOmitted, longestOmitted = 64, 128 << 10

// Outline is Repair without the bodies of most functions. The tree's Omitted holds the nodes that stand for them.
func (g *Grammar) Outline(ctx context.Context, text string) (Tree, error) {
	const mostAttempts = 3
	refused := map[int]bool{}
	for attempt := 0; g.Bodies.Find != nil && attempt < mostAttempts; attempt++ {
		guesses := g.Bodies.omissible(text, refused)
		if guesses == nil {
			break
		}
		outline, err := g.parse(ctx, g.Bodies.without(text, guesses), text)
		if err != nil {
			return outline, err
		}
		outline.Omitted = confirmed(outline.Root, guesses)
		if !outline.HasErrors && len(outline.Omitted) == len(guesses) {
			return outline, nil
		} else if len(outline.Omitted) == len(guesses) {
			break // no guess is to blame for the error, so another attempt would end the same
		}
		// The next attempt leaves in the guesses that turned out to be no bodies.
		for _, guess := range guesses {
			refused[guess.Start] = true
		}
		for body := range outline.Omitted {
			delete(refused, body.Start)
		}
	}
	return g.Repair(ctx, text)
}

func (b Bodies) omissible(text string, refused map[int]bool) (spans []ast.Span) {
	for span := range b.Find(text, func(start int) bool { return refused[start] }) {
		body := text[span.Start:span.End]
		isInBody := func(word string) bool { return holdsKeyword(body, word) }
		if len(body) >= shortestOmitted && len(body) <= longestOmitted && !slices.ContainsFunc(b.Keeps, isInBody) {
			spans = append(spans, span)
		}
	}
	return spans
}

// holdsKeyword reports whether some code has a word with no letter after it: "import(", but not "important".
func holdsKeyword(code, word string) bool {
	word, mustBeCalled := strings.CutSuffix(word, "(")
	for {
		_, rest, isFound := strings.Cut(code, word)
		next, _ := utf8.DecodeRuneInString(rest)
		// Type arguments, an optional chain or a comment may come before the bracket.
		after := strings.TrimLeft(rest, " \t\n")
		isCalled := after != "" && strings.Contains("(<?!/", after[:1])
		if !isFound || !unicode.IsLetter(next) && (isCalled || !mustBeCalled) {
			return isFound
		}
		code = rest
	}
}

// without returns a text with Empty in place of each of some bodies.
func (b Bodies) without(text string, omitted []ast.Span) excerpt {
	var kept strings.Builder
	var shifts []shift
	done := 0
	for _, body := range omitted {
		kept.WriteString(text[done:body.Start])
		kept.WriteString(b.Empty)
		done = body.End
		shifts = append(shifts, shift{from: kept.Len(), by: done - kept.Len()})
	}
	kept.WriteString(text[done:])
	return excerpt{kept.String(), shifts}
}

// confirmed returns the bodies of functions whose spans were guessed.
func confirmed(root *ast.Node, guesses []ast.Span) map[*ast.Node]bool {
	found := make(map[*ast.Node]bool, len(guesses))
	for node := range root.Walk() {
		if node.Role != ast.AsBody || !node.Is(ast.Block) || !node.Parent.Is(ast.Function) {
			continue
		}
		at, isGuessed := slices.BinarySearchFunc(guesses, node.Start, func(guess ast.Span, start int) int {
			return cmp.Compare(guess.Start, start)
		})
		// An indented block may end later than its guess. That is harmless if only a comment follows.
		if isGuessed && node.End >= guesses[at].End && !hasCodeFrom(node, guesses[at].End) {
			node.End, node.First, found[node] = guesses[at].End, nil, true
		}
	}
	return found
}

func hasCodeFrom(block *ast.Node, offset int) bool {
	for statement := range block.Children() {
		if statement.Start >= offset {
			return true
		}
	}
	return false
}

// ParseOmitted builds the tree of a body that an outline left out. Its root has the body's function as its parent.
func (g *Grammar) ParseOmitted(ctx context.Context, omitted *ast.Node) (Tree, error) {
	text, before := omitted.Source.Text, g.Bodies.Before
	if strings.HasSuffix(before, "\n") {
		before += text[strings.LastIndexByte(text[:omitted.Start], '\n')+1 : omitted.Start]
	}
	alone := excerpt{before + omitted.Text() + g.Bodies.After, []shift{{by: omitted.Start - len(before)}}}
	tree, err := g.repair(ctx, alone, text)
	if err != nil {
		return tree, err
	}
	// If an error hides the body, or the text holds more than one, all that was parsed stands for it.
	body := tree.Root
	for node := range tree.Root.Walk() {
		if node.Start >= omitted.Start && node.Role == ast.AsBody {
			if node.Start == omitted.Start && node.Next == nil && node.Parent.Next == nil {
				body = node
			}
			break
		}
	}
	body.Kind, body.Role, body.Span, body.Parent = ast.Block, ast.AsBody, omitted.Span, omitted.Parent
	tree.Root = body
	return tree, nil
}
