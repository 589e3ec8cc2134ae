// Package markdown puts untrusted text into Markdown so that it stays text on every forge.
//
// Backslashes are not enough, because forges look for mentions and references after rendering.
// All of them leave code alone, so whatever is not plain prose becomes code.
package markdown

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"
)

// Text returns prose for the middle of a line. Stretches between backticks stay code.
func Text(text string) string {
	var words []string
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimLeftFunc(rest, unicode.IsSpace) {
		var word string
		word, rest = nextWord(rest)
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

const closingPunctuation = ".,:;!?"

func nextWord(text string) (word, rest string) {
	if quoted, ok := strings.CutPrefix(text, "`"); ok {
		if code, after, closed := strings.Cut(quoted, "`"); closed && code != "" {
			rest = strings.TrimLeft(after, closingPunctuation)
			return Code(code) + after[:len(after)-len(rest)], rest
		}
	}
	end := strings.IndexFunc(text, unicode.IsSpace)
	if end < 0 {
		end = len(text)
	}
	stem := strings.TrimRight(text[:end], closingPunctuation)
	if isProse(stem) {
		return text[:end], text[end:]
	} else if isAdvisoryPage(stem) {
		return "<" + stem + ">" + text[len(stem):end], text[end:]
	}
	return Code(stem) + text[len(stem):end], text[end:]
}

// isAdvisoryPage recognises the one kind of address that becomes a link, since it can lead nowhere else.
func isAdvisoryPage(word string) bool {
	id, found := strings.CutPrefix(word, "https://osv.dev/vulnerability/")
	return found && id != "" && !strings.ContainsFunc(id, func(r rune) bool {
		return r > unicode.MaxASCII || r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func isProse(word string) bool {
	lower := strings.ToLower(word)
	if strings.Contains(lower, "www.") || strings.Contains(lower, "gh-") || strings.HasPrefix(word, "/") {
		return false
	}
	return !strings.ContainsFunc(word, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(`.,;'"()-/`, r) &&
			(r <= unicode.MaxASCII || !unicode.IsPunct(r))
	})
}

// Code returns a code span on one line. Characters that cannot be seen are spelled out.
func Code(code string) string {
	var shown strings.Builder
	for _, r := range code {
		if unicode.IsGraphic(r) || r == '\t' {
			shown.WriteRune(r)
		} else {
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	code = shown.String()
	if code == "" || strings.Contains(code, "`") {
		code = " " + code + " "
	}
	fence := fenceFor(code, 1)
	return fence + code + fence
}

// Block returns whole lines as a fenced block, unchanged. It refuses lines that GitLab could take
// for a quick action, since some versions end a block at any fence, and drop every CR first.
func Block(info, lines string) (block string, ok bool) {
	for line := range strings.Lines(lines) {
		command, slashed := strings.CutPrefix(line, "/")
		if slashed && strings.IndexFunc(command, unicode.IsLetter) == 0 {
			return "", false
		}
	}
	if strings.ContainsFunc(lines, func(r rune) bool { return !unicode.IsGraphic(r) && r != '\n' && r != '\t' }) {
		return "", false
	}
	fence := fenceFor(lines, 3)
	return fence + info + "\n" + lines + fence, true
}

// Link makes a link of a label that is already Markdown. Without an address it returns the label.
func Link(label, address string) string {
	if address == "" {
		return label
	}
	return "[" + label + "](" + address + ")"
}

// Path escapes a file's path for the address of a link.
func Path(path string) string {
	return strings.NewReplacer("%2F", "/", "+", "%20").Replace(url.QueryEscape(path))
}

// fenceFor returns more backticks than the text has in a row.
func fenceFor(text string, least int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}
