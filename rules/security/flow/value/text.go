package value

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/rules/security/model"
)

// Concat joins two values as text.
func Concat(left, right *Value) *Value {
	if left.IsConstant() && right.IsConstant() {
		return folded(Text(left.Text+right.Text), left, right)
	}
	added := right.Whole()
	if len(added.Flows) > 0 {
		added = added.Changed(func(f *Flow) { f.Harmless = placedAfter(left, f.Harmless) })
	}
	text := left.Text
	if len(text) < longestText {
		text += right.Text
	}
	// Text is never taken for a query operator.
	return &Value{Origin: left.Whole().Plus(added).HarmlessFor(model.Structure), Text: text}
}

// placedAfter settles what input is harmless for, given the text that stands before it.
func placedAfter(before *Value, harmless model.Kinds) model.Kinds {
	text := before.Text
	if fixesHost(before) || text == "/" && harmless&model.Unrooted != 0 {
		harmless |= model.URL
	}
	if text != "" && text != model.Hole {
		harmless |= model.Argument
	}
	if harmless&model.Rootless != 0 && text != "" {
		harmless |= model.Path
	}
	if harmless&model.NeedsText != 0 && model.IsInsideTag(text) {
		harmless &^= model.NeedsText | model.XSS
	}
	switch {
	case harmless&model.NeedsQuotes == 0:
	case strings.Count(text, "'")%2 == 1 || strings.Count(text, `"`)%2 == 1:
		harmless &^= model.NeedsQuotes
	case len(text) < longestText && model.LooksLikeSQL(text) && !strings.HasSuffix(text, model.Hole):
		harmless &^= model.NeedsQuotes | model.SQL
	}
	return harmless
}

// fixesHost reports whether what follows a text can no longer choose an address's host.
func fixesHost(start *Value) bool {
	text := start.Text
	// An address may stand in a header, or in the name of a Spring view.
	label, rest, _ := strings.Cut(text, ":")
	if slices.Contains([]string{"location", "access-control-allow-origin", "redirect"}, strings.ToLower(label)) {
		text = strings.TrimSpace(rest)
	}
	if _, rest, found := strings.Cut(text, "//"); found {
		return strings.ContainsAny(rest, "/?#")
	}
	return len(text) > 1 || text == model.Hole && !start.HasInput() || text == "?" || text == "#"
}

// folded marks a computed constant as soft if one of its operands is.
func folded(result *Value, operands ...*Value) *Value {
	if slices.ContainsFunc(operands, func(v *Value) bool { return v.Soft }) {
		return result.Softened()
	}
	return result
}

// Format fills the placeholders of printf, of Python's % and format, and of MessageFormat.
func Format(template *Value, positional []*Value, byName *Value) *Value {
	all := byName.Whole()
	for _, argument := range positional {
		all = all.Plus(argument.Whole())
	}
	if template.Constant != AText {
		return Concat(template, MadeOf(all))
	}
	result, next := Text(""), 0
	for rest := template.Text; rest != ""; {
		at := strings.IndexAny(rest, "%{")
		if at < 0 {
			at = len(rest)
		}
		length, name, isNumber := placeholder(rest[at:])
		if length == 0 {
			if at = min(at+1, len(rest)); strings.HasPrefix(rest[at-1:], "%%") {
				length = 1
			}
			result, rest = Concat(result, Text(rest[:at])), rest[at+length:]
			continue
		}
		argument := cmp.Or(byName.Field(name), MadeOf(all))
		if name == "" {
			name, next = strconv.Itoa(next), next+1
		}
		if position, err := strconv.Atoi(name); err == nil && 0 <= position && position < len(positional) {
			argument = positional[position]
		}
		if isNumber {
			argument = Harmless
		}
		result, rest = Concat(Concat(result, Text(rest[:at])), argument), rest[at+length:]
	}
	return result
}

// placeholder reads one at the start of a text. Its length is 0 if there is none.
func placeholder(text string) (length int, name string, isNumber bool) {
	if strings.HasPrefix(text, "{") {
		inside, _, closed := strings.Cut(text[1:], "}")
		if !closed || strings.ContainsAny(inside, "{ \"'") {
			return 0, "", false
		}
		return len(inside) + 2, inside[:strings.IndexAny(inside+":", ":![.")], strings.HasSuffix(inside, ":d")
	}
	rest := strings.TrimPrefix(text, "%")
	if inside, after, closed := strings.Cut(rest, ")"); closed && strings.HasPrefix(inside, "(") {
		name, rest = inside[1:], after
	}
	verb := strings.TrimLeft(rest, "0123456789$.-+#[]")
	if verb == "" || !strings.ContainsRune("sdifrvqxaSX", rune(verb[0])) {
		return 0, "", false
	}
	if strings.ContainsAny(rest[:len(rest)-len(verb)], "$[") {
		name = "any"
	}
	return len(text) - len(verb) + 1, name, strings.ContainsRune("difxX", rune(verb[0]))
}

// Length returns the length of a text or a collection.
func Length(v *Value) *Value {
	if v.Constant == AText {
		return folded(Number(int64(len([]rune(v.Text)))), v)
	}
	return Harmless
}

// CharAt returns one character of a constant text, or nil if that is not known.
func CharAt(text, index *Value) *Value {
	if text.Constant != AText || index.Constant != ANumber {
		return nil
	}
	characters := []rune(text.Text)
	if index.Number < 0 || index.Number >= int64(len(characters)) {
		return Harmless
	}
	return folded(Text(string(characters[index.Number])), text, index)
}

// JoinText joins the elements of a collection.
func JoinText(list, separator *Value) *Value {
	items := list.Contents().InOrder()
	if len(items) == 0 || len(list.Flows) > 0 {
		return Concat(Text(""), list.Element())
	}
	text := Text("")
	for i, item := range items {
		if i > 0 {
			text = Concat(text, separator)
		}
		if item == list.Parts.Rest && item.IsConstant() {
			item = &Value{Text: item.Text + model.Hole} // it may stand there any number of times
		}
		text = Concat(text, item)
	}
	return text
}

// Replace returns a text in which something is replaced.
func Replace(text, old, replacement *Value) *Value {
	// PHP replaces each text of a list, by the one in the same place of another list or by a single one.
	if olds := old.Contents().Items; len(olds) > 0 {
		for i, each := range olds {
			text = Replace(text, each, cmp.Or(replacement.Field(strconv.Itoa(i)), replacement))
		}
		return text
	}
	origin := text.Whole()
	if kinds := removedWith(old, replacement); kinds != 0 {
		origin = origin.HarmlessFor(kinds)
	}
	// Replacing a quote as well completes an escape that has only removed angle brackets so far, in either order.
	if old.Constant == AText && strings.Contains(old.Text, `"`) {
		origin = origin.Changed(func(f *Flow) { f.Harmless = f.Harmless&^model.NeedsText | model.NoQuotes })
	}
	origin = origin.Changed(func(f *Flow) {
		if f.Harmless&model.NoQuotes != 0 {
			f.Harmless &^= model.NeedsText
		}
	})
	shape := text.Text
	if !strings.HasSuffix(shape, model.Hole) {
		shape += model.Hole
	}
	return &Value{Origin: origin.Plus(replacement.Whole()), Text: shape}
}

// removedWith tells what a text is harmless for once something in it is replaced.
func removedWith(old, replacement *Value) model.Kinds {
	target := strings.TrimPrefix(strings.TrimPrefix(old.Text, "(?i)"), "(")
	// Without slashes and backslashes, a text is one name in a folder.
	dropsSeparators := strings.HasPrefix(target, "[") && strings.Contains(target, "/") &&
		strings.Contains(target, `\\`) && replacement.IsConstant() && !strings.ContainsAny(replacement.Text, `/\$`)
	switch {
	case old.Constant != AText:
	case strings.HasPrefix(target, "[^") || strings.HasPrefix(target, `\W`) || strings.HasPrefix(target, `\D`):
		return model.Syntax
	case target == "'" && replacement.Text != "'":
		return model.SQL | model.XPath
	case old.Text == "." && old.Name != model.Pattern && !strings.Contains(replacement.Text, "."):
		return model.Rootless // without dots, a path cannot leave the folder that it is joined to
	case dropsSeparators && strings.Contains(target, "<"):
		return model.Path | model.XSS | model.NeedsText
	case dropsSeparators:
		return model.Path
	case target == "<", strings.HasPrefix(target, "[") && strings.Contains(target, "<"):
		return model.XSS | model.NeedsText
	case strings.HasPrefix(target, "[") && strings.Contains(target, "*") && strings.Contains(target, "+"):
		return model.SlowMatch // it escapes what repeats in a pattern
	case old.Name == model.Pattern && strings.HasPrefix(strings.ReplaceAll(target, `\`, ""), "^/+"):
		return model.Unrooted
	case old.Name == model.Pattern && strings.Contains(target, `\.\.`):
		return model.Examined
	}
	return 0
}
