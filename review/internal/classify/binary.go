// Package classify tells which files are passed over on purpose.
package classify

import (
	"bytes"
	"unicode/utf8"
)

const sampleBytes = 8000

// IsBinary reports whether decoded content is no text. A stray NUL is not enough,
// and no number of them is for source code that is otherwise valid UTF-8.
func IsBinary(content []byte, isSource bool) bool {
	sample := content[:min(len(content), sampleBytes)]
	if bytes.IndexByte(sample, 0) < 0 || isSource && utf8.Valid(content) {
		return false
	}
	controls, invalid := 0, 0
	for _, r := range string(sample) {
		if r == utf8.RuneError {
			invalid++
		} else if r < ' ' && (r < '\t' || r > '\r') && r != '\x1b' {
			controls++
		}
	}
	// A tenth of compressed data is control bytes. The sample's last character may be cut.
	const stray = 2
	percent := controls * 100 / len(sample)
	return controls > stray && (percent > 30 || percent > 3 && invalid >= utf8.UTFMax)
}
