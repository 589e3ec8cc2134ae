package javascript

import (
	"bytes"

	g "github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
)

// Scripts blanks all of a Vue or Svelte file but its scripts, so that offsets and lines stay.
// It also returns the grammar that reads them.
func Scripts(component []byte) ([]byte, *g.Grammar) {
	scripts, lower := bytes.Repeat([]byte{' '}, len(component)), make([]byte, len(component))
	for at, c := range component {
		if c == '\n' {
			scripts[at] = c
		}
		if lower[at] = c; 'A' <= c && c <= 'Z' {
			lower[at] += 'a' - 'A'
		}
	}
	after := func(from int, mark string) int {
		if found := bytes.Index(lower[from:], []byte(mark)); found >= 0 {
			return from + found + len(mark)
		}
		return len(lower)
	}
	grammar := Grammar
	for at := after(0, "<"); at < len(lower); at = after(at, "<") {
		switch rest := lower[at:]; {
		case bytes.HasPrefix(rest, []byte("!--")):
			at = after(at, "-->")
		case bytes.HasPrefix(rest, []byte("script")) && len(rest) > 6 && (rest[6] == '>' || rest[6] <= ' '):
			tag := rest[:tagLength(rest)]
			start := at + len(tag)
			if at = start; bytes.HasSuffix(tag, []byte("/>")) {
				continue
			}
			at = after(start, "</script")
			copy(scripts[start:], component[start:start+len(bytes.TrimSuffix(lower[start:at], []byte("</script")))])
			if _, lang, found := bytes.Cut(tag, []byte("lang=")); found {
				if lang = bytes.TrimLeft(lang, `"'`); bytes.HasPrefix(lang, []byte("tsx")) {
					grammar = TSX
				} else if bytes.HasPrefix(lang, []byte("t")) {
					grammar = TypeScript
				}
			}
		}
	}
	return scripts, grammar
}

// tagLength finds the end of an opening tag, whose quoted attributes may hold ">".
func tagLength(tag []byte) int {
	var quote byte
	for at, c := range tag {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return at + 1
		}
	}
	return len(tag)
}
