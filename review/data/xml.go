package data

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// XML returns a Map that holds the root element. An element is a Map of its attributes and elements by their
// local names, with any text in its Value. One that has only text is a Scalar.
func XML(file *source.File) (*Node, error) {
	decoder := xml.NewDecoder(bytes.NewReader(AsUTF8(file.Text)))
	decoder.Entity = xml.HTMLEntity
	// The text was decoded when it was read, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	open := []*Node{{Kind: Map, Span: source.Span{End: len(file.Text)}}}
	var text []byte
	for {
		start, top := int(decoder.InputOffset()), open[len(open)-1]
		token, err := decoder.Token()
		span := source.Span{Start: start, End: int(decoder.InputOffset())}
		if errors.Is(err, io.EOF) {
			return top, nil
		} else if err != nil {
			return nil, ErrorAt(file, span.End, "this is not valid XML")
		}
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > MaxDepth {
				return nil, tooDeep(file, start)
			}
			element := &Node{Kind: Map, Key: token.Name.Local, KeyStart: start, Span: span}
			for _, attribute := range token.Attr {
				element.Children = append(element.Children,
					&Node{Kind: Scalar, Key: attribute.Name.Local, KeyStart: start, Value: attribute.Value, Span: span})
			}
			top.Children, open, text = append(top.Children, element), append(open, element), text[:0]
		case xml.CharData:
			text = append(text, token...)
		case xml.EndElement:
			if top.Value, top.Span.End = strings.TrimSpace(string(text)), span.End; len(top.Children) == 0 {
				top.Kind = Scalar
			}
			open, text = open[:len(open)-1], text[:0]
		}
	}
}
