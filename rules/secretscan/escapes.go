package secretscan

import (
	"bytes"
	"sort"
	"strings"

	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// escapeMarks start percent-encoding, string escapes and HTML entities.
const escapeMarks = `%\&`

// readEscapedLines decodes each line that hides a visible character behind an escape, and searches it.
func (s *scan) readEscapedLines() {
	var next [len(escapeMarks)]int
	for i := range next {
		next[i] = -1
	}
	if !s.hasEntities {
		next[strings.IndexByte(escapeMarks, '&')] = len(s.text)
	}
	var line unescaped
	for from := 0; ; {
		for i := range next {
			if next[i] < from {
				next[i] = nextEscape(s.text, from, escapeMarks[i])
			}
		}
		at := min(next[0], next[1], next[2])
		if at == len(s.text) {
			return
		}
		start := from + bytes.LastIndexByte(s.text[from:at], '\n') + 1
		from = past(s.text, at, "\n")
		line.decode(s.text[start:from])
		inner := scan{
			path: s.path, text: line.text, inCode: func(at int) bool { return s.inCode(start + line.original(at)) },
		}
		inner.readKeywords()
		for _, c := range inner.found {
			c.Span = between(start+line.original(c.Start), start+line.original(c.End))
			s.found = append(s.found, c)
		}
		for _, value := range inner.plain {
			s.plain = append(s.plain, between(start+line.original(value.Start), start+line.original(value.End)))
		}
	}
}

// noteEntity spares most files the search for ampersands, which code is full of.
func (s *scan) noteEntity(int) { s.hasEntities = true }

func nextEscape(text []byte, at int, mark byte) int {
	for {
		offset := bytes.IndexByte(text[at:], mark)
		if offset < 0 {
			return len(text)
		}
		at += offset
		// A byte or two among binary data is no hidden text. Tables of it are long, so they get a short cut.
		for at+8 < len(text) && text[at+4] == mark && text[at+1] == 'x' && text[at+5] == 'x' &&
			text[at+2]-'2' > '7'-'2' {
			at += 4
		}
		if c, length := escapeAt(text, at); length > 0 && c != '\\' &&
			(text[at+1] != 'x' || startsEscapedText(text, at)) {
			return at
		}
		at++
	}
}

// startsEscapedText reports whether the eight characters from a position are all visible once decoded.
func startsEscapedText(text []byte, at int) bool {
	for range 8 {
		_, length := escapeAt(text, at)
		if length == 0 && (!ascii.Visible.At(text, at) || text[at] == '\\') {
			return false
		}
		at += max(1, length)
	}
	return true
}

// escapeAt decodes an escape for a printable ASCII character. The length is zero if there is none.
func escapeAt(text []byte, at int) (c byte, length int) {
	switch next := ascii.Byte(text, at+1); ascii.Byte(text, at) {
	case '%':
		return hexEscape(text, at, "%")
	case '\\':
		switch next {
		case '"', '\'', '/', '\\':
			return next, 2
		case 'x':
			return hexEscape(text, at, `\x`)
		case 'u':
			return hexEscape(text, at, `\u00`)
		}
	case '&':
		if next != '#' && next != 'q' && next != 'a' {
			break
		}
		for i, entity := range [...]string{"&quot;", "&#34;", "&#39;", "&#x27;", "&apos;"} {
			if ascii.Is(text, at, entity) {
				return `""'''`[i], len(entity)
			}
		}
	}
	return 0, 0
}

func hexEscape(text []byte, at int, prefix string) (c byte, length int) {
	digits := at + len(prefix)
	if !ascii.Digit.At(text, digits) || !ascii.Hex.At(text, digits+1) || !ascii.Is(text, at, prefix) {
		return 0, 0
	}
	// A hex letter has bit 6 set, and its low four bits are nine less than its value.
	low := text[digits+1]
	if c = text[digits]<<4 | (low&0xf + low>>6*9); c < ' ' || c > '~' {
		return 0, 0
	}
	return c, len(prefix) + 2
}

// unescaped is a decoded line that knows where its bytes came from.
type unescaped struct {
	text []byte
	// After each escape, positions from decoded on stand at saved and on in the original.
	shifts []struct{ decoded, saved int32 }
}

func (u *unescaped) decode(line []byte) {
	u.text, u.shifts = u.text[:0], u.shifts[:0]
	for at := 0; at < len(line); {
		c := line[at]
		if c == '%' || c == '\\' || c == '&' {
			if decoded, length := escapeAt(line, at); length > 0 {
				at += length
				u.text = append(u.text, decoded)
				u.shifts = append(u.shifts, struct{ decoded, saved int32 }{int32(len(u.text)), int32(at)})
				continue
			}
		}
		u.text = append(u.text, c)
		at++
	}
}

func (u *unescaped) original(at int) int {
	after := sort.Search(len(u.shifts), func(i int) bool { return int(u.shifts[i].decoded) > at })
	if after == 0 {
		return at
	}
	shift := u.shifts[after-1]
	return at + int(shift.saved-shift.decoded)
}
