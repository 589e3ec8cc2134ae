package secretscan

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
	"github.com/vetdiff/vetdiff/rules/secretscan/provider"
)

// partnerReach is how far from an identifier its secret half is looked for.
const partnerReach = 400

// anchoredShape is a shape with the literal by which it is found, at most lead bytes from its start.
type anchoredShape struct {
	issued
	shape  provider.Shape
	anchor string
	lead   int
}

func eachFormat(yield func(issued) bool) {
	for _, group := range provider.Groups() {
		for i := range group {
			for j := range group[i].Formats {
				if !yield(issued{&group[i], &group[i].Formats[j]}) {
					return
				}
			}
		}
	}
}

func anchoredShapes() []anchoredShape {
	shapes := make([]anchoredShape, 0, 320)
	for row := range eachFormat {
		if row.format.Named != "" {
			continue
		}
		for shape := range strings.SplitSeq(row.format.Shapes, " ") {
			anchor, lead := provider.Shape(shape).Anchor()
			shapes = append(shapes, anchoredShape{row, provider.Shape(shape), anchor, lead})
		}
	}
	return shapes
}

// readToken matches a provider's shape around a hit of its anchor.
func (s *scan) readToken(a *anchoredShape, at int) {
	if at < s.tokensFrom || !ascii.Is(s.text, at, a.anchor) {
		return
	}
	for start := max(0, at-a.lead); start <= at; start++ {
		// Only a checksum can show that a token starts in the middle of a word.
		isGlued := a.shape[0] != '/' && !ascii.StartsWord(s.text, start)
		if isGlued && (a.format.Check == nil || a.format.Evidence != provider.Distinctive) {
			continue
		}
		match, ok := a.shape.MatchAt(s.text, start)
		ok = ok && (!isGlued || a.format.Check(s.text[match.Start:match.End]))
		if ok && match.End > at {
			s.tokensFrom = match.End
			s.addToken(a.issued, between(match.Start, match.End), match.Body,
				s.insideEncodedData(between(start, match.End)))
			return
		}
		if match.End-at > 1024 {
			s.tokensFrom = match.End
		}
	}
}

func (s *scan) addToken(row issued, span source.Span, body []byte, inData bool) {
	evidence := none
	switch format := row.format; {
	case format.Evidence == provider.Public || !judge.Generated(body):
	case format.Check != nil && format.Check(s.source(span)):
		evidence = certain
	case format.Evidence != provider.Distinctive && inData:
		return
	case format.Evidence == provider.Identifier:
		evidence = weak
		if partner, found := s.partner(span, format.Partner); found {
			s.found = append(s.found, candidate{Span: span, strength: hidden, issued: row})
			span, evidence = partner, certain
		}
	case format.Check != nil, format.Evidence == provider.Limited:
		evidence = fair
	case format.Evidence == provider.Likely:
		evidence = strong
	case inData:
		evidence = weak
	default:
		evidence = certain
	}
	s.found = append(s.found, candidate{Span: span, strength: evidence, issued: row})
}

// insideEncodedData reports whether a match is part of a longer run of base64, where any short prefix comes up by
// chance.
func (s *scan) insideEncodedData(span source.Span) bool {
	const reach = 24
	alphabet := ascii.Base64
	if !alphabet.Holds(s.source(span)) {
		alphabet = ascii.Base64URL
	}
	before := s.text[alphabet.SkipBack(s.text, span.Start, reach):span.Start]
	after := s.text[span.End:alphabet.SkipUpTo(s.text, span.End, reach)]
	return len(before) == reach && judge.Value(before) == judge.Random ||
		len(after) == reach && judge.Value(after) == judge.Random
}

// partner finds the secret half of a pair: the first after its identifier, or else the last before it.
func (s *scan) partner(id source.Span, shape provider.Shape) (partner source.Span, found bool) {
	for at := max(0, id.Start-partnerReach); at < min(len(s.text), id.End+partnerReach); at++ {
		if at == id.Start || !ascii.StartsWord(s.text, at) || ascii.PlusSlash.At(s.text, at-1) ||
			ascii.Byte(s.text, at-1) == '\\' {
			continue
		}
		match, ok := shape.MatchAt(s.text, at)
		if ok && !ascii.LowerHex.Holds(match.Body) && judge.Value(match.Body) == judge.Random {
			if partner, found = between(match.Start, match.End), true; at > id.Start {
				break
			}
		}
	}
	return partner, found
}

// namedFormat finds the provider of a value whose shape says too little without its name.
func namedFormat(name string, value []byte) (issued, bool) {
	for row := range eachFormat {
		for hint := range strings.FieldsSeq(row.format.Named) {
			if !strings.Contains(name, hint) {
				continue
			}
			for shape := range strings.SplitSeq(row.format.Shapes, " ") {
				if provider.Shape(shape).Fits(value) {
					return row, true
				}
			}
		}
	}
	return issued{}, false
}
