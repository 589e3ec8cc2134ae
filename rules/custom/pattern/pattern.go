// Package pattern matches code patterns, written as Semgrep writes them, on the syntax model.
package pattern

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
)

// MaxLength is the size of the longest pattern.
const MaxLength = 10_000

// ErrOnlyEllipses refuses a pattern, in any language, that asks for nothing.
var ErrOnlyEllipses = errors.New(`a pattern of nothing but "..." matches everywhere`)

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	// Words are names that a file must contain for the pattern to match in it.
	Words   []string
	Options Options
	// roots holds one expression or statement, or several statements in a row.
	roots []*part
}

// Options change how a pattern matches. Set them before it is used.
type Options struct {
	// Symbolic lets a variable that is assigned once stand for its expression.
	Symbolic bool
	// NoConstants keeps a variable from standing for its constant value.
	NoConstants bool
}

// part is a node of a pattern.
type part struct {
	*ast.Node
	form form
	// name is that of a metavariable, with its "$", and written the type that it must have.
	name, written string
	regex         *regexp.Regexp
	// byRole holds the children.
	byRole *partsByRole
	// dotted holds the names of a chain such as a.b.$C, and imports what an import statement asks for.
	dotted  []*part
	imports []ast.Imported
}

type partsByRole [ast.RoleCount][]*part

// noChildren is shared by all leaves, which keeps compiling cheap enough for a hook.
var noChildren partsByRole

type form uint8

const (
	literal      form = iota
	anything          // ... or $...X
	metavariable      // $X
	within            // <... x ...>
	anyRegex          // /.../ or /$X/
	anyString         // "...", "$X" or "=~/regex/"
)

// frame completes a pattern that is not a statement by itself.
type frame struct {
	before, after string
	// pick finds the pattern's own nodes in the frame. Without it they are the statements.
	pick func(first *ast.Node) []*ast.Node
}

func decorators(first *ast.Node) []*ast.Node { return slices.Collect(first.All(ast.AsDecorator)) }

// picking returns a pick that finds the first node of a kind, and takes its children in a role.
func picking(kind ast.Kind, role ast.Role) func(*ast.Node) []*ast.Node {
	return func(first *ast.Node) []*ast.Node {
		for node := range first.Walk() {
			if node.Is(kind) {
				return slices.Collect(node.All(role))
			}
		}
		return nil
	}
}

func frames(family syntax.Language) []frame {
	entries, members := picking(ast.Map, ast.AsElement), picking(ast.Block, ast.NoRole)
	argument := frame{"f(", ");", picking(ast.Call, ast.AsArgument)}
	switch family {
	case syntax.Python:
		return []frame{{}, {after: " " + dots}, {after: ": " + dots}, {"", "\ndef f(): pass", decorators}, argument}
	case syntax.Ruby:
		return []frame{{}, {"x = {", "}", entries}, argument}
	}
	return []frame{
		{}, {after: ";"}, {after: " { int " + dots + "; }"}, {after: " { " + dots + " }"},
		{"", " class C {}", decorators},
		argument, {"class C { ", " }", members},
	}
}

// Compile parses a pattern in a language.
func Compile(ctx context.Context, language syntax.Language, text string) (*Pattern, error) {
	if len(text) > MaxLength {
		return nil, fmt.Errorf("the pattern is longer than the limit of %d bytes", MaxLength)
	}
	// One rule often serves JavaScript and TypeScript, so its patterns may be written in either.
	dialects := []syntax.Language{language}
	if language.Family() == syntax.JavaScript {
		dialects = append(dialects, syntax.TypeScript, syntax.TSX)
	}
	for _, dialect := range slices.Compact(dialects) {
		for _, other := range []bool{false, true} {
			if p, err := compileAs(ctx, dialect, text, other); p != nil || err != nil {
				return p, err
			}
		}
	}
	return nil, fmt.Errorf("the pattern is not %s that can be parsed", language)
}

// compileAs tries one spelling of a pattern in each frame. It returns nothing if none parses.
func compileAs(ctx context.Context, language syntax.Language, text string, other bool) (*Pattern, error) {
	family := language.Family()
	s := speller{family: family, other: other}
	spelled, opening := strings.TrimSpace(s.spell(text)), ""
	if family == syntax.PHP {
		opening = "<?php "
	}
	for _, around := range frames(family) {
		code, err := syntax.TryParse(ctx, language, []byte(opening+around.before+spelled+around.after+"\n"))
		if err != nil {
			return nil, err
		}
		if code.HasErrors || code.Root.First == nil {
			continue
		}
		roots := statementsOf(code.Root)
		if around.pick != nil {
			if roots = around.pick(code.Root.First); len(roots) != 1 {
				continue
			}
		}
		switch isOne := len(roots) == 1; {
		case isOne && family == syntax.JavaScript && roots[0].Kind == ast.Block:
			// A JavaScript pattern in braces is an object, though it parses as a block.
			return Compile(ctx, language, "("+strings.TrimSpace(text)+")")
		case isOne && (family == syntax.JavaScript || family == syntax.Go) && roots[0].Type() == "labeled_statement":
			// And one that starts with a key is an entry of an object, not a label.
			return compileEntry(ctx, language, text)
		case isOne && family == syntax.Ruby && roots[0].Is(ast.Call) && roots[0].First.Span == roots[0].Span:
			// A name alone is taken for a call, but stands for variables too.
			roots[0] = roots[0].First
		}
		return (&compiler{code: code, types: s.types}).pattern(roots)
	}
	return nil, nil
}

// compileEntry compiles `key: value` within a literal, and keeps only the entry.
func compileEntry(ctx context.Context, language syntax.Language, text string) (*Pattern, error) {
	opening := "({"
	if language == syntax.Go {
		opening = "($TYPE{"
	}
	literal, err := Compile(ctx, language, opening+strings.TrimSpace(text)+"})")
	if err == nil && literal.roots[0].only(ast.AsElement) != nil {
		literal.roots[0] = literal.roots[0].only(ast.AsElement)
	}
	return literal, err
}

type compiler struct {
	code  *syntax.File
	types []string
	words []string
	err   error
}

func (c *compiler) pattern(roots []*ast.Node) (*Pattern, error) {
	p := &Pattern{}
	for _, root := range roots {
		p.roots = append(p.roots, c.part(root))
	}
	if first := p.roots[0]; len(p.roots) == 1 && first.Kind == ast.Statement && first.form == literal &&
		len(first.byRole[ast.AsValue]) == 1 {
		p.roots[0] = first.byRole[ast.AsValue][0]
	}
	if !slices.ContainsFunc(p.roots, func(root *part) bool { return root.form != anything }) {
		c.err = ErrOnlyEllipses
	}
	slices.Sort(c.words)
	p.Words = slices.Compact(c.words)
	return p, c.err
}

func (c *compiler) part(node *ast.Node) *part {
	p := &part{Node: node, byRole: &noChildren}
	if c.special(p) {
		return p
	}
	if node.First != nil {
		p.byRole = new(partsByRole)
	}
	for child := range node.Children() {
		role := roleOf(child)
		p.byRole[role] = append(p.byRole[role], c.part(child))
	}
	switch node.Kind {
	case ast.Identifier, ast.Word:
		if strings.Contains(node.Text(), variableMark) || strings.Contains(node.Text(), dots) {
			if !node.Parent.Is(ast.Import) && node.Parent.Type() != "aliased_import" {
				c.err = fmt.Errorf("a metavariable cannot be part of the name %q",
					strings.ReplaceAll(node.Text(), variableMark, "$"))
			}
		} else {
			c.words = append(c.words, strings.FieldsFunc(node.Text(),
				func(r rune) bool { return r < 128 && !isWordByte(byte(r)) })...)
		}
		p.dotted = []*part{p}
	case ast.Member:
		if object, name := p.only(ast.AsObject), p.only(ast.AsName); object != nil && name != nil &&
			object.dotted != nil {
			p.dotted = append(slices.Clone(object.dotted), name)
		}
	case ast.Call:
		if node.Name() == deep && len(p.byRole[ast.AsArgument]) == 1 {
			p.form = within
			c.words = slices.DeleteFunc(c.words, func(word string) bool { return word == deep })
		}
	case ast.Import:
		p.imports = c.code.ImportsOf(node)
	}
	return p
}

// roleOf treats a Go method's receiver as its first parameter.
func roleOf(node *ast.Node) ast.Role {
	if node.Role == ast.AsReceiver {
		return ast.AsParameter
	}
	return node.Role
}

func (p *part) only(role ast.Role) *part {
	if len(p.byRole[role]) != 1 {
		return nil
	}
	return p.byRole[role][0]
}

// special recognises the spellings of ellipses, metavariables and string patterns.
func (c *compiler) special(p *part) bool {
	// In a string that can interpolate, dots stand for any of its parts.
	if p.Is(ast.Text) && strings.TrimSpace(p.Text()) == "..." {
		p.form = anything
		return true
	}
	if name := strings.TrimSpace(p.Text()); p.Is(ast.Text) && IsMetavariable(name) {
		p.form, p.name = metavariable, name
		return true
	}
	if c.code.Language == syntax.PHP {
		// The grammar takes a metavariable in a string for one of PHP's variables.
		name := strings.Trim(p.Text(), `"`)
		if isName := IsMetavariable(name); isName && p.Is(ast.String) {
			return c.stringPattern(p, name)
		} else if isName && p.Parent.Is(ast.String) {
			p.form, p.name = metavariable, name
			return true
		}
	}
	if inner := strings.Trim(p.Text(), "/"); p.Is(ast.Regex) && inner == dots {
		p.form = anyRegex
		return true
	} else if name, found := strings.CutPrefix(inner, variableMark); found && p.Is(ast.Regex) {
		p.form, p.name = anyRegex, "$"+name
		return true
	}
	if p.Type() == "concatenated_string" && strings.Contains(p.Text(), "...") {
		c.err = errors.New(`strings side by side cannot hold "..."`)
	}
	if text, constant := p.StringValue(); constant && p.Kind == ast.String && (text != "..." || !interpolates(p.Node)) {
		return c.stringPattern(p, text)
	}
	text := strings.TrimPrefix(strings.TrimPrefix(strings.TrimRight(p.Text(), "; \n"), "int "), "$")
	for _, separator := range []string{": ", "="} {
		first, second, isPair := strings.Cut(strings.TrimPrefix(text, "const "), separator)
		if isPair && first == second && !strings.HasPrefix(first, variableMark) {
			text = first
		}
	}
	if c.code.Language == syntax.Ruby && strings.Index(text, variableMark) == 1 && !p.Is(ast.Unary, ast.Spread) {
		text = strings.TrimLeft(text, ":"+capital)
	}
	if p.Is(ast.Block) || strings.ContainsFunc(text, func(r rune) bool { return r > 127 || !isWordByte(byte(r)) }) {
		return false
	}
	switch {
	case text == dots:
		p.form = anything
	case strings.HasPrefix(text, sequenceMark):
		p.form, p.name = anything, "$..."+text[len(sequenceMark):]
	case strings.HasPrefix(p.Text(), "int "), p.Is(ast.Parameter, ast.Define) && p.Child(ast.AsTarget) != nil:
	case strings.HasPrefix(text, variableMark):
		p.form, p.name = metavariable, "$"+text[len(variableMark):]
	case strings.HasPrefix(text, typedMark):
		number, name, _ := strings.Cut(text[len(typedMark):], "_")
		if index, err := strconv.Atoi(number); err == nil && index < len(c.types) {
			p.form, p.name, p.written = metavariable, "$"+name, c.types[index]
		}
	}
	return p.form != literal
}

func interpolates(literal *ast.Node) bool {
	return literal.Type() == "template_string" || literal.Parent.Child(ast.AsCallee).Text() == "`" ||
		strings.HasPrefix(literal.Text(), `f"`) || strings.HasPrefix(literal.Text(), "f'")
}

func (c *compiler) stringPattern(p *part, text string) bool {
	switch {
	case text == "...":
	case IsMetavariable(text), strings.HasPrefix(text, "$...") && NameLength(text[4:]) > 0:
		p.name = text
	case strings.HasPrefix(text, "=~/") && strings.LastIndexByte(text, '/') > 2:
		end := strings.LastIndexByte(text, '/')
		expression := text[3:end]
		if flags := text[end+1:]; flags != "" {
			expression = "(?" + flags + ")" + expression
		}
		var err error
		if p.regex, err = regexp.Compile(expression); err != nil {
			c.err = err
		}
	default:
		return false
	}
	p.form = anyString
	return true
}
