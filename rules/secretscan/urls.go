package secretscan

import (
	"bytes"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

const (
	urlCharacters    = ascii.Visible &^ ascii.Quote
	longestAuthority = 512
)

// readURL reads the password in scheme://user:password@host.
func (s *scan) readURL(at int) {
	start := at + len("://")
	// A token may stand alone as the user. Hex is passed over, since error trackers publish their projects' keys so.
	user := between(start, ascii.Base64URL.SkipUpTo(s.text, start, longestAuthority))
	if ascii.Byte(s.text, user.End) == '@' && user.End-start >= 20 &&
		len(bytes.TrimLeft(s.source(user), "0123456789abcdef")) > 0 && judge.Value(s.source(user)) == judge.Random {
		s.add(user, &urlPassword, fair)
	}
	s.readAuthority(start, ':')
}

// readOracleURL reads the password in jdbc:oracle:thin:user/password@host.
func (s *scan) readOracleURL(at int) { s.readAuthority(at+len("oracle:thin:"), '/') }

// readDSN reads the password in user:password@tcp(host), the form of Go's MySQL driver.
func (s *scan) readDSN(at int) {
	s.readAuthority((urlCharacters&^ascii.Equals).SkipBack(s.text, at, longestName), ':')
}

func (s *scan) readAuthority(start int, separator byte) {
	split, host := 0, 0
	for at := start; at < start+longestAuthority && s.continuesAuthority(at, split > 0 && host == 0); at++ {
		c := s.text[at]
		if c == separator && split == 0 {
			split = at + 1
		} else if c == '/' && !s.continuesPassword(split, host, at) || host > 0 && (c == '?' || c == ',' || c == ';') {
			break
		}
		if c == '@' && split > 0 {
			host = at + 1
		}
	}
	// A regular expression for addresses has the same marks.
	if host == 0 || bytes.Contains(s.text[start:host], []byte("(?")) {
		return
	}
	secret := between(split, host-1)
	if ascii.Is(s.text, host, "tcp(") {
		host += len("tcp(")
	}
	s.addURLPassword(secret, string(s.text[host:nameCharacters.SkipUpTo(s.text, host, 256)]))
}

// continuesAuthority also lets a password hold letters beyond ASCII, and a quote between two letters or digits.
func (s *scan) continuesAuthority(at int, inPassword bool) bool {
	return urlCharacters.At(s.text, at) || inPassword && (ascii.Byte(s.text, at) >= utf8.RuneSelf ||
		ascii.Quote.At(s.text, at) && (ascii.Alnum|ascii.Foreign).At(s.text, at-1) && ascii.Alnum.At(s.text, at+1))
}

// continuesPassword reports whether a slash is one that base64 brought into a password. After a port it starts the
// path.
func (s *scan) continuesPassword(start, host, slash int) bool {
	return start > 0 && host == 0 && ascii.Base64.Holds(s.text[start:slash]) &&
		!ascii.Digit.Holds(s.text[start:slash]) &&
		ascii.Byte(s.text, (ascii.Base64|ascii.Equals).SkipUpTo(s.text, slash, longestName)) == '@'
}

func (s *scan) addURLPassword(span source.Span, host string) {
	value := s.source(span)
	if decoded, err := url.PathUnescape(string(value)); err == nil {
		value = []byte(decoded)
	}
	grade := judge.Value(value)
	evidence := passwordStrength(value, grade)
	switch {
	case isLocalOrExample(host):
		evidence = min(evidence, fair)
	case grade <= judge.Label && s.holdsCredentials && judge.CouldBePassword(value):
		evidence = fair
	case grade == judge.Words:
		evidence = weak
	}
	s.addOrHide(span, &urlPassword, evidence)
}

func isLocalOrExample(host string) bool {
	return !strings.Contains(host, ".") || strings.HasPrefix(host, "127.") || host == "0.0.0.0" ||
		strings.Contains(host, "example")
}

// readSignature reads the parameter that makes a signed URL work for whoever has it.
func (s *scan) readSignature(at int) {
	name := nameCharacters.SkipBack(s.text, at, longestName)
	if c := ascii.Byte(s.text, name-1); c != '?' && c != '&' && c != ';' || at < s.headersFrom {
		return
	}
	value, found := s.bare(at + bytes.IndexByte(s.text[at:], '=') + 1)
	if s.headersFrom = value.End; found && judge.Value(s.source(value.Span)) == judge.Random {
		s.add(value.Span, &genericSecret, fair)
	}
}
