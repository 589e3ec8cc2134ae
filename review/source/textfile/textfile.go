// Package textfile reads text as people save it: with or without a byte-order mark,
// in UTF-16, with any line ends.
package textfile

import (
	"bytes"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// markedEncodings are the encodings that announce themselves, by their first bytes.
var markedEncodings = []struct {
	mark     string
	encoding encoding.Encoding
}{
	{"\xef\xbb\xbf", encoding.Nop},
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// Split cuts the byte-order mark off. Without one, the encoding leaves bytes as they are.
func Split(saved []byte) (mark, body []byte, enc encoding.Encoding) {
	for _, marked := range markedEncodings {
		if bytes.HasPrefix(saved, []byte(marked.mark)) {
			return saved[:len(marked.mark)], saved[len(marked.mark):], marked.encoding
		}
	}
	return nil, saved, encoding.Nop
}

// Decode returns the text without its mark and with "\n" for "\r\n". It may share memory with saved.
func Decode(saved []byte) []byte {
	if mark, _, _ := Split(saved); mark != nil {
		// These decoders replace bad input and never fail.
		saved, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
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
	return transform.NewReader(saved, unicode.BOMOverride(transform.Nop))
}
