package secretscan

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

const (
	nameCharacters  = ascii.Word | ascii.Hyphen | ascii.Dot
	longestName     = 64
	longestPassword = 300
)

// mayBind is a quick test of what follows a name. Most names in code are followed by no value.
func mayBind(text []byte, at int) bool {
	switch ascii.Byte(text, at) {
	case ')', ';', '/':
		return false
	case ',':
		return ascii.Is(text, at, `, <<"`) || ascii.Upper.At(text, at-1) &&
			ascii.Quote.At(text, ascii.Blank.SkipUpTo(text, at+1, 1))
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
	if fallback, found := s.fallbackInTag(name); found && s.readValue(name, fallback) {
		return
	}
	value, found := s.valueOf(name)
	if found && value.bare && value.End-value.Start > longestName {
		s.namesFrom = value.End
	}
	if found && s.readValue(name, value) {
		for value, found = s.nextInList(value); found && s.readValue(name, value); {
			value, found = s.nextInList(value)
		}
		return
	}
	before := len(s.found)
	if !found || value.bare {
		s.readDistantValue(name)
	}
	if whole, isSetting := s.wholeSetting(name); isSetting && len(s.found) == before &&
		(!found || value.bare && whole.End > value.End) {
		// A mark early in a value, such as a quote, leaves too little before it to judge.
		if bytes.ContainsAny(s.source(whole.Span), " \t") && !s.holdsCredentials {
			s.notePlain(name, whole)
		} else {
			s.readValue(name, whole)
		}
	}
}

// readValue judges a name's value, and reports whether it is a secret.
func (s *scan) readValue(name source.Span, value literal) bool {
	if value.End-value.Start < judge.Shortest ||
		judge.Plain(s.source(value.Span)) && s.text[value.Start] != '{' && !s.holdsCredentials {
		s.notePlain(name, value)
		return false
	}
	words, before := wordsOf(s.source(name)), len(s.found)
	if promised := promiseOf(words); promised != nothing && !s.isPartOfIdentifier(name) {
		s.judgeNamed(strings.ToLower(string(s.source(name))), words, promised, value)
	}
	isSecret := len(s.found) > before
	if isSecret && !value.bare && s.found[before].strength != none {
		s.hideContinuation(value.End + 1)
	}
	if !isSecret {
		s.notePlain(name, value)
	}
	return isSecret
}

// hideContinuation masks the rest of a secret that is written as several joined strings.
func (s *scan) hideContinuation(at int) {
	for {
		at = ascii.Space.SkipUpTo(s.text, at, longestGap)
		if c := ascii.Byte(s.text, at); c == '+' || c == '.' || c == '\\' {
			at = ascii.Space.SkipUpTo(s.text, at+1, longestGap)
		}
		part, end, found := s.quoted(at)
		if !found || judge.Value(s.source(part)) < judge.Scrambled {
			return
		}
		s.add(part, &genericSecret, hidden)
		at = end
	}
}

// isPartOfIdentifier recognises the last part of "AWS::AppSync::ApiKey", and a middle one of arn:aws:…:secret:name.
func (s *scan) isPartOfIdentifier(name source.Span) bool {
	if ascii.Is(s.text, name.Start-2, "::") {
		return ascii.Quote.At(s.text, name.End)
	}
	word := ascii.Visible.SkipBack(s.text, name.Start, longestGap)
	return ascii.Byte(s.text, name.Start-1) == ':' && ascii.Byte(s.text, name.End) == ':' &&
		bytes.Contains(s.text[word:name.Start], []byte("arn:"))
}

func (s *scan) judgeNamed(name string, words []string, promised promise, value literal) {
	text := s.source(value.Span)
	grade := judge.Value(text)
	// Telling code from comments and strings takes a pass over the file, so it comes last.
	needsRandom := promised <= aRelative || value.inSentence
	if promised == aPassword && grade <= judge.Words && s.holdsCredentials && !needsRandom && s.isData(value) &&
		judge.CouldBePassword(text) {
		s.add(value.Span, &credentialFile, fair)
		return
	}
	if value.bare && (grade <= judge.Words || needsRandom && grade < judge.Random || s.inCode(value.Start)) {
		return
	}
	if slices.Contains(words, "auth") && s.addBasic(value.Span) {
		return
	}
	if promised > aRelative && !value.bare && text[0] == '{' && text[len(text)-1] == '}' {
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
	case promised == aPassword && s.holdsCredentials && grade > judge.Words && len(text) <= longestPassword:
		s.add(value.Span, &password, max(fair, passwordStrength(text, grade)))
	case promised == aPassword && s.isDigest(text):
		s.add(value.Span, &password, min(weak, passwordStrength(text, grade)))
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
	case grade < judge.Label:
		return none
	// What is far longer than any password is a sealed one.
	case grade == judge.Label, len(value) < 6, len(value) > longestPassword:
		return weak
	case grade == judge.Random:
		return strong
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
	case promised == aSecret && (grade == judge.Scrambled && len(value) >= 6 ||
		grade == judge.Label && len(value) >= 12):
		return weak
	case promised == aToken && grade == judge.Random:
		return fair
	case promised == aToken && grade >= judge.UUID && len(value) >= 8:
		return weak
	case grade != judge.Random || len(value) > 128 || isHex && len(value) < 32:
	case promised == aRelative:
		return fair
	case promised == perhaps:
		return weak
	}
	return none
}

// readSerialised looks for generated values in an object that is written into a secret's string.
func (s *scan) readSerialised(object source.Span) {
	for at := object.Start; at < object.End; at++ {
		field := between(at, ascii.Base64URL.Skip(s.text[:object.End], at))
		if field.End-at >= 20 && ascii.Quote.At(s.text, at-1) && judge.Value(s.source(field)) == judge.Random {
			s.add(field, &genericSecret, weak)
		}
		at = field.End
	}
}

func (s *scan) addPassword(span source.Span, k *kind) {
	s.addOrHide(span, k, passwordStrength(s.source(span), judge.Value(s.source(span))))
}

// addOrHide takes a value whose place says that it is a credential.
func (s *scan) addOrHide(span source.Span, k *kind, evidence strength) {
	if value := (literal{Span: span}); evidence == none && s.isData(value) && !s.spansCode(value) {
		s.plain = append(s.plain, span)
	}
	s.add(span, k, evidence)
}

// isTranslation recognises message catalogues, where "password" is followed by a foreign word.
func isTranslation(path string) bool {
	words := wordsOf([]byte(strings.Map(keepASCII, path)))
	return slices.ContainsFunc(words, func(word string) bool {
		return listed(" locale locales lang langs language languages translation translations intl messages strings "+
			"po resx xlf arb ", word)
	}) || strings.Contains(path, "i18n") || strings.Contains(path, "l10n")
}

func keepASCII(r rune) rune { return min(r, '~') }
