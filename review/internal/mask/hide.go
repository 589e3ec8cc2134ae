package mask

import (
	"bytes"
	"strings"
)

const quotes = "\"'`"

// hide writes filler over masked, which is as long as value. It leaves what the code
// around the value needs to parse: line breaks, quotes and interpolations.
func hide(masked, value []byte, filler byte) {
	multiline := bytes.IndexByte(value, '\n') >= 0
	for i := 0; i < len(value); {
		if kept := structureAt(value, i, multiline); kept > 0 && kept < len(value) {
			i += kept
			continue
		}
		if value[i] == '\\' && i+1 < len(value) { // Half of a pair would escape what follows it.
			masked[i] = filler
			i++
		}
		masked[i] = filler
		i++
	}
}

// structureAt returns how many bytes from i belong to the code and not to the secret.
func structureAt(value []byte, i int, multiline bool) int {
	c, rest := value[i], value[i+1:]
	switch {
	case c == '\n' || strings.IndexByte(quotes, c) >= 0:
		return 1
	case c == '\\' && len(rest) > 0 && strings.IndexByte(quotes+"\n", rest[0]) >= 0:
		return 2
	case multiline && (c == ' ' || c == '\t'):
		return 1
	case multiline && (c == '+' || c == ',') && i > 0 && strings.IndexByte(quotes+" \t", value[i-1]) >= 0:
		return 1
	case (c == '$' || c == '#') && len(rest) > 0:
		if length := bracedName(rest, "_.ABCDEFGHIJKLMNOPQRSTUVWXYZ"); length > 0 {
			return 1 + length
		}
	}
	return bracedName(value[i:], "_.")
}

// bracedName returns the length of a leading {name} of lower-case letters and others.
func bracedName(text []byte, others string) int {
	if text[0] != '{' {
		return 0
	}
	rest := bytes.TrimLeft(text[1:], "abcdefghijklmnopqrstuvwxyz"+others)
	if len(rest) == 0 || rest[0] != '}' {
		return 0
	}
	return len(text) - len(rest) + 1
}
