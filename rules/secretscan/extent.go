package secretscan

import (
	"bytes"
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// The lexers read a value only as far as it would go in any syntax: to the first space, quote or letter beyond ASCII.
// That part is judged, and names the secret in fingerprints. This file finds where the value really ends, for masking.

// trueEnd returns the end of the value that a span opens.
func (s *scan) trueEnd(value source.Span) int {
	opener := ascii.Byte(s.text, value.Start-1)
	if ascii.Quote.Has(opener) && ascii.Byte(s.text, value.End) == opener {
		return s.quotedEnd(value)
	}
	if end, found := s.settingEnd(value.Start); found {
		return max(end, value.End)
	}
	if end, found := s.blockScalarEnd(value.Start); found {
		return max(end, value.End)
	}
	return s.wordEnd(value)
}

// hasLineValues reports whether a value without quotes runs to the end of its line.
func hasLineValues(filePath string) bool {
	name := strings.ToLower(path.Base(filePath))
	return listed(" env ini properties cfg cnf conf yml yaml ", extensionOf(name)) || isDotEnv(name) ||
		strings.HasPrefix(name, ".") && strings.HasSuffix(name, "rc") ||
		listed(" credentials config kubeconfig .s3cfg ", name)
}

func isDotEnv(name string) bool {
	return strings.HasPrefix(name, ".env.") || strings.HasPrefix(name, ".env-") || strings.HasSuffix(name, ".env")
}

// startOfSetting returns where the value starts if the name opens a line such as `name = value` or `- name: value`.
func (s *scan) startOfSetting(name source.Span) (at int, found bool) {
	if !s.hasLineValues || !s.opensLine(name.Start) && !s.isInFlow(name) {
		return 0, false
	}
	at = ascii.Blank.SkipUpTo(s.text, name.End, longestGap)
	if c := ascii.Byte(s.text, at); c != '=' && c != ':' {
		return 0, false
	}
	return ascii.Blank.SkipUpTo(s.text, at+1, longestGap), true
}

// isInFlow reports whether a name is a key between YAML's braces, as in {user: ann, password: two words}.
func (s *scan) isInFlow(name source.Span) bool {
	c := ascii.Byte(s.text, ascii.Blank.SkipBack(s.text, name.Start, longestGap)-1)
	return (c == '{' || c == ',') && ascii.Is(s.text, name.End, ": ") && s.enclosingQuote(name.Start) == 0
}

// opensLine reports whether only indentation, a list's dash, a comment sign or "export" comes before a position.
func (s *scan) opensLine(at int) bool {
	if ascii.Is(s.text, at-len("export "), "export ") {
		at -= len("export ")
	}
	at = (ascii.Blank | ascii.Hyphen).SkipBack(s.text, at, longestGap)
	if ascii.Byte(s.text, at-1) == '#' {
		at = ascii.Blank.SkipBack(s.text, at-1, longestGap)
	}
	return at <= 0 || s.text[at-1] == '\n'
}

// settingEnd returns the end of the line, without a comment, if a setting's value starts at the position.
func (s *scan) settingEnd(start int) (end int, found bool) {
	nameEnd := ascii.Blank.SkipBack(s.text, ascii.Blank.SkipBack(s.text, start, longestGap)-1, longestGap)
	name := between(nameCharacters.SkipBack(s.text, nameEnd, 2*longestName), nameEnd)
	if at, isSetting := s.startOfSetting(name); !isSetting || at != start {
		return 0, false
	}
	end = s.lineEnd(start)
	const mostLines = 8
	for lines := 1; lines < mostLines && ascii.Byte(s.text, end-1) == '\\' &&
		extensionOf(s.path) == "properties"; lines++ {
		end = s.lineEnd(ascii.LineBreak.SkipUpTo(s.text, end, len("\r\n")))
	}
	value := s.text[start:end]
	if stop := bytes.IndexAny(value, ",}"); stop >= 0 && s.isInFlow(name) {
		value = value[:stop]
	}
	for _, comment := range [...]string{" #", "\t#", " ; "} {
		value, _, _ = bytes.Cut(value, []byte(comment))
	}
	return start + len(bytes.TrimRight(value, " \t")), true
}

func (s *scan) lineEnd(at int) int { return (^ascii.LineBreak).SkipUpTo(s.text, at, longestValue) }

// blockScalarEnd returns the end of the YAML block scalar whose first word starts at the position.
func (s *scan) blockScalarEnd(start int) (end int, found bool) {
	indent := start - ascii.Blank.SkipBack(s.text, start, longestGap)
	header := (ascii.Space | ascii.Hyphen | ascii.PlusSlash).SkipBack(s.text, start, longestGap)
	if indent == 0 || ascii.Byte(s.text, start-indent-1) != '\n' ||
		!ascii.Is(s.text, header-3, ": |") && !ascii.Is(s.text, header-3, ": >") {
		return 0, false
	}
	for end = s.lineEnd(start); end < start+longestValue; {
		next := ascii.Space.SkipUpTo(s.text, end, longestGap)
		if next == len(s.text) || next-ascii.Blank.SkipBack(s.text, next, longestGap) < indent {
			break
		}
		end = s.lineEnd(next)
	}
	return end, true
}

// quotedEnd follows a string past a quote that does not end it: one inside three quotes, a doubled one as in SQL and
// YAML, or one that the shell glues to more text. It returns the position of the last closing quote.
func (s *scan) quotedEnd(value source.Span) int {
	text, end := s.text[:min(len(s.text), value.Start+longestValue)], value.End
	quote := string(s.text[end : end+1])
	if triple := strings.Repeat(quote, 3); ascii.Is(s.text, value.Start-3, triple) {
		return end + max(0, bytes.Index(text[min(end, len(text)):], []byte(triple)))
	}
	if ascii.Is(s.text, value.Start-3, `r#"`) {
		return end + max(0, bytes.Index(text[min(end, len(text)):], []byte(`"#`)))
	}
	for {
		next := end + 1
		if ascii.Is(text, next, `\'`) {
			next += len(`\'`)
		}
		_, after, _ := s.quoted(next)
		if after == next || after > len(text) || s.enclosingQuote(value.Start-1) != 0 {
			break
		}
		end = after - 1
	}
	if ascii.Alnum.At(text, end+1) && (s.hasLineValues || listed(" sh bash zsh ", extensionOf(s.path))) {
		return (ascii.Visible | ascii.Foreign).Skip(text, end)
	}
	return end
}

// wordEnd follows a value without quotes to the end of its word, or of the string that holds it.
func (s *scan) wordEnd(value source.Span) int {
	end := value.End
	// The lexer leaves out punctuation at the end.
	for strings.IndexByte(",;.)]}", ascii.Byte(s.text, end)) >= 0 && end < value.End+longestName {
		end++
	}
	if !(ascii.Quote|ascii.Foreign).At(s.text, end) && !ascii.Is(s.text, end, `\ `) {
		return value.End
	}
	enclosing, last := s.enclosingQuote(value.Start), value.End
	for end < value.End+longestPassword && !ascii.Space.At(s.text, end) && end < len(s.text) {
		switch c, next := s.text[end], ascii.Byte(s.text, end+1); {
		case c == '\\' && next == ' ':
			end++
		case c == enclosing, s.endsBareValue(end):
			return last
		case ascii.Quote.Has(c) && (next <= ' ' || strings.IndexByte(",;.)]}>+\"'`", next) >= 0) && last == value.End:
			return last // It closes a string that opened on an earlier line.
		case ascii.Quote.Has(c):
			if _, after, isClosed := s.quoted(end); isClosed && enclosing == 0 {
				end = after - 1
			}
		}
		end++
		last = end
	}
	return last
}

// enclosingQuote returns the quote of the string that is open at a position, going by its line alone, or zero.
func (s *scan) enclosingQuote(at int) (open byte) {
	for i := (^ascii.LineBreak).SkipBack(s.text, at, longestCommand); i < at; i++ {
		switch c := s.text[i]; {
		case c == '\\':
			i++
		case c == open:
			open = 0
		case open == 0 && ascii.Quote.Has(c):
			open = c
		}
	}
	return open
}
