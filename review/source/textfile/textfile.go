// Package textfile reads text as people save it: with or without a byte-order mark,
// in UTF-16 or UTF-32, with any line ends.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// markedEncodings are the encodings that announce themselves, by their first bytes.
var markedEncodings = []struct {
	mark     string
	encoding encoding.Encoding
}{
	{"\xef\xbb\xbf", encoding.Nop},
	{"\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// Split cuts the byte-order mark off. Without one, the encoding leaves bytes as they are, unless they are UTF-16.
func Split(saved []byte) (mark, body []byte, enc encoding.Encoding) {
	for _, marked := range markedEncodings {
		if bytes.HasPrefix(saved, []byte(marked.mark)) {
			return saved[:len(marked.mark)], saved[len(marked.mark):], marked.encoding
		}
	}
	switch {
	case opensWithWideASCII(saved, 0):
		return nil, saved, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case opensWithWideASCII(saved, 1):
		return nil, saved, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil, saved, encoding.Nop
}

// openingBytes is how much of a file tells its encoding.
const openingBytes = 512

// opensWithWideASCII reports whether most of the opening pairs of bytes hold a printable character at an index
// and a zero beside it, and none a control character. No text in another encoding looks like that.
func opensWithWideASCII(saved []byte, index int) bool {
	const fewestPairs = 4
	opening, printable := saved[:min(len(saved), openingBytes)&^1], 0
	if len(opening) < 2*fewestPairs || bytes.IndexByte(opening, 0) < 0 {
		return false
	}
	for pair := range slices.Chunk(opening, 2) {
		if c := pair[index]; pair[1-index] == 0 && c < ' ' && (c < '\t' || c > '\r') {
			return false
		} else if pair[1-index] == 0 && c < utf8.RuneSelf {
			printable++
		}
	}
	return printable > len(opening)/4
}

// Decode returns the text without its mark and with "\n" for "\r\n". It may share memory with saved.
func Decode(saved []byte) []byte {
	_, saved, enc := Split(saved)
	if enc != encoding.Nop {
		// These decoders replace bad input and never fail.
		saved, _ = enc.NewDecoder().Bytes(saved)
	}
	return UnixLines(saved)
}

// UnixLines returns the text with "\n" for "\r\n". It may share memory with text.
func UnixLines(text []byte) []byte {
	if bytes.IndexByte(text, '\r') < 0 {
		return text
	}
	if EndsLinesWithCR(text) {
		return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// EndsLinesWithCR reports whether the text has the line ends of classic Mac OS, and no others.
func EndsLinesWithCR(text []byte) bool {
	return bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(bytes.TrimSuffix(text, []byte("\r")), '\r') >= 0
}

// NewReader decodes a stream as Decode does, but leaves its line ends alone.
func NewReader(saved io.Reader) io.Reader {
	buffered := bufio.NewReader(saved)
	opening, err := buffered.Peek(openingBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return failedReader{err}
	}
	mark, _, enc := Split(opening)
	_, _ = buffered.Discard(len(mark)) // They have been read.
	return enc.NewDecoder().Reader(buffered)
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) {
	return 0, r.err
}
