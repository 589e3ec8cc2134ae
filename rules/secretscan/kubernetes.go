package secretscan

import (
	"bytes"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

// readKubernetesSecret reads the generated values of a Secret's manifest, whatever their names.
func (s *scan) readKubernetesSecret(at int) {
	const reach = rule.MaxSecretReach / 2
	if at < s.manifestsFrom || at > 0 && s.text[at-1] != '\n' || ascii.Visible.At(s.text, at+len("kind: Secret")) {
		return
	}
	start := max(s.manifestsFrom, at-reach)
	start += bytes.LastIndex(s.text[start:at], []byte("\n---")) + 1
	s.manifestsFrom = past(s.text[:min(len(s.text), at+reach)], at, "\n---")
	section := ""
	for line := range bytes.Lines(s.text[start:s.manifestsFrom]) {
		name, _, isField := bytes.Cut(line, []byte(":"))
		switch {
		case ascii.Letter.At(line, 0):
			section = string(name)
		case isField && (section == "data" || section == "stringData"):
			s.readSecretEntry(name, ascii.Blank.Skip(s.text, start+len(name)+1), section == "data")
		}
		start += len(line)
	}
}

func (s *scan) readSecretEntry(name []byte, at int, isEncoded bool) {
	value, found := s.scalar(at)
	words := wordsOf(name)
	if !found || len(words) == 0 || listed(describingWords, words[len(words)-1]) {
		return
	}
	text := s.source(value.Span)
	if isEncoded {
		text = bytes.TrimSpace(decodeBase64(text))
	}
	if judge.Value(text) == judge.Random {
		s.add(value.Span, &genericSecret, fair)
	}
}
