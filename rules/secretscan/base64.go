package secretscan

import (
	"bytes"
	"encoding/base64"

	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

const (
	anyBase64 = ascii.Base64 | ascii.Base64URL
	// Every run of shortestEncoded characters covers one of the probes that are taken probeStride apart.
	probeLength, probeStride = 8, 21
	// A Kubernetes Secret encodes files that hold base64 themselves.
	encodingLayers  = 2
	shortestEncoded = probeLength + probeStride - 1
)

// readBase64 decodes each run of base64 that holds text or a key, and searches it.
func (s *scan) readBase64(layers int) {
	text := s.text
	for at := 0; at+probeLength <= len(text); at += probeStride {
		// A long enough run also covers the eight bytes on one side of the probe or the other.
		if !anyBase64.HoldsEight(text, at) || !anyBase64.HoldsEight(text, at-probeLength) &&
			!anyBase64.HoldsEight(text, at+probeLength) {
			continue
		}
		start, end := anyBase64.SkipBack(text, at, probeStride), anyBase64.Skip(text, at+probeLength)
		if ascii.IsSpaceEscape(text, start-1) {
			start++
		}
		if end-start >= shortestEncoded {
			end = s.readEncodedRun(start, end, layers)
		}
		at = max(at, end-probeStride)
	}
}

// readEncodedRun returns how far it has read.
func (s *scan) readEncodedRun(start, end, layers int) int {
	// Most long runs are identifiers. In base64 of ASCII, each fourth character is from the alphabet's first half.
	if t := s.text[start:end]; t[0] != 'M' && max(t[0], t[4], t[8], t[12], t[16], t[20]) > 'f' {
		return end
	}
	var buffer [24]byte
	opening := decodeInPlace(buffer[:copy(buffer[:], s.text[start:end])])
	if isPrivateDER(opening) {
		if end = wrappedBase64End(s.text, start); end-start >= shortestKey {
			s.add(between(start, end), &privateKey, strong)
		}
		return end
	}
	if !(ascii.Visible | ascii.Space).Holds(opening) {
		return end
	}
	end = wrappedBase64End(s.text, start)
	inner := &scan{path: s.path, text: decodeBase64(s.text[start:end]), inCode: func(int) bool { return false }}
	if inner.readKeywords(); layers > 1 {
		inner.readBase64(layers - 1)
	}
	run := between(start, end)
	for _, c := range inner.settled() {
		// The whole run is masked, since any part of it can be decoded.
		if c.Span = run; c.strength != none {
			s.found = append(s.found, c)
		}
	}
	return end
}

// wrappedBase64End returns the end of a run, following it over line breaks while its lines are full.
func wrappedBase64End(text []byte, at int) int {
	for {
		end := anyBase64.Skip(text, at)
		next := ascii.Space.SkipUpTo(text, end, longestGap)
		rest := ascii.Equals.SkipUpTo(text, anyBase64.Skip(text, next), 2)
		isFull := end-at == 60 || end-at == 64 || end-at == 76
		if !isFull || !ascii.LineBreak.At(text, end) || rest == next ||
			rest < len(text) && !(ascii.LineBreak|ascii.Quote).At(text, rest) ||
			ascii.Is(text, next, "---") {
			return ascii.Equals.SkipUpTo(text, end, 2)
		}
		at = next
	}
}

// decodeBase64 decodes either alphabet as far as it can, passing over padding and white space.
func decodeBase64(encoded []byte) []byte { return decodeInPlace(bytes.Clone(encoded)) }

func decodeInPlace(text []byte) []byte {
	standard := text[:0]
	for _, c := range text {
		switch {
		case ascii.Base64.Has(c):
			standard = append(standard, c)
		case c == '-':
			standard = append(standard, '+')
		case c == '_':
			standard = append(standard, '/')
		}
	}
	// The decoder writes behind where it reads. What comes before an error is all there is to search.
	length, _ := base64.RawStdEncoding.Decode(text, standard)
	return text[:length]
}
