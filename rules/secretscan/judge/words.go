package judge

import (
	_ "embed"

	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

//go:generate go run ./countletters $GOROOT/src/ letters.bin

// letters holds a signed byte for each triple of symbols, in quarters of a bit.
//
//go:embed letters.bin
var letters string

const (
	symbols = 27
	// People seldom change case or switch between letters and digits; generators do so all the time.
	switchCost = 2.5
)

// wordiness is the evidence, in bits, that people wrote the letters of a value. It is negative for random ones.
func wordiness(value []byte) float64 {
	bits := 0.0
	for at := 0; at < len(value); {
		end := ascii.WordEnd(value, at)
		if end == at {
			at++
			continue
		}
		if ascii.Alnum.At(value, at-1) {
			bits -= switchCost
		}
		bits += wordBits(value[at:end])
		at = end
	}
	return bits
}

func wordBits(word []byte) float64 {
	quarters, before := 0, 0
	for _, c := range word {
		triple := before*symbols + int(ascii.ToLower(c)-'a'+1)
		quarters += int(int8(letters[triple]))
		before = triple % (symbols * symbols)
	}
	bits := float64(quarters+int(int8(letters[before*symbols]))) / 4
	if len(word) <= 2 {
		// Any one or two letters abbreviate something.
		return max(-1, min(bits, 0))
	}
	return bits
}

// patterned reports whether most of a value repeats or counts, as "xxxxxxxx", "abcd1234" and "hahahaha" do.
func patterned(value []byte) bool {
	regular := 0
	for i := 2; i < len(value); i++ {
		a, b, c := ascii.ToLower(value[i-2]), ascii.ToLower(value[i-1]), ascii.ToLower(value[i])
		switch step := int8(c - b); {
		case step == int8(b-a) && -1 <= step && step <= 1:
			regular++
		case i >= 3 && c == a+1 && b == ascii.ToLower(value[i-3])+1:
			regular++
		case repeatsEarlier(value, i):
			regular++
		}
	}
	return regular > 0 && regular*5 >= len(value)*2-1
}

// repeatsEarlier reports whether the three bytes that end at i also stand shortly before.
func repeatsEarlier(value []byte, i int) bool {
	for j := i - 2; j >= max(2, i-16); j-- {
		if value[j] == value[i] && value[j-1] == value[i-1] && value[j-2] == value[i-2] {
			return true
		}
	}
	return false
}
