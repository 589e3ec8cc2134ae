package source

import (
	"iter"
	"strings"
	"unsafe"
)

// IsNamePart reports whether a byte can be part of an identifier.
func IsNamePart(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
}

// Declares reports whether a word is one that opens the declaration of the name right after it.
func Declares(word string) bool {
	switch word {
	case "class", "const", "def", "func", "function", "interface", "trait", "type", "var":
		return true
	}
	return false
}

// DeclaresLater reports whether a word declares a name that may come after some types, as in `fun <T> List<T>.last(`.
func DeclaresLater(word string) bool { return word == "fun" || word == "static" }

// Words yields each offset at which a text holds a word that is not part of a longer name.
func Words(text, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			at := strings.Index(text[from:], word)
			if at < 0 {
				return
			}
			start, end := from+at, from+at+len(word)
			startsName := start == 0 || !IsNamePart(word[0]) || !IsNamePart(text[start-1])
			endsName := end == len(text) || !IsNamePart(word[len(word)-1]) || !IsNamePart(text[end])
			if from = start + 1; startsName && endsName && !yield(start) {
				return
			}
		}
	}
}

// HasWord reports whether Words finds anything.
func HasWord(text, word string) bool {
	for range Words(text, word) {
		return true
	}
	return false
}

// String returns the file's text without copying it. Nothing changes a file's text once it is masked.
func (f *File) String() string { return unsafe.String(unsafe.SliceData(f.Text), len(f.Text)) }

// HasWord reports whether the file holds a word that is not part of a longer name.
func (f *File) HasWord(word string) bool { return HasWord(f.String(), word) }
