package secretscan

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

const (
	urlCharacters    = ascii.Visible &^ ascii.Quote
	longestAuthority = 512
)

// readURL reads the password in scheme://user:password@host.
func (s *scan) readURL(at int) { s.readAuthority(at+len("://"), ':') }

// readOracleURL reads the password in jdbc:oracle:thin:user/password@host.
func (s *scan) readOracleURL(at int) { s.readAuthority(at+len("oracle:thin:"), '/') }

// readDSN reads the password in user:password@tcp(host), the form of Go's MySQL driver.
func (s *scan) readDSN(at int) {
	s.readAuthority((urlCharacters&^ascii.Equals).SkipBack(s.text, at, longestName), ':')
}

func (s *scan) readAuthority(start int, separator byte) {
	split, host := 0, 0
	for at := start; at < start+longestAuthority && urlCharacters.At(s.text, at); at++ {
		c := s.text[at]
		if c == separator && split == 0 {
			split = at + 1
		} else if c == '/' || host > 0 && (c == '?' || c == ',' || c == ';') {
			break
		}
		if c == '@' && split > 0 {
			host = at + 1
		}
	}
	if host == 0 {
		return
	}
	secret := between(split, host-1)
	if ascii.Is(s.text, host, "tcp(") {
		host += len("tcp(")
	}
	s.addURLPassword(secret, string(s.text[host:nameCharacters.SkipUpTo(s.text, host, 256)]))
}

func (s *scan) addURLPassword(span rule.Span, host string) {
	value := s.source(span)
	if decoded, err := url.PathUnescape(string(value)); err == nil {
		value = []byte(decoded)
	}
	grade := judge.Value(value)
	evidence := passwordStrength(value, grade)
	switch {
	case isLocalOrExample(host):
		evidence = min(evidence, fair)
	case grade == judge.Words:
		evidence = weak
	}
	s.add(span, &urlPassword, evidence)
}

func isLocalOrExample(host string) bool {
	return !strings.Contains(host, ".") || strings.HasPrefix(host, "127.") || host == "0.0.0.0" || strings.Contains(host, "example")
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
