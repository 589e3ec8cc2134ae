package embedded

import (
	"bytes"
	"slices"
	"strings"
)

// Page returns the JavaScript in the scripts and event handlers of HTML. The tags of a server's
// template language may stand anywhere in it.
func Page(file []byte) *Code { return readMarkup(withoutTags(file), false) }

// Vue returns the scripts and event handlers of a Vue component.
func Vue(file []byte) *Code { return readMarkup(file, false) }

// Svelte returns the scripts of a Svelte component, and the expressions in its markup.
func Svelte(file []byte) *Code { return readMarkup(file, true) }

// templateTags are those of Jinja, Twig, Blade, ERB and PHP. Each comes before those that start it.
var templateTags = []struct {
	open, close string
	isValue     bool
}{
	{"{{--", "--}}", false}, {"{{", "}}", true}, {"{!!", "!!}", true}, {"{%", "%}", false}, {"{# ", "#}", false},
	{"<%=", "%>", true}, {"<%", "%>", false}, {"<?=", "?>", true}, {"<?php echo", "?>", true}, {"<?php", "?>", false},
}

// withoutTags puts a name in the place of each tag that prints a value, and blanks the others.
func withoutTags(file []byte) []byte {
	page := bytes.Clone(file)
	unclosed := map[string]bool{}
	for at := 0; at < len(page); at++ {
		if page[at] != '{' && page[at] != '<' {
			continue
		}
		for _, tag := range templateTags {
			if !has(page, at, tag.open) || unclosed[tag.close] {
				continue
			}
			end := find(page, at, tag.close) + len(tag.close)
			if tag.close == "?>" {
				end = min(end, len(page)) // PHP's last tag may stay open.
			}
			if unclosed[tag.close] = end > len(page); !unclosed[tag.close] {
				copy(page[at:], blanked(page[at:end]))
				if tag.isValue {
					page[at] = '_'
				}
			}
			break
		}
	}
	return page
}

// markup reads one page.
type markup struct {
	*Code
	lower []byte
	// hasBraces says that {…} holds an expression.
	hasBraces bool
}

func readMarkup(file []byte, hasBraces bool) *Code {
	m := markup{newCode(file), bytes.Clone(file), hasBraces}
	for at, c := range file {
		if isLetter(c) {
			m.lower[at] |= 0x20
		}
	}
	for at := 0; at < len(file); at++ {
		switch {
		case file[at] == '{' && hasBraces:
			at = m.readBraces(at)
		case file[at] != '<':
		case has(file, at, "<!--"):
			at = find(file, at, "-->")
		case skipLetters(file, at+1) > at+1:
			at = m.readElement(at + 1)
		}
	}
	return m.Code
}

var scriptTypes = []string{"", "module", "text/babel", "text/javascript", "application/javascript"}

// readElement reads an opening tag, and the content of a script or a style. It returns the last offset that it read.
func (m markup) readElement(start int) int {
	at := skipLetters(m.file, start)
	name, attributes := string(m.lower[start:at]), map[string]string{}
	if has(m.file, at, "-") {
		name = "" // A custom element, such as <script-list>.
	}
	for ; at < len(m.file) && m.file[at] != '>'; at++ {
		if m.file[at] == '{' && m.hasBraces {
			at = m.readBraces(at)
		} else if m.file[at] == '=' && !has(m.file, at+1, "{") {
			key := m.lower[start+1+bytes.LastIndexAny(m.file[start:at], " \t\n\"'") : at]
			start, at = m.readValue(at+1, string(key), attributes)
		}
	}
	if name != "script" && name != "style" || at >= len(m.file) || m.file[at-1] == '/' {
		return at
	}
	end := find(m.lower, at, "</"+name)
	if name == "script" && slices.Contains(scriptTypes, attributes["type"]) {
		m.keep(at+1, end)
		m.glue("\n;")
		if dialect := attributes["lang"]; dialect != "" {
			m.Dialect = dialect
		}
	}
	return end
}

// readValue notes an attribute's value, and keeps it if it handles an event. It returns its start and its last offset.
func (m markup) readValue(at int, key string, attributes map[string]string) (start, last int) {
	if !has(m.file, at, `"`) && !has(m.file, at, "'") {
		end := at + max(0, bytes.IndexAny(m.file[at:], " \t\n>"))
		attributes[key] = string(m.lower[at:end])
		return at, end - 1
	}
	end := find(m.file, at+1, string(m.file[at:at+1]))
	attributes[key] = string(m.lower[at+1 : end])
	isHandler := strings.HasPrefix(key, "on") && skipLetters([]byte(key), 0) == len(key) ||
		strings.HasPrefix(key, "@") ||
		strings.HasPrefix(key, "v-on:")
	// A value without brackets only names a function, or is no code at all.
	if isHandler && (strings.Contains(attributes[key], "(") || strings.Contains(attributes[key], "debugger")) {
		m.glue("() => {")
		m.keep(at+1, end)
		m.glue("\n};")
	}
	return at, end
}

// readBraces keeps the expression of Svelte's {value}, {#if value} or {@html value}, and returns where it ends.
func (m markup) readBraces(at int) int {
	start, end := at+1, closing(m.file, at)
	if start < end && strings.IndexByte("#:/@", m.file[start]) >= 0 {
		keywordEnd := skipLetters(m.file, start+1)
		if !slices.Contains([]string{"#if", "#key", "@html", "@render"}, string(m.file[start:keywordEnd])) {
			return end
		}
		start = keywordEnd
	}
	m.glue("[")
	m.keep(start, end)
	m.glue("\n];")
	return end
}
