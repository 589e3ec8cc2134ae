// Package mask runs the secret detectors, and hides what they find before anything else sees it.
package mask

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

const (
	// forRules is a letter, so that code and YAML still parse. People expect stars.
	forRules  = 'X'
	forPeople = '*'
)

// Masker remembers the values that it has seen, and is safe for concurrent use.
type Masker struct {
	Detectors []rule.Detector

	// sure holds those of the values seen that were not found with low or medium confidence.
	seen, sure values
}

// Text is a text in which secrets are hidden. Both forms are as long as the original.
type Text struct {
	// ForPeople also hides the plain values under credentials' names.
	ForRules, ForPeople []byte
	// Secrets are the ones to report, in order. They do not overlap.
	Secrets []Secret
}

// Secret is a secret with a digest of its value.
type Secret struct {
	rule.Secret
	Digest [sha256.Size]byte
}

// Apply masks a text. The result shares memory with raw if there was nothing to hide.
func (m *Masker) Apply(path string, raw []byte) Text {
	var found []rule.Secret
	for _, detect := range m.Detectors {
		found = append(found, detect(path, raw)...)
	}
	if len(found) == 0 {
		return Text{ForRules: raw, ForPeople: raw}
	}
	text := Text{ForRules: raw, ForPeople: bytes.Clone(raw)}
	if slices.ContainsFunc(found, func(secret rule.Secret) bool { return !secret.Plain }) {
		text.ForRules = bytes.Clone(raw)
	}
	copies := map[string]string{}
	for _, secret := range found {
		value := raw[secret.Start:secret.End]
		if hide(text.ForPeople, raw, secret.Span, forPeople); secret.Plain {
			continue
		}
		hide(text.ForRules, raw, secret.Span, forRules)
		if isDistinctive(value) {
			original, masked := string(value), string(text.ForPeople[secret.Start:secret.End])
			copies[original] = masked
			m.seen.add(original, masked)
			if secret.Confidence != report.Low && secret.Confidence != report.Medium {
				m.sure.add(original, masked)
			}
		}
	}
	if len(copies) > 0 {
		text.hideCopies(raw, replacerFor(copies))
	}
	for _, secret := range strongest(found) {
		text.Secrets = append(text.Secrets, Secret{secret, digest(raw[secret.Start:secret.End])})
	}
	return text
}

// ForModels returns the text that a model may read: it hides all that people's form does, with the filler of rules.
func ForModels(rules, people []byte) []byte {
	text := bytes.Clone(rules)
	for i, c := range people {
		if c != rules[i] {
			text[i] = forRules
		}
	}
	return text
}

// hideCopies hides the same values where nothing around them gave them away.
func (t Text) hideCopies(raw []byte, replacer *strings.Replacer) {
	for i, c := range []byte(replacer.Replace(string(raw))) {
		if c != raw[i] {
			t.ForPeople[i], t.ForRules[i] = forPeople, forRules
		}
	}
}

// digest leaves out white space, so that indenting a key does not make it a new one.
func digest(value []byte) [sha256.Size]byte {
	return sha256.Sum256(bytes.Join(bytes.Fields(value), nil))
}

// isDistinctive spares plain words such as "postgres", which also stand in code for other reasons.
func isDistinctive(value []byte) bool {
	isWordLike := func(r rune) bool { return 'a' <= r && r <= 'z' || r == '_' || r == '-' }
	const shortest, longestWord = 6, 19
	return len(value) > longestWord || len(value) >= shortest && len(bytes.TrimFunc(value[1:], isWordLike)) > 0
}

// strongest keeps one of the secrets that overlap, and none of those that are only masked.
func strongest(found []rule.Secret) (kept []rule.Secret) {
	slices.SortStableFunc(found, func(a, b rule.Secret) int { return a.Start - b.Start })
	for _, secret := range found {
		last := len(kept) - 1
		switch {
		case secret.Rule == "":
		case last < 0 || kept[last].End <= secret.Start:
			kept = append(kept, secret)
		case cmp.Or(cmp.Compare(secret.Severity, kept[last].Severity),
			cmp.Compare(secret.Confidence, kept[last].Confidence)) > 0:
			kept[last] = secret
		}
	}
	return kept
}

// Known hides the values that have been found in any text so far.
func (m *Masker) Known(text string) string { return m.seen.hide(text) }

// KnownInPath leaves doubtful values alone. One that is also in a file's name is seldom a secret,
// and an issue with a masked path can be neither opened nor ignored.
func (m *Masker) KnownInPath(path string) string { return m.sure.hide(path) }

// String hides the known values, and any that the text itself gives away.
func (m *Masker) String(text string) string {
	return m.Known(string(m.Apply("", []byte(text)).ForPeople))
}
