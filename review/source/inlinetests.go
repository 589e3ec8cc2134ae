package source

import (
	"bytes"
	"path"
	"slices"
	"sort"
	"strings"
)

type inlineTestsKey struct{}

// RoleAt is the role of the code at an offset: Test inside a product file's own tests, and else that of the file.
func (f *File) RoleAt(offset int) Role {
	role := RoleOf(f.Path)
	tests := Remember(&f.Memo, inlineTestsKey{}, func() Spans { return InlineTests(f.Path, f.Text) })
	if role == Product && tests.Hold(offset) {
		return Test
	}
	return role
}

// Spans are in order, and do not overlap.
type Spans []Span

// Hold reports whether one of the spans holds an offset.
func (s Spans) Hold(offset int) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].End > offset })
	return i < len(s) && s[i].Start <= offset
}

// InlineTests returns the parts of a file that are built only for its tests: Rust's items under #[cfg(test)] or
// #[test], and Vitest's `if (import.meta.vitest)`. It does not parse, so that a secret detector can ask too.
func InlineTests(filePath string, text []byte) (tests Spans) {
	extension := strings.ToLower(path.Ext(filePath))
	code := lexer{text: text, isRust: extension == ".rs"}
	isScript := slices.Contains([]string{".js", ".jsx", ".mjs", ".ts", ".tsx", ".mts"}, extension)
	if !code.isRust && (!isScript || !bytes.Contains(text, []byte(vitestGuard))) {
		return nil
	}
	for at := code.next(0); at < len(text); at = code.next(at + 1) {
		if isScript && text[at] == 'i' && bytes.HasPrefix(text[at:], []byte(vitestGuard)) ||
			code.isRust && isTestAttribute(text[at:]) {
			tests = append(tests, Span{at, code.itemEnd(at)})
			at = tests[len(tests)-1].End - 1
		}
	}
	return tests
}

const vitestGuard = "if (import.meta.vitest)"

func isTestAttribute(text []byte) bool {
	if text[0] != '#' {
		return false
	}
	const longest = 100
	attribute, _, _ := strings.Cut(string(text[1:min(len(text), longest)]), "]")
	attribute, isAttribute := strings.CutPrefix(strings.ReplaceAll(strings.TrimPrefix(attribute, "!"), " ", ""), "[")
	name, conditions, _ := strings.Cut(attribute, "(")
	if all, isAll := strings.CutPrefix(conditions, "all("); isAll {
		// Conditions that are nested in any(…) or not(…) do not count.
		all, _, _ = strings.Cut(all, "(")
		return isAttribute && name == "cfg" && slices.Contains(strings.Split(strings.TrimRight(all, ")"), ","), "test")
	}
	return isAttribute && (attribute == "cfg(test)" || name == "test" || name == "rstest" ||
		strings.HasSuffix(name, "::test"))
}

// lexer steps over the comments and literals of Rust or JavaScript.
type lexer struct {
	text   []byte
	isRust bool
}

// itemEnd returns the end of what the attribute or the `if` at an offset governs.
func (l lexer) itemEnd(at int) int {
	// An inner attribute governs the rest of its module. Only a field or a variant ends at a comma.
	isInner, isField := bytes.HasPrefix(l.text[at:], []byte("#!")), true
	for depth := 0; at < len(l.text); at = l.next(at + 1) {
		switch c := l.text[at]; c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth < 0 {
				return at
			} else if depth == 0 && c == '}' && !isInner {
				return at + 1
			}
		case '<':
			isField = false
		case ';', ',':
			if depth == 0 && !isInner && (c == ';' || isField) {
				return at + 1
			}
		}
	}
	return len(l.text)
}

// next returns the first offset from one on that is in no comment or literal.
func (l lexer) next(at int) int {
	for at < len(l.text) {
		rest := l.text[at:]
		switch c := rest[0]; {
		case c == '/' && bytes.HasPrefix(rest, []byte("//")):
			at = l.past(at, "\n")
		case c == '/' && bytes.HasPrefix(rest, []byte("/*")):
			at = l.past(at+len("/*"), "*/")
		case c == 'r' && l.isRust && bytes.HasPrefix(bytes.TrimLeft(rest[1:], "#"), []byte(`"`)):
			quote := bytes.IndexByte(rest, '"')
			at = l.past(at+quote+1, `"`+string(rest[1:quote]))
		case c == '\'' && l.isRust && len(rest) > 2 && rest[1] != '\\' && rest[2] != '\'':
			at++ // A lifetime, or a character beyond ASCII.
			if rest[1] >= 0x80 {
				at = l.past(at, "'")
			}
		case c == '"' || c == '\'' || c == '`':
			at = l.literalEnd(at)
		default:
			return at
		}
	}
	return len(l.text)
}

func (l lexer) literalEnd(at int) int {
	quote := l.text[at]
	for at++; at < len(l.text) && l.text[at] != quote && (l.text[at] != '\n' || l.isRust || quote == '`'); at++ {
		if l.text[at] == '\\' {
			at++
		}
	}
	return at + 1
}

func (l lexer) past(at int, mark string) int {
	if i := bytes.Index(l.text[at:], []byte(mark)); i >= 0 {
		return at + i + len(mark)
	}
	return len(l.text)
}
