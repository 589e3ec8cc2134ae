package tree

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// nameFilter is a Bloom filter of a file's names, and of each pair of a word that declares and the name after it.
// It takes about an eighth of a large file's size, and holds no text.
type nameFilter []byte

// elementBytes is the size of the part of a filter that holds all the bits of one name.
const elementBytes = 8

const spreader = 0x9E3779B97F4A7C15

func hashWord[T string | []byte](word T) uint64 {
	hash := uint64(len(word))
	for i := range len(word) {
		hash = hash*131 + uint64(word[i])
	}
	return hash * spreader
}

func hashPair(first, second uint64) uint64 { return (bits.RotateLeft64(first, 29) ^ second) * spreader }

// hashPhrase returns what a filter holds for a word or a pair. A name with signs in it, such as "$a" or "a$b", is known
// by its first word. One that is all signs has no hash.
func hashPhrase(phrase string) (_ uint64, hasHash bool) {
	first, name, isPair := strings.Cut(phrase, " ")
	if !isPair {
		name = phrase
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return r < 0x80 && !source.IsNamePart(byte(r)) })
	switch {
	case len(words) == 0:
		return 0, false
	case isPair:
		return hashPair(hashWord(first), hashWord(words[0])), true
	}
	return hashWord(words[0]), true
}

// place returns the element of the filter that a hash belongs to, and its four bits there.
func (f nameFilter) place(hash uint64) (element []byte, mask uint64) {
	mask = 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63) | 1<<(hash>>40&63)
	return f[(hash>>16&uint64(len(f)/elementBytes-1))*elementBytes:], mask
}

func (f nameFilter) add(hash uint64) {
	element, mask := f.place(hash)
	binary.LittleEndian.PutUint64(element, binary.LittleEndian.Uint64(element)|mask)
}

func (f nameFilter) mayHold(hash uint64) bool {
	if len(f) < elementBytes {
		return false
	}
	element, mask := f.place(hash)
	return binary.LittleEndian.Uint64(element)&mask == mask
}

func newNameFilter(text []byte) nameFilter {
	filter := make(nameFilter, elementBytes<<bits.Len(uint(min(len(text)/32, len(text)/128+32))))
	var before declarers
	for at := 0; at < len(text); {
		start := at
		for at < len(text) && source.IsNamePart(text[at]) {
			at++
		}
		if at == start {
			at++
			before.passSign(text[start])
			continue
		}
		hash := hashWord(text[start:at])
		filter.add(hash)
		for _, declarer := range [...]uint64{before.adjacent, before.distant} {
			if declarer != 0 {
				filter.add(hashPair(declarer, hash))
			}
		}
		if before.passWord(text[start:at], hash); before.adjacent != 0 && opensGroup(text[start:at], text[at:]) {
			before.group = hash
		}
	}
	return filter
}

// declarers holds the hashes of the words that may declare the next name of a text. Each is 0 if there is none.
type declarers struct {
	// adjacent stands just before the name, and distant anywhere earlier in the same header.
	adjacent, distant uint64
	// group has opened a bracket in which it declares the first name of each line, as Go's `var (` does.
	group uint64
	// atLineStart says that nothing has come since a line break.
	atLineStart bool
}

func (d *declarers) passWord(word []byte, hash uint64) {
	if d.adjacent, d.atLineStart = 0, false; source.DeclaresLater(string(word)) {
		d.distant = hash
	} else if source.Declares(string(word)) {
		d.adjacent = hash
	}
}

func (d *declarers) passSign(sign byte) {
	switch sign {
	case ' ', '\t', '&': // as in "function &find"
	case '\n':
		d.adjacent = d.group
	case '(':
		d.adjacent = 0
	case ')':
		if d.adjacent = hashWord(")"); d.atLineStart {
			d.group = 0
		}
	case '{', ';', '=':
		d.adjacent, d.distant = 0, 0
	default:
		d.adjacent = 0
	}
	d.atLineStart = sign == '\n'
}

// opensGroup is false for a function without a name, whose bracket holds its parameters.
func opensGroup(declarer, rest []byte) bool {
	return !bytes.HasPrefix(declarer, []byte("func")) && bytes.HasPrefix(bytes.TrimLeft(rest, " \t"), []byte("("))
}
