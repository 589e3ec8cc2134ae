package taint

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// concat joins two values as text.
func concat(left, right *value) *value {
	if left.constant != notConstant && right.constant != notConstant {
		return folded(textValue(left.text+right.text), left, right)
	}
	added := right.whole()
	// After these starts, what follows cannot choose the host.
	if fixesHost(left) {
		added = added.harmlessFor(catalog.URL)
	}
	if slices.ContainsFunc(added.flows, func(f flow) bool { return f.harmless&catalog.NeedsQuotes != 0 }) {
		added = added.changed(func(f *flow) { f.harmless = placedInQuery(f.harmless, left.text) })
	}
	text := left.text
	if len(text) < mostText {
		text += right.text
	}
	// Text is never taken for a query operator.
	return &value{origin: left.whole().plus(added).harmlessFor(catalog.NoSQL), text: text}
}

// placedInQuery settles whether escaped input is harmless, by whether the text before it has opened a quote.
func placedInQuery(harmless catalog.Kinds, before string) catalog.Kinds {
	switch {
	case harmless&catalog.NeedsQuotes == 0:
	case strings.Count(before, "'")%2 == 1 || strings.Count(before, `"`)%2 == 1:
		return harmless &^ catalog.NeedsQuotes
	case len(before) < mostText && catalog.LooksLikeSQL(before) && !strings.HasSuffix(before, catalog.Hole):
		return harmless &^ (catalog.NeedsQuotes | catalog.SQL)
	}
	return harmless
}

func fixesHost(start *value) bool {
	text := start.text
	// An address may stand in a header, or in the name of a Spring view.
	if label, rest, _ := strings.Cut(text, ":"); strings.EqualFold(label, "location") || label == "redirect" {
		text = strings.TrimSpace(rest)
	}
	if _, rest, found := strings.Cut(text, "//"); found {
		return strings.ContainsAny(rest, "/?#")
	}
	return len(text) > 1 || text == catalog.Hole && len(start.flows) == 0 || text == "?" || text == "#"
}

// format fills the placeholders of printf, of Python's % and format, and of MessageFormat.
func format(template *value, positional []*value, byName *value) *value {
	all := byName.whole()
	for _, argument := range positional {
		all = all.plus(argument.whole())
	}
	if template.constant != aText {
		return concat(template, madeOf(all))
	}
	result, next := textValue(""), 0
	for rest := template.text; rest != ""; {
		at := strings.IndexAny(rest, "%{")
		if at < 0 {
			at = len(rest)
		}
		length, name, isNumber := placeholder(rest[at:])
		if length == 0 {
			at = min(at+1, len(rest))
			if strings.HasPrefix(rest[at:], "%") {
				length = 1
			}
			result, rest = concat(result, textValue(rest[:at])), rest[at+length:]
			continue
		}
		argument := cmp.Or(byName.field(name), madeOf(all))
		if name == "" {
			name, next = strconv.Itoa(next), next+1
		}
		if position, err := strconv.Atoi(name); err == nil && 0 <= position && position < len(positional) {
			argument = positional[position]
		}
		if isNumber {
			argument = harmless
		}
		result, rest = concat(concat(result, textValue(rest[:at])), argument), rest[at+length:]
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

func lengthOf(v *value) *value {
	if v.constant == aText {
		return folded(numberValue(int64(len([]rune(v.text)))), v)
	}
	return harmless
}

func characterAt(text, index *value) *value {
	characters := []rune(text.text)
	if index.number < 0 || index.number >= int64(len(characters)) {
		return harmless
	}
	return folded(textValue(string(characters[index.number])), text, index)
}

// joinText joins the elements of a collection.
func joinText(list, separator *value) *value {
	items := list.contents().items
	if len(items) == 0 {
		return concat(textValue(""), list.element())
	}
	text := items[0]
	for _, item := range items[1:] {
		text = concat(concat(text, separator), item)
	}
	return text
}

// replaced tells what a text is harmless for once something in it is replaced.
func replaced(old, replacement *value) catalog.Kinds {
	target := old.text
	if len(target) > 2 && (target[0] == '/' || target[0] == '#' || target[0] == '~') {
		target = target[1:max(1, strings.LastIndexByte(target, target[0]))]
	}
	switch {
	case old.constant != aText:
	case strings.HasPrefix(target, "[^") || strings.HasPrefix(target, `\W`) || strings.HasPrefix(target, `\D`):
		return catalog.Flows &^ catalog.Trust
	case target == "'" && replacement.text != "'":
		return catalog.SQL | catalog.XPath
	case target == "<", strings.HasPrefix(target, "[") && strings.Contains(target, "<"):
		return catalog.XSS
	}
	return 0
}

// matched is the result of matching a regular expression. An anchored one says what the text may
// hold, and any other is taken to look for what it must not.
func matched(pattern, subject *value, anchored bool) *value {
	checks := checksOn(subject, catalog.Flows)
	text := strings.TrimLeft(pattern.text, "/#~")
	var result *value
	switch {
	case strings.Contains(text, ".*") || strings.Contains(text, ".+"):
		result = verdict(nil, nil)
	case pattern.constant != aText, anchored, strings.HasPrefix(text, "^") && strings.Contains(text, "$"), strings.HasPrefix(text, `\A`):
		result = verdict(checks, nil)
	case strings.HasPrefix(text, "["), strings.HasPrefix(text, `\.\.`):
		result = verdict(nil, checks)
	default:
		result = verdict(nil, nil)
	}
	result.origin = subject.whole().selected("<match>")
	return result
}
