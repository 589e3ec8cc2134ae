// Package keyword finds many short words in one pass, whatever their letter case.
//
// Each position's next three bytes are hashed into a bit table. Few positions pass, and
// only those are compared with the words that share the hash.
package keyword

import (
	"encoding/binary"
	"iter"
)

// MinLength is the length of the shortest word that can be found.
const MinLength = 3

const (
	hashBits = 16
	// Setting this bit in each byte makes letters lower case. What else it merges is told apart later.
	caseBits = 0x202020
)

// Matcher finds a fixed list of words. It is safe for concurrent use.
type Matcher struct {
	words  []string
	passes [1 << hashBits]bool
	byHash map[uint16][]int
}

// New prepares a search for words of at least MinLength bytes.
func New(words []string) *Matcher {
	m := &Matcher{words: words, byHash: make(map[uint16][]int, len(words))}
	for index, word := range words {
		h := hash(uint32(word[0]) | uint32(word[1])<<8 | uint32(word[2])<<16)
		m.passes[h] = true
		m.byHash[h] = append(m.byHash[h], index)
	}
	return m
}

func hash(gram uint32) uint16 { return uint16(((gram | caseBits) << 8) * 0x9E3779B1 >> (32 - hashBits)) }

// All yields the offset and the word's index for every occurrence, in order of offset.
func (m *Matcher) All(text []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := 0; at+MinLength <= len(text); at++ {
			var gram uint32
			if at+4 <= len(text) {
				gram = binary.LittleEndian.Uint32(text[at:])
			} else {
				gram = uint32(text[at]) | uint32(text[at+1])<<8 | uint32(text[at+2])<<16
			}
			h := hash(gram)
			if !m.passes[h] {
				continue
			}
			for _, index := range m.byHash[h] {
				if hasFoldedPrefix(text[at:], m.words[index]) && !yield(at, index) {
					return
				}
			}
		}
	}
}

func hasFoldedPrefix(text []byte, word string) bool {
	if len(text) < len(word) {
		return false
	}
	for i := range len(word) {
		if lower(text[i]) != lower(word[i]) {
			return false
		}
	}
	return true
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
