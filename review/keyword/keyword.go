// Package keyword finds many short words in one pass, whatever their letter case.
//
// Each position's next three bytes are hashed into a table, eight positions at a time and
// without a branch. Few positions pass, and only those are compared with words.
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
	bucketBits = 10
	// Setting this bit in each byte makes letters lower case. What else it merges is told apart later.
	caseBits = 0x2020202020202020
	// The multiplier's low byte is zero, which drops a fourth byte from the product.
	multiplier = 0x3779B100
	// A block of positions is read together with the eight bytes that follow it.
	blockSize  = 64
	windowSize = blockSize + 8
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
		m.passes[hash(head)] = 1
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
					if head&e.mask == e.head && standsAt(text, start+offset, e.word) && !yield(start+offset, int(link-1)) {
						return
					}
					link = e.next
				}
			}
		}
	}
}

// sift returns a bit for each position of a block at which a word may start.
func (m *Matcher) sift(window *[windowSize]byte) (passed uint64) {
	passes := &m.passes
	for at := blockSize - 8; at >= 0; at -= 8 {
		low, high := folded(window[at:at+8]), folded(window[at+4:at+12])
		eight := passes[hash(high>>24)]
		eight = eight*2 + passes[hash(high>>16)]
		eight = eight*2 + passes[hash(high>>8)]
		eight = eight*2 + passes[hash(high)]
		eight = eight*2 + passes[hash(low>>24)]
		eight = eight*2 + passes[hash(low>>16)]
		eight = eight*2 + passes[hash(low>>8)]
		eight = eight*2 + passes[hash(low)]
		passed = passed<<8 | uint64(eight)
	}
	return passed
}

// siftAgain drops the positions whose fourth byte fits no word.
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
