// Package keyword finds many short words in one pass, whatever their letter case.
//
// At every second position, three bytes are hashed into a table of the words' first three bytes
// and of the three after their first. That takes no branch. Few positions pass, and only those
// are compared with words.
package keyword

import (
	"encoding/binary"
	"iter"
	"math/bits"
)

// MinLength is the length of the shortest word that can be found.
const MinLength = 3

const (
	hashBits   = 16
	bucketBits = 11
	// Setting this bit in each byte makes letters lower case. What else it merges is told apart later.
	caseBits = 0x2020202020202020
	// The multiplier's low byte is zero, which drops a fourth byte from the product.
	multiplier = 0x3779B100
	// A block of positions is read together with the eight bytes that follow it.
	blockSize  = 64
	windowSize = blockSize + 8
)

// The bits of an entry of Matcher.passes, in the order of the positions that they stand for.
const (
	startsBefore = 1 << iota
	startsHere
)

// Matcher finds a fixed list of words. It is safe for concurrent use.
type Matcher struct {
	passes [1 << hashBits]uint8
	// buckets and entry.next hold an index into entries plus one, so that zero ends a chain.
	buckets [1 << bucketBits]int32
	// fourths has a bit for the low five bits of each fourth byte that a bucket's words allow.
	fourths [1 << bucketBits]uint32
	entries []entry
}

type entry struct {
	word string
	// head holds the word's first eight bytes with caseBits set, and mask says which of them exist.
	head, mask uint64
	next       int32
}

// New prepares a search for words of at least MinLength bytes.
func New(words []string) *Matcher {
	m := &Matcher{entries: make([]entry, len(words))}
	for index := len(words) - 1; index >= 0; index-- {
		var first [8]byte
		mask := ^uint64(0) >> (64 - 8*copy(first[:], words[index]))
		head := folded(first[:]) & mask
		m.passes[hash(head)] |= startsHere
		if len(words[index]) > MinLength {
			m.passes[hash(head>>8)] |= startsBefore
		} else {
			for next := range uint64(256) {
				m.passes[hash(head>>8|(next|' ')<<16)] |= startsBefore
			}
		}
		bucket := bucketOf(head)
		m.entries[index] = entry{words[index], head, mask, m.buckets[bucket]}
		m.buckets[bucket] = int32(index + 1)
		m.fourths[bucket] |= 1 << fourth(head)
		if len(words[index]) == MinLength {
			m.fourths[bucket] = ^uint32(0)
		}
	}
	return m
}

func folded(eight []byte) uint64 { return binary.LittleEndian.Uint64(eight) | caseBits }

func hash(head uint64) uint32 { return uint32(head) * multiplier >> (32 - hashBits) }

func bucketOf(head uint64) uint32 { return hash(head) >> (hashBits - bucketBits) }

func fourth(head uint64) uint64 { return head >> 24 & 31 }

// All yields the offset and the word's index for every occurrence, in order of offset, then of index.
func (m *Matcher) All(text []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		var padded [windowSize]byte
		for start := 0; start < len(text); start += blockSize {
			window := &padded
			if len(text)-start >= windowSize {
				window = (*[windowSize]byte)(text[start:])
			} else {
				clear(padded[copy(padded[:], text[start:]):])
			}
			for passed := m.siftAgain(window, m.sift(window)); passed != 0; passed &= passed - 1 {
				offset := bits.TrailingZeros64(passed)
				head := folded(window[offset:])
				for link := m.buckets[bucketOf(head)]; link != 0; {
					e := &m.entries[link-1]
					if head&e.mask == e.head && standsAt(text, start+offset, e.word) &&
						!yield(start+offset, int(link-1)) {
						return
					}
					link = e.next
				}
			}
		}
	}
}

// sift returns a bit for each position of a block at which a word may start. It looks only at the odd ones.
func (m *Matcher) sift(window *[windowSize]byte) (passed uint64) {
	passes := &m.passes
	for at := blockSize - 16; at >= 0; at -= 16 {
		a, b, c := folded(window[at+1:at+9]), folded(window[at+7:at+15]), folded(window[at+13:at+21])
		low := uint64(passes[hash(a)]) + 4*uint64(passes[hash(a>>16)]) + 16*uint64(passes[hash(a>>32)]) +
			64*uint64(passes[hash(b)])
		high := uint64(passes[hash(b>>16)]) + 4*uint64(passes[hash(b>>32)]) + 16*uint64(passes[hash(c)]) +
			64*uint64(passes[hash(c>>16)])
		passed = passed<<16 | high<<8 | low
	}
	return passed
}

// siftAgain drops the positions whose first and fourth bytes fit no word.
func (m *Matcher) siftAgain(window *[windowSize]byte, passed uint64) (kept uint64) {
	for ; passed != 0; passed &= passed - 1 {
		offset := bits.TrailingZeros64(passed) % blockSize
		head := folded(window[offset : offset+8])
		kept |= uint64(m.fourths[bucketOf(head)]>>fourth(head)&1) << offset
	}
	return kept
}

func standsAt(text []byte, at int, word string) bool {
	if len(text)-at < len(word) {
		return false
	}
	for i := range len(word) {
		if c := text[at+i]; c != word[i] && lower(c) != lower(word[i]) {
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
