package secretscan

import (
	"bytes"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

const (
	// Between a key's lines there may be quotes, escapes and indentation, and before them headers.
	longestHeaders = 240
	shortestLine   = 32
	shortestKey    = 60
)

// readPEM reads an armoured key, however the code around it breaks its lines.
func (s *scan) readPEM(at int) {
	if !ascii.Is(s.text, at, "PRIVATE KEY") {
		return
	}
	label := (ascii.Upper | ascii.Digit | ascii.Blank).SkipBack(s.text, at, 32)
	labelEnd := (ascii.Upper | ascii.Blank).SkipUpTo(s.text, at, 32)
	if !ascii.Is(s.text, ascii.Blank.Skip(s.text, label), "BEGIN ") || !ascii.Is(s.text, labelEnd, "----") {
		return
	}
	body, length := s.keyBody(ascii.Hyphen.SkipUpTo(s.text, labelEnd, 5))
	if length < shortestKey {
		return
	}
	span := between(ascii.Hyphen.SkipBack(s.text, label, 5), body.End)
	first := s.text[body.Start:ascii.Base64.SkipUpTo(s.text, body.Start, 64)]
	decoded := decodeBase64(first)
	switch {
	case bytes.Contains(s.text[label:body.Start], []byte("ENCRYPTED")):
		s.add(span, &privateKey, fair)
	case isPrivateDER(decoded), ascii.Is(decoded, 0, "openssh-key-v1\x00\x00\x00\x00\x04none"), isPGPSecretKey(decoded):
		s.add(span, &privateKey, strong)
	case ascii.Is(decoded, 0, "openssh-key-v1"), judge.Generated(first):
		s.add(span, &privateKey, fair)
	}
}

// keyBody finds the lines of base64 that follow a position, and counts their characters.
func (s *scan) keyBody(at int) (body source.Span, length int) {
	text := s.text[:min(len(s.text), at+rule.MaxSecretReach/2)]
	// tail is the end of the last run of any length, which belongs to the key if the END line comes next.
	tail := 0
	for lastEnd := at; at < min(len(text), lastEnd+longestHeaders); {
		if ascii.Is(text, at, "----") {
			body.End = max(body.End, tail)
			break
		}
		if text[at] == '\\' && ascii.Byte(text, at+1) != '/' {
			at += 2
			continue
		}
		end := (ascii.Base64 | ascii.Equals).Skip(text, at)
		if end-at >= shortestLine && !ascii.Hex.Holds(text[at:end]) {
			if length == 0 {
				body.Start = at
			}
			body.End, lastEnd, length = end, end, length+end-at
		} else if end-at > 1 {
			tail = end
		}
		at = max(end, at+1)
	}
	return body, length
}

// isPrivateDER recognises the start of PKCS #1, PKCS #8 and SEC 1: a sequence that opens with a version number.
func isPrivateDER(der []byte) bool {
	if len(der) < 12 || der[0] != 0x30 || der[1] > 0x82 {
		return false
	}
	content := 2 + max(0, int(der[1])-0x80)
	return ascii.Is(der, content, "\x02\x01\x00\x30") || ascii.Is(der, content, "\x02\x01\x00\x02") ||
		ascii.Is(der, content, "\x02\x01\x01\x04")
}

func isPGPSecretKey(packet []byte) bool {
	return len(packet) > 0 && (packet[0] == 0xc5 || packet[0]&0xfc == 0x94)
}

func (s *scan) readPuTTY(at int) {
	start := ascii.Space.SkipUpTo(s.text, (ascii.Digit|ascii.Blank).SkipUpTo(s.text, at+len("private-lines:"), 8),
		longestGap)
	if end := wrappedBase64End(s.text, start); end-start >= shortestLine {
		s.add(between(start, end), &privateKey, strong)
	}
}

// readStaticKey reads OpenVPN's shared key, which is lines of hex.
func (s *scan) readStaticKey(at int) {
	start := ascii.Space.SkipUpTo(s.text, ascii.Hyphen.SkipUpTo(s.text, at+len("static key v1"), 5), longestGap)
	body := bytes.TrimSpace(s.text[start:(ascii.Hex|ascii.Space).SkipUpTo(s.text, start, longestValue)])
	if len(body) >= shortestKey && judge.Generated(body) {
		s.add(between(start, start+len(body)), &privateKey, strong)
	}
}

// readXMLKey reads .NET's RSAKeyValue, whose private part runs from P to D.
func (s *scan) readXMLKey(at int) {
	const reach = 4 << 10
	if at < s.keysFrom {
		return
	}
	from := max(s.keysFrom, at-reach)
	s.keysFrom = past(s.text[:min(len(s.text), at+reach)], at, "</D>")
	end := s.keysFrom - len("</D>")
	if start := bytes.LastIndex(s.text[from:at], []byte("<P>")); start >= 0 && ascii.Is(s.text, end, "</D>") &&
		end-at >= shortestKey {
		s.add(between(from+start+len("<P>"), end), &privateKey, strong)
	}
}

// readJWK reads the private fields of the object that holds a "kty".
func (s *scan) readJWK(at int) {
	const reach = 8 << 10
	if at < s.keysFrom || ascii.Word.At(s.text, at-1) ||
		ascii.Byte(s.text, ascii.Quote.SkipUpTo(s.text, at+len("kty"), 1)) != ':' {
		return
	}
	start := max(s.keysFrom, at-reach)
	start += bytes.LastIndexByte(s.text[start:at], '{') + 1
	s.keysFrom = past(s.text[:min(len(s.text), at+reach)], at, "}")
	for at = start; at < s.keysFrom; at++ {
		name := between(at, ascii.Word.Skip(s.text, at))
		at = name.End
		field := string(s.source(name))
		if field == "" || len(field) > 2 || !listed(" d k p q dp dq qi ", field) {
			continue
		}
		colon := ascii.Quote.SkipUpTo(s.text, at, 1)
		value, _, found := s.quoted(ascii.Space.SkipUpTo(s.text, colon+1, longestGap))
		switch {
		case !found || ascii.Byte(s.text, colon) != ':' || judge.Value(s.source(value)) != judge.Random:
		case field == "d" || field == "k":
			s.add(value, &privateKey, strong)
		default:
			s.add(value, &privateKey, hidden)
		}
	}
}
