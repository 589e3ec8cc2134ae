package taint

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/security/catalog"
)

// builtin gives the result of the operations on text and collections that all languages share,
// whether they are spelled as methods or as functions. It returns nil for any other call.
func (f *frame) builtin(c *call) *value {
	if c.receiver.name == catalog.Builder {
		if result := f.build(c); result != nil {
			return result
		}
	}
	if result := f.builtinFunction(c); result != nil {
		return result
	}
	if c.node.Receiver() == nil {
		return nil
	}
	if result := f.textMethod(c); result != nil {
		return result
	}
	return f.collectionMethod(c)
}

func (f *frame) builtinFunction(c *call) *value {
	switch first, second := c.at(0), c.at(1); strings.TrimSuffix(c.path, "()") {
	case "len", "strlen":
		return lengthOf(first)
	case "append":
		return first.withAll(listOf(c.positional[min(1, len(c.positional)):]...))
	case "array_push":
		f.store(c.node.Argument(0), first.withAll(listOf(second)))
		return harmless
	case "map", "array_map":
		if len(c.positional) == 2 {
			return f.mapped(c, first, second)
		}
	case "strings.Join":
		return joinText(first, second)
	case "implode":
		return joinText(second, first)
	case "strings.Contains", "str_contains", "slices.Contains":
		return contains(first, second)
	case "strpos":
		return contains(first, second).named(position)
	case "in_array", "array_key_exists":
		return contains(second, first)
	case "strings.HasPrefix", "str_starts_with":
		return startsWith(first, second)
	case "re.compile", "regexp.MustCompile", "RegExp", "java.util.regex.Pattern.compile", "Pattern.compile":
		return first.named("@regex")
	case "re.match", "re.search", "re.fullmatch", "regexp.MatchString", "preg_match", "java.util.regex.Pattern.matches":
		return matched(first, second, c.method == "fullmatch" || c.method == "matches")
	case "re.sub", "preg_replace", "str_replace":
		return madeOf(c.at(2).whole().harmlessFor(replaced(first, second)).plus(second.whole()))
	case "strings.ReplaceAll", "strings.Replace":
		return madeOf(first.whole().harmlessFor(replaced(second, c.at(2))).plus(c.at(2).whole()))
	case "isinstance":
		if second.name == "str" {
			return verdict(checksOn(first, catalog.NoSQL), nil)
		}
	case "fmt.Fprintf":
		if first.name == catalog.Builder && len(c.positional) > 1 {
			f.store(c.node.Argument(0), concat(first, format(second, c.positional[2:], harmless)).named(catalog.Builder))
		}
		return harmless
	}
	return nil
}

func startsWith(text, start *value) *value {
	switch {
	case text.constant == aText && start.constant == aText:
		return folded(booleanValue(strings.HasPrefix(text.text, start.text)), text, start)
	case start.text == "'" || start.text == `"`:
		return verdict(checksOn(text, catalog.Unquoted), nil)
	case start.text == "..":
		return verdict(nil, checksOn(text, catalog.Path))
	case start.text == "//":
		return verdict(nil, checksOn(text, catalog.Redirect))
	case len(start.whole().flows) > 0, start.text == "/", strings.HasPrefix(start.text, "http") && len(start.text) <= len("https://"):
		return harmless
	}
	return verdict(checksOn(text, catalog.Path|catalog.URL), nil)
}

func (f *frame) build(c *call) *value {
	switch c.method {
	case "append", "Append", "write", "add", "Write", "WriteString", "WriteByte", "WriteRune":
	case "insert", "replace":
		if len(c.positional) == 0 {
			return nil
		}
		c.positional = c.positional[len(c.positional)-1:]
	default:
		if len(c.positional) == 0 && c.method != "length" {
			return c.receiver.named("")
		}
		return nil
	}
	built := concat(c.receiver, c.at(0)).named(catalog.Builder)
	place := c.node.Receiver()
	for place.Is(ast.Call) {
		place = place.Receiver()
	}
	f.store(place, built)
	return built
}

func (f *frame) textMethod(c *call) *value {
	text, first := c.receiver, c.at(0)
	isPattern := text.name == "@regex" || text.constant == aText && strings.HasPrefix(text.text, "/") && f.family == syntax.JavaScript
	switch c.method {
	case "equals", "equalsIgnoreCase", "Equals":
		return equal(text, first)
	case "contains", "includes", "has", "containsKey", "hasOwnProperty", "Contains", "include?":
		return contains(text, first)
	case "indexOf":
		return contains(text, first).named(position)
	case "startswith", "startsWith", "StartsWith", "start_with?":
		return startsWith(text, first)
	case "charAt":
		if text.constant == aText && first.constant == aNumber {
			return characterAt(text, first)
		}
	case "length":
		return lengthOf(text)
	case "format", "formatted":
		if text.name == "" || text.constant == aText {
			return format(text, c.positional, harmless.holding(newParts(nil, c.keywords, nil)))
		}
	case "concat":
		return f.combine("+", text, first)
	case "join":
		if text.parts != nil && text.entity == nil {
			return joinText(text, first)
		} else if text.constant == aText {
			return joinText(first, text)
		}
	case "replace", "replaceAll", "gsub":
		if len(c.positional) > 1 && (len(text.flows) > 0 || text.constant == aText || !f.isStatic(c.node.Receiver())) {
			return &value{origin: text.whole().harmlessFor(replaced(first, c.at(1))).plus(c.at(1).whole()), text: text.text + catalog.Hole}
		}
	case "matcher":
		return matched(text, first, true).named("@match")
	case "test", "match", "fullmatch", "matches", "search", "exec", "MatchString":
		switch {
		case text.name == "@match":
			return text
		case isPattern, c.method == "test" || c.method == "MatchString" || c.method == "fullmatch":
			return matched(text, first, c.method == "fullmatch")
		case len(text.flows) > 0:
			return matched(first, text, c.method == "matches")
		}
	}
	return nil
}

func (f *frame) collectionMethod(c *call) *value {
	holder := c.receiver
	if holder.entity != nil || strings.HasPrefix(holder.name, "@") && len(holder.flows) == 0 {
		return nil
	}
	update := func(changed *value) *value {
		f.store(c.node.Receiver(), changed)
		return harmless
	}
	isKnown := holder.parts != nil && (holder.unknown == 0 || holder.name == "")
	switch count := len(c.positional); c.method {
	case "append", "push", "add", "addLast", "offer", "Add":
		if isKnown && count == 1 {
			return update(holder.withAll(listOf(c.positional...)))
		} else if isKnown || (c.method == "append" || c.method == "push") && (c.carryInput() || len(holder.flows) == 0) {
			return update(holder.withRest(listOf(c.positional...).element()))
		}
	case "map":
		if count == 1 && (holder.parts != nil || len(holder.flows) > 0 || c.at(0).entity != nil) {
			return f.mapped(c, c.at(0), holder)
		}
	case "insert", "unshift", "addFirst":
		if isKnown && count > 0 {
			return update(holder.withRest(c.positional[count-1]))
		}
	case "extend", "addAll", "putAll", "update":
		if isKnown {
			return update(holder.withAll(c.at(0)))
		}
	case "put", "set", "setdefault", "putIfAbsent", "setProperty":
		if !isKnown || count < 2 {
			break
		}
		if key := compoundKey(c.positional[:count-1]); key.constant != notConstant {
			return update(holder.withField(key.text, c.positional[count-1]))
		}
		return update(holder.withRest(c.positional[count-1]))
	case "pop", "remove", "shift", "poll", "removeFirst":
		if holder.parts != nil {
			return f.take(c)
		}
	case "get", "getOrDefault", "getlist", "getAll", "Get", "at":
		if holder.parts == nil && len(holder.flows) == 0 || count == 0 {
			break
		}
		if found := holder.field(compoundKey(c.positional).text); found != nil {
			return found
		}
		var fallback *value
		if count > 1 {
			fallback = c.at(1)
		}
		return join(f.index(holder, c.at(0), c.node), fallback).softened()
	}
	return nil
}

// compoundKey joins a section and an option into one key.
func compoundKey(keys []*value) *value {
	key := keys[0]
	for _, further := range keys[1:] {
		key = concat(concat(key, textValue("\n")), further)
	}
	return key
}

// take removes an item from a list and returns it.
func (f *frame) take(c *call) *value {
	list, key := c.receiver, c.at(0)
	switch {
	case len(c.positional) > 0:
	case c.method == "pop":
		key = numberValue(-1)
	default:
		key = numberValue(0)
	}
	removesByValue := c.method == "remove" && f.family == syntax.Python
	if at, found := list.parts.position(key.text); found && key.constant == aNumber && !removesByValue {
		f.store(c.node.Receiver(), list.withItems(slices.Delete(slices.Clone(list.parts.items), at, at+1)))
		return list.parts.items[at]
	}
	if len(list.parts.items) > 0 {
		f.store(c.node.Receiver(), list.withRest(harmless))
	}
	return f.index(list, key, c.node)
}
