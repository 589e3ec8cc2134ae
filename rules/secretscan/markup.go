package secretscan

import (
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// markedUpValue reads the value of a name that is an element's tag, its last attribute, or the text of the element
// before.
func (s *scan) markedUpValue(name source.Span) (literal, bool) {
	at := ascii.Quote.SkipUpTo(s.text, name.End, 1)
	switch {
	case ascii.Is(s.text, at, "</key>"), ascii.Is(s.text, at, "</name>"):
		at = past(s.text, at, ">")
	case ascii.Byte(s.text, at) == '>' && (at > name.End || s.isTag(name)):
		at++
	default:
		return literal{}, false
	}
	return s.elementText(at)
}

func (s *scan) isTag(name source.Span) bool {
	start := name.Start
	if ascii.Byte(s.text, start-1) == ':' {
		start = ascii.Word.SkipBack(s.text, start-1, longestName)
	}
	return ascii.Byte(s.text, start-1) == '<'
}

// elementText reads the text that comes next in XML, which may have an element of its own.
func (s *scan) elementText(at int) (literal, bool) {
	at = ascii.Space.SkipUpTo(s.text, at, longestGap)
	if ascii.Is(s.text, at, "<value>") || ascii.Is(s.text, at, "<string>") {
		at = ascii.Space.SkipUpTo(s.text, past(s.text, at, ">"), longestGap)
	}
	closing := "</"
	if ascii.Is(s.text, at, "<![CDATA[") {
		at, closing = at+len("<![CDATA["), "]]>"
	}
	end := at
	for end < at+longestValue && (^ascii.LineBreak).At(s.text, end) && s.text[end] != '<' &&
		!ascii.Is(s.text, end, closing) {
		end++
	}
	end = max(at, ascii.Blank.SkipBack(s.text, end, longestGap))
	return literal{Span: between(at, end)}, ascii.Is(s.text, ascii.Space.SkipUpTo(s.text, end, longestGap), closing)
}

// afterAttributes reads the text of an element whose tag or whose "name" is the name, and which has further attributes.
func (s *scan) afterAttributes(name source.Span) (literal, bool) {
	if !s.isTag(name) && !ascii.Is(s.text, name.Start-len(` name="`), ` name="`) {
		return literal{}, false
	}
	for at := name.End; at < min(len(s.text), name.End+distantReach) && s.text[at] != '<'; at++ {
		if s.text[at] == '>' {
			return s.elementText(at + 1)
		}
	}
	return literal{}, false
}
