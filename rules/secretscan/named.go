package secretscan

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

const (
	nameCharacters = ascii.Word | ascii.Hyphen | ascii.Dot
	longestName    = 64
)

// mayBind is a quick test of what follows a name. Most names in code are followed by no value.
func mayBind(text []byte, at int) bool {
	switch ascii.Byte(text, at) {
	case ',', ')', ';', '/':
		return false
	}
	return true
}

// readNamed reads the name around a keyword, and judges the value that it is given.
func (s *scan) readNamed(at int) {
	if at < s.namesFrom {
		return
	}
	s.namesFrom = nameCharacters.SkipUpTo(s.text, at, longestName)
	if !mayBind(s.text, s.namesFrom) {
		return
	}
	name := between(nameCharacters.SkipBack(s.text, at, longestName), s.namesFrom)
	if ascii.IsSpaceEscape(s.text, name.Start-1) {
		name.Start++
	}
	if s.readLoginCall(name) {
		return
	}
	value, found := s.valueOf(name)
	if !found || value.End-value.Start < judge.Shortest {
		return
	}
	if value.bare && value.End-value.Start > longestName {
		s.namesFrom = value.End
	}
	if judge.Plain(s.source(value.Span)) && s.text[value.Start] != '{' {
		return
	}
	words := wordsOf(s.source(name))
	if promised := promiseOf(words); promised != nothing {
		s.judgeNamed(strings.ToLower(string(s.source(name))), words, promised, value)
	}
}

func (s *scan) judgeNamed(name string, words []string, promised promise, value literal) {
	text := s.source(value.Span)
	grade := judge.Value(text)
	// Telling code from comments and strings takes a pass over the file, so it comes last.
	needsRandom := promised == perhaps || value.inSentence
	if value.bare && (grade <= judge.Words || needsRandom && grade < judge.Random || s.inCode(value.Start)) {
		return
	}
	if slices.Contains(words, "auth") && s.addBasic(value.Span) {
		return
	}
	if promised > perhaps && !value.bare && text[0] == '{' && text[len(text)-1] == '}' {
		s.readSerialised(value.Span)
		return
	}
	if grade < judge.Random && isTranslation(s.path) {
		return
	}
	if grade >= judge.Chosen && len(text) >= 20 {
		if row, known := namedFormat(name, text); known {
			s.addToken(row, value.Span, text, false)
			return
		}
	}
	switch {
	case promised == aPassword:
		s.add(value.Span, &password, passwordStrength(text, grade))
	case slices.Contains(words, "public"):
		// Front-end builds publish the variables that are named so.
		s.add(value.Span, &genericSecret, min(weak, secretStrength(text, grade, promised)))
	default:
		s.add(value.Span, &genericSecret, secretStrength(text, grade, promised))
	}
}

func passwordStrength(value []byte, grade judge.Grade) strength {
	switch {
	case grade == judge.Random:
		return strong
	case grade < judge.Chosen:
		return none
	case len(value) < 6:
		return weak
	}
	return fair
}

func secretStrength(value []byte, grade judge.Grade, promised promise) strength {
	isHex := ascii.Hex.Holds(value)
	switch {
	case promised == aSecret && grade == judge.Random:
		return strong
	case promised == aSecret && grade >= judge.Chosen && len(value) >= 12:
		return fair
	case promised == aSecret && grade == judge.Scrambled && len(value) >= 6:
		return weak
	case promised == aToken && grade == judge.Random:
		return fair
	case promised == aToken && grade >= judge.UUID && len(value) >= 8:
		return weak
	case promised == perhaps && grade == judge.Random && len(value) <= 128 && (!isHex || len(value) >= 32):
		return weak
	}
	return none
}

// readSerialised looks for generated values in an object that is written into a secret's string.
func (s *scan) readSerialised(object rule.Span) {
	for at := object.Start; at < object.End; at++ {
		field := between(at, ascii.Base64URL.Skip(s.text[:object.End], at))
		if field.End-at >= 20 && ascii.Quote.At(s.text, at-1) && judge.Value(s.source(field)) == judge.Random {
			s.add(field, &genericSecret, weak)
		}
		at = field.End
	}
}

// readLoginCall reads calls that take a user and then a password, such as login("ann", "…") and auth=("ann", "…").
func (s *scan) readLoginCall(name rule.Span) bool {
	at := name.End
	if ascii.Is(s.text, at, "=(") {
		at++
	}
	takesLogin := func(ending string) bool { return ascii.IsFolded(s.text, name.End-len(ending), ending) }
	if ascii.Byte(s.text, at) != '(' ||
		!slices.ContainsFunc([]string{"login", "auth", "authenticate", "authentication", "credential", "credentials", "getconnection"}, takesLogin) {
		return false
	}
	for position := range 3 {
		at = ascii.Space.SkipUpTo(s.text, at+1, longestGap)
		argument, end, isLiteral := s.quoted(at)
		if !isLiteral {
			end = nameCharacters.SkipUpTo(s.text, at, longestName)
		}
		if at = end; ascii.Byte(s.text, at) != ',' {
			if isLiteral && position > 0 {
				s.addPassword(argument, &password)
			}
			return position > 0
		}
	}
	return true
}

func (s *scan) addPassword(span rule.Span, k *kind) {
	s.add(span, k, passwordStrength(s.source(span), judge.Value(s.source(span))))
}

// isTranslation recognises message catalogues, where "password" is followed by a foreign word.
func isTranslation(path string) bool {
	words := wordsOf([]byte(strings.Map(keepASCII, path)))
	return slices.ContainsFunc(words, func(word string) bool {
		return listed(" locale locales lang langs language languages translation translations intl messages strings po resx xlf arb ", word)
	}) || strings.Contains(path, "i18n") || strings.Contains(path, "l10n")
}

func keepASCII(r rune) rune { return min(r, '~') }
