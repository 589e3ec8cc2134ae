package suppress

import (
	"bytes"
	"math"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

var (
	openers = []string{"#", "//", "/*", "<!--", "-- ", "{#", "<%#", "(*"}
	// These open a comment only at the start of a line.
	lineOpeners = []string{"*", ";", "%", "--", "!", "::", "REM ", "rem ", ".. "}
)

// cutComment returns the code before the comment that the start of a line ends in.
// It knows no language: it only has to tell a comment from a string.
func cutComment(line string) (code string, inComment bool) {
	if hasAnyPrefix(strings.TrimLeft(line, " \t"), lineOpeners) {
		return "", true
	}
	for i := 0; i < len(line); i++ {
		if hasAnyPrefix(line[i:], openers) {
			return line[:i], true
		}
		if quote := line[i]; quote == '"' || quote == '\'' || quote == '`' {
			if length := quotedLength(line[i:]); length > 0 {
				i += length - 1
			} else if !isApostrophe(line, i) {
				break
			}
		}
	}
	return line, false
}

// quotedLength is zero if the string does not close.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[0]:
			return i + 1
		}
	}
	return 0
}

// isApostrophe recognises a lone quote in prose, or one that starts a Rust lifetime.
func isApostrophe(line string, i int) bool {
	return line[i] == '\'' && i > 0 && (line[i-1] == '&' || line[i-1] == '<' || 'a' <= line[i-1] && line[i-1] <= 'z')
}

func hasAnyPrefix(text string, prefixes []string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// endOfItem returns the last line of what the attribute on a line stands above.
func endOfItem(file *source.File, attribute int) int {
	const mostAttributes = 100
	depth, _ := indentOf(file, attribute)
	started := false
	for number := attribute + 1; number < attribute+longestItem && file.Line(number).Start < len(file.Text); number++ {
		indent, text := indentOf(file, number)
		switch {
		case len(text) == 0 || indent > depth || started && (text[0] == ')' || text[0] == '{'):
		case started || indent < depth || number > attribute+mostAttributes:
			return number - 1
		default:
			started = text[0] != '#' && text[0] != '@' && text[0] != '/'
		}
	}
	return attribute + longestItem
}

func indentOf(file *source.File, number int) (int, []byte) {
	span := file.Line(number)
	text := bytes.TrimLeft(file.Text[span.Start:span.End], " \t")
	return span.End - span.Start - len(text), text
}

// longestItem is the most lines that are searched for the end or the start of an item.
const longestItem = 2000

// endOfIndented returns the last of the lines that are indented under one.
func endOfIndented(file *source.File, first int) int {
	depth, _ := indentOf(file, first)
	last := first
	for number := first + 1; number < first+longestItem && file.Line(number).Start < len(file.Text); number++ {
		if indent, text := indentOf(file, number); len(text) > 0 && indent <= depth && text[0] != '#' {
			break
		} else if indent > depth {
			last = number
		}
	}
	return last
}

// startOfEnclosing returns the nearest line that fits, among one and those that it is indented under, or 0.
func startOfEnclosing(file *source.File, line int, fits func(indent int, text []byte) bool) int {
	depth := math.MaxInt
	for number := line; number > max(line-longestItem, 0); number-- {
		if indent, text := indentOf(file, number); len(text) > 0 && text[0] != '#' && indent < depth {
			if depth = indent; fits(indent, text) {
				return number
			}
		}
	}
	return 0
}

func opensListItem(_ int, text []byte) bool  { return bytes.HasPrefix(text, []byte("- ")) }
func isUnindented(indent int, _ []byte) bool { return indent == 0 }
