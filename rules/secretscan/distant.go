package secretscan

import (
	"bytes"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// distantReach is how far a value may stand from its name.
const distantReach = 200

// readDistantValue finds a value that does not follow its name at once: a fallback, or a field of the name's
// declaration.
func (s *scan) readDistantValue(name source.Span) {
	// Most names are the bare "key" or a longer one of its kind, too vague for this.
	if name.End-name.Start <= len("keys") && ascii.IsFolded(s.text, name.Start, "key") {
		return
	}
	next := ascii.Blank.SkipUpTo(s.text, name.End, longestGap)
	end, isAssigned := s.operatorEnd(next)
	var value literal
	var found bool
	switch {
	case isAssigned && !ascii.LineBreak.At(s.text, end):
		value, found = s.fallback(end)
	case isAssigned, ascii.Quote.At(s.text, name.End) &&
		ascii.Quote.At(s.text, name.Start-1), ascii.Is(s.text, next, "string `"):
		value, found = s.declaredField(name)
	}
	if !found {
		value, found = s.afterAttributes(name)
	}
	if found && promiseOf(wordsOf(s.source(name))) > perhaps {
		s.readValue(name, value)
	}
}

// fallbackInTag reads the default in a template's tag that gives a name its value: `key: {{
// vault_key | default("…") }}`.
func (s *scan) fallbackInTag(name source.Span) (literal, bool) {
	at, isAssigned := s.operatorEnd(ascii.Blank.SkipUpTo(s.text, ascii.Quote.SkipUpTo(s.text, name.End, 1), longestGap))
	if !isAssigned {
		return literal{}, false
	}
	at = ascii.Quote.SkipUpTo(s.text, ascii.Blank.SkipUpTo(s.text, at, longestGap), 1)
	for _, opener := range [...]string{"<%=", "{{", "${{", "${", "#{"} {
		if ascii.Is(s.text, at, opener) {
			return s.fallback(at + len(opener))
		}
	}
	return literal{}, false
}

// fallback reads the string that an expression on one line yields when its look-up finds nothing.
func (s *scan) fallback(start int) (literal, bool) {
	line := s.text[:min(len(s.text), start+distantReach)]
	for at, depth := start, 0; at < len(line) && depth >= 0; at++ {
		switch c := line[at]; {
		case ascii.Word.Has(c):
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == '\n' || c == ';' || c == '{' || c == '}' || c == ',' && depth == 0:
			return literal{}, false
		case ascii.Quote.Has(c):
			content, end, isClosed := s.quoted(at)
			if !isClosed {
				return literal{}, false
			}
			if isFallback(bytes.TrimRight(line[start:at], " b")) && !s.isOperand(end) {
				return literal{Span: content}, true
			}
			at = end - 1
		}
	}
	return literal{}, false
}

func isFallback(before []byte) bool {
	for _, mark := range [...]string{
		"default=", "default(", "default", "default:", "| d(", " or", "||", "??", "?:", " else",
	} {
		if bytes.HasSuffix(before, []byte(mark)) {
			return true
		}
	}
	callee, _, _ := bytes.Cut(before, []byte("("))
	return bytes.HasSuffix(before, []byte(",")) && bytes.Contains(bytes.ToLower(callee), []byte("env"))
}

// isOperand reports whether a string is compared or searched for, and is not itself the result.
func (s *scan) isOperand(end int) bool {
	at := ascii.Blank.SkipUpTo(s.text, end, longestGap)
	return ascii.Is(s.text, at, "==") || ascii.Is(s.text, at, "!=") || ascii.Is(s.text, at, "in ")
}

// declaredField reads the "default" or "value" among the fields that follow a name, as in Terraform's variables,
// CloudFormation's parameters, struct tags, flags and attributes. It stops where the next declaration may start.
func (s *scan) declaredField(name source.Span) (literal, bool) {
	text := s.text[:min(len(s.text), name.End+distantReach)]
	for at := name.End; at < len(text); {
		switch c := text[at]; {
		case c == '}' || c == ')' || c == '>' || c == ']' || c == '\n' && s.leavesBlock(name, at):
			return literal{}, false
		case !ascii.Letter.Has(c):
			at++
			continue
		}
		end := ascii.Word.Skip(text, at)
		isField := func(field string) bool { return end-at == len(field) && ascii.IsFolded(text, at, field) }
		if isField("default") || isField("value") || isField("name") || isField("key") {
			operator := ascii.Blank.SkipUpTo(text, ascii.Quote.SkipUpTo(text, end, 1), longestGap)
			if after, found := s.operatorEnd(operator); found && (isField("name") || isField("key")) {
				return literal{}, false
			} else if found {
				return s.assigned(operator, after)
			}
		}
		at = end
	}
	return literal{}, false
}

// leavesBlock reports whether the line after a break is indented less than the name's, or as much if the name opened a
// block.
func (s *scan) leavesBlock(name source.Span, lineBreak int) bool {
	lineStart := (^ascii.LineBreak).SkipBack(s.text, name.Start, distantReach)
	own := ascii.Blank.Skip(s.text[:name.Start], lineStart) - lineStart
	next := ascii.Blank.SkipUpTo(s.text, lineBreak+1, longestGap) - lineBreak - 1
	return next < own || next == own && (s.text[name.End] == ':' || !ascii.Quote.At(s.text, lineBreak+1+next))
}

// readChinesePassword reads the value after the Chinese word for password, which notes and messages use as a name.
func (s *scan) readChinesePassword(at int) {
	at += len("密码")
	for _, colon := range [...]string{"：", ":"} {
		if ascii.Is(s.text, at, colon) {
			if value, found := s.bare(ascii.Blank.SkipUpTo(s.text, at+len(colon), 1)); found &&
				value.End-value.Start <= longestPassword {
				s.addPassword(value.Span, &password)
			}
		}
	}
}
