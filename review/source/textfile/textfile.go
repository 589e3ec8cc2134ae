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

// wideEncoding writes each ASCII character as a unit of several bytes, of which all but one are zero.
type wideEncoding struct {
	encoding.Encoding
	// mark is the byte-order mark, which is one unit long.
	mark string
	// low is where a unit has its least significant byte.
	low int
}

// wideEncodings has UTF-32 first, because its little-endian mark begins with that of UTF-16.
var wideEncodings = []wideEncoding{
	{utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "\xff\xfe\x00\x00", 0},
	{utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), "\x00\x00\xfe\xff", 3},
	{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\xff\xfe", 0},
	{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\xfe\xff", 1},
}

const utf8Mark = "\xef\xbb\xbf"

// Split cuts the byte-order mark off. The encoding leaves bytes as they are, unless they are UTF-16 or UTF-32.
func Split(saved []byte) (mark, body []byte, enc encoding.Encoding) {
	if bytes.HasPrefix(saved, []byte(utf8Mark)) {
		return saved[:len(utf8Mark)], saved[len(utf8Mark):], encoding.Nop
	}
	for _, wide := range wideEncodings {
		if bytes.HasPrefix(saved, []byte(wide.mark)) {
			return saved[:len(wide.mark)], saved[len(wide.mark):], wide.Encoding
		}
	}
	if opening := saved[:min(len(saved), openingBytes)]; bytes.IndexByte(opening, 0) >= 0 {
		for _, wide := range wideEncodings {
			if wide.isMostlyASCII(opening) {
				return nil, saved, wide.Encoding
			}
		}
	}
	return nil, saved, encoding.Nop
}

// openingBytes is how much of a file tells its encoding.
const openingBytes = 512

// isMostlyASCII reports whether most units hold a printable character, and none a control character.
// No text in another encoding looks like that.
func (w wideEncoding) isMostlyASCII(opening []byte) bool {
	const fewestUnits = 4
	width, printable := len(w.mark), 0
	units := len(opening) / width
	for unit := range slices.Chunk(opening[:units*width], width) {
		c := unit[w.low]
		if len(bytes.Trim(unit[:w.low], "\x00"))+len(bytes.Trim(unit[w.low+1:], "\x00")) > 0 || c >= utf8.RuneSelf {
			continue
		}
		if c < ' ' && (c < '\t' || c > '\r') {
			return false
		}
		printable++
	}
	return units >= fewestUnits && printable > units/2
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
