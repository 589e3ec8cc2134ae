package debugcode

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// style is what a print looks like, in rising order of evidence that it is a leftover.
type style uint8

const (
	// sentence is worded for a reader: "Saved 3 parcels."
	sentence style = iota
	// terse is a few words with no capital or full stop: "removing", "got %d".
	terse
	// bareValues has no words at all: print(cart, total).
	bareValues
	// inspection shows a variable under its own name, or in the language's notation: f"{cart=}", "%#v".
	inspection
	// scratch is marked as people mark only what they mean to delete: "HERE", ">>>>", print(1).
	scratch
)

// printed is what a print's arguments come to.
type printed struct {
	// text joins the literals, with a gap for each value.
	text   string
	values []*ast.Node
}

const (
	gap = "\x00"
	// longMessage stands for a Ruby heredoc, whose text is not among the call's arguments.
	longMessage = "Some lines for a reader."
)

func readPrint(call *ast.Node) (p printed) {
	for argument := range call.All(ast.AsArgument) {
		if !argument.Is(ast.Pair) {
			p.add(argument)
		}
	}
	return p
}

func (p *printed) add(node *ast.Node) {
	characters, isLiteral := node.StringValue()
	switch left, right := node.Child(ast.AsLeft), node.Child(ast.AsRight); {
	case isLiteral:
		p.text += characters
	case node.Is(ast.String), node.Is(ast.List) && node.Parent.Operator() == "%":
		for part := range node.Children() {
			p.add(part)
		}
	case node.Is(ast.Binary) && node.Operator() == "*" && left.Is(ast.String):
		characters, _ = left.StringValue()
		p.text += strings.Repeat(characters, shortestRow)
	case node.Is(ast.Call) && node.Name() == "repeat" && node.Receiver().Is(ast.String):
		characters, _ = node.Receiver().StringValue()
		p.text += strings.Repeat(characters, shortestRow)
	case node.Is(ast.Binary) && (node.Operator() == "+" || node.Operator() == "%" && left.Is(ast.String)):
		p.add(left)
		p.add(right)
	case node.Is(ast.Call) && strings.EqualFold(node.Name(), "format") && node.Receiver().Is(ast.String):
		p.add(node.Receiver())
		for argument := range node.All(ast.AsArgument) {
			p.add(argument)
		}
	case node.Is(ast.Call) && node.Argument(0).Is(ast.String) && wrapsText(node):
		for argument := range node.All(ast.AsArgument) {
			p.add(argument)
		}
	case node.Type() == "heredoc_beginning":
		p.text += longMessage
	case node.Type() == "type_conversion", node.Is(ast.Token):
	default:
		p.text, p.values = p.text+gap, append(p.values, node)
	}
}

// wrapsText reports whether a call formats, translates or colours its string, and does not look something up by it.
func wrapsText(call *ast.Node) bool {
	text := call.Argument(0).Text()
	return strings.Contains(text, " ") || slices.Contains([]string{"_", "t", "Sprintf", "format"}, call.Name())
}

const (
	shortestRow = 3
	// Only so much of a message is read.
	longestMessage = 300
)

// wordsIn returns the words of a text, without its gaps and its format's verbs.
func wordsIn(text string) []string {
	var plain strings.Builder
	for rest := text; rest != ""; rest = rest[1:] {
		switch closer := strings.IndexByte(rest, '}'); {
		case rest[0] == '%' && len(rest) > 1:
			if verb := strings.TrimLeft(rest[1:], "#+-.0123456789l"); verb != "" {
				rest = verb
			}
			plain.WriteByte(' ')
		case rest[0] == '{' && closer > 0:
			rest = rest[closer:]
			plain.WriteByte(' ')
		default:
			plain.WriteByte(rest[0])
		}
	}
	return strings.FieldsFunc(plain.String(), func(r rune) bool {
		return !unicode.IsLetter(r) && r != '_' && r != '\''
	})
}

// styleOfText judges the words of a print.
func styleOfText(text string) style {
	text = strings.TrimSpace(strings.Trim(text[:min(len(text), longestMessage)], gap))
	said := wordsIn(text)
	if len(said) == 0 {
		return bareValues
	}
	if isScratchLabel(said) {
		return scratch
	}
	first, _ := utf8.DecodeRuneInString(text)
	initial, size := utf8.DecodeRuneInString(said[0])
	isCapitalised := unicode.IsUpper(initial) && said[0][size:] == strings.ToLower(said[0][size:])
	// A symbol beyond ASCII decorates a message, and some scripts have no capitals.
	isPolished := first >= utf8.RuneSelf || strings.HasSuffix(text, ".") ||
		isCapitalised && strings.HasSuffix(text, "!")
	if isPolished || isCapitalised && len(said) > 1 || len(said) > 5 {
		return sentence
	}
	return terse
}

var (
	scratchLabels = []string{
		"here", "got here", "im here", "i'm here", "i am here", "in here", "made it here", "reached here", "reached",
		"foo", "blah", "wat", "lol", "ugh", "hmm", "aqui", "hier", "testing",
	}
	scratchWords = []string{"dbg", "wtf", "asd", "asdf", "qwe", "xxx", "zzz"}
)

func isScratchLabel(said []string) bool {
	first, label := strings.ToLower(said[0]), strings.ToLower(strings.Join(said, " "))
	isKeyHeldDown := len(first) >= 4 && strings.Count(first, first[:1]) == len(first) || first == "aaa"
	return slices.Contains(scratchLabels, label) || slices.Contains(scratchWords, first) || isKeyHeldDown ||
		said[0] == "DEBUG" || said[0] == "HERE" || label == "debug"
}

// styleOf judges a print by its own arguments.
func styleOf(found leftover, p printed) style {
	worded := styleOfText(p.text)
	isNumbered := len(p.values) > 0 && p.values[0] == found.node.Argument(0) && p.values[0].Is(ast.Number)
	switch {
	case worded == scratch, isNumbered, hasRowOfSymbols(p):
		return scratch
	case inspects(found, p):
		return inspection
	case worded == bareValues && len(p.values) == 0 && !strings.Contains(p.text, "{"):
		return sentence // A blank line or a rule is part of some layout.
	case worded == bareValues && (strings.ContainsAny(p.text, "|\t#") ||
		substring.AnyIn(p.text, "  ", "%-", "\n\n", ":<", ":>")):
		return terse // Columns and headings were laid out for a reader.
	}
	return worded
}

// hasRowOfSymbols recognises ">>>> cart". Dashes and their like also underline headings, so they
// count only beside a value.
func hasRowOfSymbols(p printed) bool {
	for _, symbol := range "><@!$&?^+#*=-~_" {
		row := strings.Repeat(string(symbol), shortestRow)
		isMarkdownHeading := symbol == '#' && !strings.Contains(p.text, row+"##")
		if !strings.Contains(p.text, row) || isMarkdownHeading {
			continue
		}
		// A heading has a row on both sides.
		frames := strings.Contains(strings.TrimLeft(p.text[strings.Index(p.text, row):], string(symbol)), row)
		isUnderline := strings.ContainsRune("#*=-~_", symbol)
		if len(wordsIn(p.text)) <= 2 && (!isUnderline || len(p.values) > 0 && !frames) {
			return true
		}
	}
	return false
}

func inspects(found leftover, p printed) bool {
	said := wordsIn(p.text)
	usesNotation := strings.Contains(p.text, "%#v") || strings.Contains(p.text, ":#?}") ||
		len(said) <= 3 && (strings.Contains(p.text, "%+v") || strings.Contains(p.text, ":?}")) ||
		found.family == syntax.Python && strings.Contains(found.node.Text(), "=}")
	if usesNotation {
		return true
	}
	label, _, _ := strings.Cut(p.text, gap)
	label, _, _ = strings.Cut(label, "%")
	label, _, _ = strings.Cut(label, "{")
	label = strings.Trim(label, " :=>-,\n")
	return slices.ContainsFunc(p.values, func(value *ast.Node) bool {
		// In JavaScript, console.log({cart}) shows the name too.
		isShorthand := value.Is(ast.Map) && value.First.Is(ast.Identifier) && len(said) == 0
		isIntrospection := value.Is(ast.Call) &&
			slices.Contains([]string{"type", "dir", "vars", "locals"}, value.Child(ast.AsCallee).Text())
		return isShorthand || isIntrospection && len(said) == 0 ||
			label != "" && (label == value.Text() || label == value.Name())
	})
}

// textNames are the last words of the names of variables and functions that give text for a reader.
var textNames = strings.Fields("message msg text line lines output out usage help banner version summary report " +
	"table json yaml csv html markdown str string stringify dumps join format formatted render rendered " +
	"sprintf stdout stderr chunk content warning notice")

// isText reports whether a print's one value is, by its name, a constant or text that was made to be shown.
func (p printed) isText() bool {
	var written string
	var isCall bool
	switch {
	case len(p.values) == 0:
		// Rust may name the value inside the string, as in println!("{summary}").
		written = strings.Trim(p.text, "{}\n ")
	case len(p.values) > 1:
		return false
	case p.values[0].Is(ast.Other):
		// A macro's argument, such as shell::SCRIPT, is only a row of tokens.
		path := p.values[0].Text()
		written = path[strings.LastIndexAny(path, ":.")+1:]
	default:
		written, isCall = p.values[0].Name(), p.values[0].Is(ast.Call)
	}
	name := words.Split(written)
	isConstant := len(written) > 1 && written == strings.ToUpper(written)
	return len(name) > 0 && (isConstant || slices.Contains(textNames, name[len(name)-1]) ||
		isCall && slices.Contains(textNames, name[0]))
}
