package keyword_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vetdiff/vetdiff/review/keyword"
)

var words = []string{"abc", "ABCA", "a_b", "b\x00\x00", "c  ", "abcabcabcab", "abc"}

func lowerASCII(text []byte) []byte {
	lowered := slices.Clone(text)
	for i, c := range lowered {
		if 'A' <= c && c <= 'Z' {
			lowered[i] += 'a' - 'A'
		}
	}
	return lowered
}

func compareWithPlainSearch(t *testing.T, text []byte) {
	t.Helper()
	var got, want [][2]int
	for at, index := range keyword.New(words).All(text) {
		got = append(got, [2]int{at, index})
	}
	lowered := lowerASCII(text)
	for at := range text {
		for index, word := range words {
			if bytes.HasPrefix(lowered[at:], lowerASCII([]byte(word))) {
				want = append(want, [2]int{at, index})
			}
		}
	}
	if !slices.Equal(got, want) {
		t.Fatalf("in %q: got %v, want %v", text, got, want)
	}
}

func TestAgreesWithPlainSearchAtEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "c", "abc", "ABC", "_", "\x7f", " ", "\x00"}
	for length := range 600 {
		var text []byte
		for len(text) < length {
			text = append(text, pieces[random.IntN(len(pieces))]...)
		}
		compareWithPlainSearch(t, text[:length])
	}
}

func FuzzAll(f *testing.F) {
	f.Add([]byte("abcABCabcab a_b c"))
	f.Fuzz(compareWithPlainSearch)
}
