package secretscan

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

func (s *scan) readBasic(at int) {
	start := at + len("basic ")
	s.addBasic(between(start, (ascii.Base64|ascii.Equals).SkipUpTo(s.text, start, longestValue)))
}

// addBasic judges base64 of user:password, and reports whether the value has that form.
func (s *scan) addBasic(span source.Span) bool {
	if span.End-span.Start < 8 || !(ascii.Base64 | ascii.Equals).Holds(s.source(span)) {
		return false
	}
	decoded := decodeBase64(s.source(span))
	_, secret, found := bytes.Cut(decoded, []byte(":"))
	if !found || !(ascii.Visible | ascii.Space).Holds(decoded) {
		return false
	}
	secret = bytes.TrimSpace(secret)
	grade := judge.Value(secret)
	if grade == judge.Words {
		s.add(span, &authorization, weak)
	}
	s.add(span, &authorization, passwordStrength(secret, grade))
	return true
}

func (s *scan) readBearer(at int) {
	start := at + len("bearer ")
	if ascii.Quote.At(s.text, start) && ascii.Is(s.text, start+1, " + ") && ascii.Quote.At(s.text, start+4) {
		start += len(`" + "`)
	}
	const tokenCharacters = ascii.Base64 | ascii.Base64URL | ascii.Dot | ascii.Tilde | ascii.Equals
	span := between(start, tokenCharacters.SkipUpTo(s.text, start, longestValue))
	if token := s.source(span); len(token) >= 10 {
		s.add(span, &authorization, secretStrength(token, judge.Value(token), aSecret))
	}
}

// readCookies reads the session in a header such as "Cookie: theme=dark; sessionid=…".
func (s *scan) readCookies(at int) {
	at = ascii.Quote.SkipUpTo(s.text, at+len("cookie"), 1)
	if c := ascii.Byte(s.text, at); c != ':' && c != ',' {
		return
	}
	at = (ascii.Blank | ascii.Quote).SkipUpTo(s.text, at+1, 2)
	const mostCookies = 20
	for range mostCookies {
		name := between(at, nameCharacters.SkipUpTo(s.text, at, longestName))
		if ascii.Byte(s.text, name.End) != '=' {
			return
		}
		end := (ascii.Visible &^ ascii.Quote).SkipUpTo(s.text, name.End, longestCommand)
		text, _, _ := bytes.Cut(s.text[name.End+1:end], []byte(";"))
		value, lowered := between(name.End+1, name.End+1+len(text)), bytes.ToLower(s.source(name))
		if (bytes.Contains(lowered, []byte("sess")) || bytes.HasSuffix(lowered, []byte("sid"))) &&
			judge.Value(text) == judge.Random {
			s.add(value, &authorization, fair)
		}
		at = ascii.Blank.SkipUpTo(s.text, value.End+1, 1)
	}
}

func (s *scan) readJWT(at int) {
	if at < s.headersFrom || !ascii.Is(s.text, at, "eyJ") || !ascii.StartsWord(s.text, at) {
		return
	}
	s.headersFrom = (ascii.Base64URL | ascii.Dot).Skip(s.text, at)
	token := bytes.TrimRight(s.text[at:s.headersFrom], ".")
	parts := bytes.SplitN(token, []byte("."), 3)
	if len(parts) < 3 || !bytes.Contains(decodeBase64(parts[0]), []byte(`"alg"`)) {
		return
	}
	var claims struct{ Exp, Sub, Role any }
	// Claims that are encrypted or malformed leave the token a secret.
	_ = json.Unmarshal(decodeBase64(parts[1]), &claims)
	expiry, expires := claims.Exp.(float64)
	switch span := between(at, at+len(token)); {
	// The first is the subject of the usual published example; the second is the role of keys made for browsers.
	case claims.Sub == "1234567890", claims.Role == "anon", len(parts[2]) < 16, !judge.Generated(parts[2]):
		s.veto(span, &webToken)
	case expires && expiry < float64(time.Now().Unix()):
		s.add(span, &webToken, weak)
	default:
		s.add(span, &webToken, strong)
	}
}
