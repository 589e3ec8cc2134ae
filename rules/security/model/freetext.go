package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// Most scripts in pages come from data that took a way which no analysis of one program can follow: through a database,
// an API and a browser. What can be seen is the end of that way, where text that people type is built into HTML:
//
//	list.innerHTML = users.map(user => `<li>${user.name}</li>`).join("")
//
// Such text is known by its field's name, or by being read from the page. It is looked for within one function.

// freeText is a setting that reports each piece of free text in some arguments of a call that takes HTML.
func freeText(arguments string, condition Condition, patterns ...string) Row {
	isOpen := fact(arguments, func(f Fact) bool { return f.Present && !f.Input && !f.Fixed })
	row := setting(XSS, patterns...).when(isOpen.spelled(freeTextShape), condition).doubt(mayBeCleaned())
	return row.standsOn(func(s *Site) []*ir.Node {
		search := textSearch{function: s.Function.Top(), seen: map[visit]bool{}}
		switch {
		case arguments == "receiver":
			search.in(s.Node.Receiver(), false)
		case s.Node.Is(ir.Call, ir.New):
			search.all(s.Node.Arguments(), false)
		default:
			search.in(s.Node.At(len(s.Node.Operands)-1), false)
		}
		return search.found
	})
}

// mayBeCleaned holds for free text in a script, since many programs take the tags out before they store it. That is
// not so for a file's name, nor in a function that escapes other values.
func mayBeCleaned() Condition {
	isFileName := where(func(s *Site) bool {
		return words.Has(s.Node.LastName()+" "+s.Node.At(0).LastName(), "file", "filename", "upload", "attachment")
	})
	escapes := inFunction("escapehtml", "htmlescape", "escape_html", "html_escape", "htmlencode", "encodehtml",
		"\nescape\n", "\nesc\n", "\nesc ")
	isScript := where(func(s *Site) bool { return s.Function.Module.Language == syntax.JavaScript })
	return all(isScript, not(isFileName), not(escapes))
}

// buildsMarkup holds if an argument is text with a tag in it.
func buildsMarkup(selectors string) Condition {
	return text(selectors, LooksLikeMarkup).spelled(markupShape)
}

// textSearch goes back from a piece of HTML to what it is built from.
type textSearch struct {
	function *ir.Function
	seen     map[visit]bool
	found    []*ir.Node
}

type visit struct {
	variable *ir.Variable
	inMarkup bool
}

func (t *textSearch) all(nodes []*ir.Node, inMarkup bool) {
	for _, node := range nodes {
		t.in(node, inMarkup)
	}
}

func (t *textSearch) in(node *ir.Node, inMarkup bool) {
	switch name := node.LastName(); {
	case node == nil:
	case isPageText(node), t.isFreeField(node, inMarkup):
		t.found = append(t.found, node)
	case node.Is(ir.Concat), node.Is(ir.Binary) && (node.Text == "+" || node.Text == ir.Format):
		t.all(outsideTags(node), inMarkup || holdsMarkup(node))
	case node.Is(ir.Call) && (name == "format" || strings.EqualFold(name, "sprintf")):
		t.all(node.Arguments(), inMarkup || holdsMarkup(node.Receiver()) || holdsMarkup(node.Argument(0)))
	case node.Is(ir.Call) && name == "join":
		t.in(node.Receiver(), inMarkup)
	case node.Is(ir.Call) && name == "map" && node.Argument(0).Is(ir.Closure):
		for inner := range node.Argument(0).Function.Code().Body.Walk() {
			if inner.Is(ir.Return) {
				t.in(inner.At(0), inMarkup)
			}
		}
	case node.Is(ir.Or, ir.Cast), node.Is(ir.Collection):
		t.all(node.Operands, inMarkup)
	case node.Is(ir.And, ir.Branch):
		t.all(node.Operands[1:], inMarkup)
	case node.Is(ir.Load) && !t.seen[visit{node.Variable.Root(), inMarkup}]:
		t.seen[visit{node.Variable.Root(), inMarkup}] = true
		values := t.valuesOf(node)
		// The order of assignments is not followed, so of several only those count that build on a text.
		if len(values) > 1 {
			values = slices.DeleteFunc(values, func(v *ir.Node) bool { return v.Is(ir.Call, ir.Member, ir.Index) })
		}
		t.all(values, inMarkup)
	}
}

// valuesOf lists what the function puts into a variable. It lists nothing if a call rewrites it, as an escape does.
func (t *textSearch) valuesOf(variable *ir.Node) (values []*ir.Node) {
	isIt := func(node *ir.Node) bool { return isSame(node, variable) }
	for node := range t.function.Code().Body.WalkAll() {
		switch {
		case node.Is(ir.Call) && node.LastName() == "push" && isIt(node.Receiver()):
			values = append(values, node.Arguments()...)
		case !node.Is(ir.Assign) || !isIt(node.At(0)):
		case node.At(1).Is(ir.Call) && (isIt(node.At(1).Receiver()) || isIt(node.At(1).Argument(0))):
			return nil
		default:
			values = append(values, node.At(1))
		}
	}
	return values
}

// outsideTags returns the parts of a built text, but for those in a tag. There, most values are keys and addresses.
func outsideTags(built *ir.Node) (parts []*ir.Node) {
	before := ""
	var add func(part *ir.Node)
	add = func(part *ir.Node) {
		switch {
		case part.Is(ir.Concat), part.Is(ir.Binary) && part.Text == "+":
			for _, inner := range part.Operands {
				add(inner)
			}
		case part.Is(ir.Text):
			before += part.Text
		case !IsInsideTag(before):
			parts = append(parts, part)
		}
	}
	for _, part := range built.Operands {
		add(part)
	}
	return parts
}

func holdsMarkup(built *ir.Node) bool {
	if built.Is(ir.Concat, ir.Binary) {
		return slices.ContainsFunc(built.Operands, holdsMarkup)
	}
	return LooksLikeMarkup(built.Constant())
}

// isPageText reports whether an expression reads what was typed into a page, or what the page shows as plain text.
func isPageText(node *ir.Node) bool {
	switch name := node.LastName(); {
	case node.Is(ir.Call):
		return (name == "val" || name == "text") && len(node.Arguments()) == 0 && holdsText(node.Receiver())
	case node.Is(ir.Member):
		return name == "textContent" || name == "innerText" || name == "value" && holdsText(node.At(0))
	}
	return false
}

// holdsText reports whether an expression finds an element, and its selector does not speak of a number or a choice.
func holdsText(element *ir.Node) bool {
	return derives(element, func(from *ir.Node) bool {
		// Django starts the id of every field of a form so.
		isChoice := words.Has(strings.TrimPrefix(from.Argument(0).Constant(), "#id_"),
			"id", "count", "size", "step", "page", "number", "total", "amount", "select", "checked", "type", "date")
		return from.Is(ir.Call) && !isChoice &&
			slices.Contains([]string{"$", "jQuery", "find", "getElementById", "querySelector"}, from.LastName())
	})
}

// isFreeField reports whether an expression is a field of some data, and is named as free text is.
func (t *textSearch) isFreeField(node *ir.Node, inMarkup bool) bool {
	name := node.LastName()
	isField := node.Is(ir.Member, ir.Index)
	if node.Is(ir.Call) && len(node.Arguments()) == 0 && t.function.Module.Language == syntax.Ruby {
		node, isField = node.At(0), node.At(0).Is(ir.Member)
	}
	if !isField || !namesFreeText(name, inMarkup) || !isData(node.At(0)) {
		return false
	}
	for other := range t.function.Code().Body.WalkAll() {
		if other.Is(ir.Assign) && other.At(0).Is(ir.Member, ir.Index) && other.LastName() == name {
			return false // the function has made the field what it is, perhaps by escaping it
		}
	}
	return true
}

// namesFreeText reports whether a field's name says that it holds what someone typed. A longer text that is shown by
// itself may be meant as HTML, so it counts only where markup is built around it.
func namesFreeText(field string, inMarkup bool) bool {
	split := words.Split(field)
	if len(split) == 0 || field == strings.ToUpper(field) || slices.ContainsFunc(split, isOwnWord) {
		return false
	}
	switch split[len(split)-1] {
	case "name":
		// Other kinds of name are mostly identifiers, whose characters the program restricts.
		return len(split) == 1 || words.Has(field, "first", "last", "display", "real", "nick", "file", "original")
	case "nickname", "filename", "realname", "email", "subject", "topic", "author":
		return true
	case "title", "description", "comment", "note", "notes":
		return inMarkup
	}
	return false
}

// isOwnWord reports whether a word in a name says that the program's authors chose the value, or that it is escaped.
func isOwnWord(word string) bool {
	return slices.Contains([]string{
		"options", "opts", "opt", "settings", "config", "cfg", "conf", "defaults", "props", "params", "args", "self",
		"that", "i18n", "l10n", "lang", "language", "locale", "messages", "labels", "strings", "texts", "globals",
		"class", "tag", "node", "icon", "type", "field", "column", "col", "table", "button", "tab", "menu", "theme",
		"plugin", "module", "error", "err", "html", "escaped", "safe", "sanitized", "clean",
	}, word)
}

// isData reports whether an object is held by a local variable, and is neither a setting nor written in the code.
func isData(object *ir.Node) bool {
	for ; object.Is(ir.Member, ir.Index); object = object.At(0) {
		if slices.ContainsFunc(words.Split(object.LastName()), isOwnWord) {
			return false
		}
	}
	name := object.LastName()
	if !object.Is(ir.Load) || slices.ContainsFunc(words.Split(name), isOwnWord) ||
		name != "" && name == strings.ToUpper(name) {
		return false
	}
	return !reaches(object, func(from *ir.Node) bool {
		return from.Is(ir.Import) || from.Is(ir.Collection) && len(from.Operands) > 0 || isLoopOverConstants(from)
	}, func(from *ir.Node) []*ir.Node {
		if from.Is(ir.Member, ir.Index, ir.Element) {
			return from.Operands[:1]
		}
		return nil
	})
}

// isLoopOverConstants reports whether an expression is the parameter of a callback that runs on the program's own list.
func isLoopOverConstants(node *ir.Node) bool {
	if !node.Is(ir.Load) || node.Variable.Root().Parameter == nil {
		return false
	}
	list := node.Variable.Root().Owner.Call.Receiver()
	if list.Is(ir.Load) {
		list = list.Variable.Value()
	}
	return list.Is(ir.Import) || list.Is(ir.Collection) && len(list.Operands) > 0
}

// spellsFreeText reports whether the word between two offsets of a text selects such a field or reads a page's text.
func spellsFreeText(text string, start, end int) bool {
	if start == 0 || text[start-1] != '.' && !isQuote(text[start-1]) && text[start-1] != '>' {
		return false
	}
	switch word := text[start:end]; word {
	case "val", "text", "value", "textContent", "innerText":
		return text[start-1] == '.'
	default:
		return strings.Contains("elctrns", word[len(word)-1:]) && ContainsAny(strings.ToLower(word),
			"name", "email", "subject", "topic", "author", "title", "description", "comment", "note")
	}
}
