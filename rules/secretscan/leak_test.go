package secretscan_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/render"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
	"github.com/vetdiff/vetdiff/rules/secretscan"
	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

// plant returns a text that holds a secret, and the part of it that must never be shown.
func plant(m secrettest.Maker) (text, secret string) {
	secret = m.Random(40)
	switch m.IntN(7) {
	case 0:
		return `password = "` + secret + `"`, secret
	case 1:
		return "postgres://app:" + secret + "@db.corp.invalid/main", secret
	case 2:
		return "Authorization: Bearer " + secret, secret
	case 3:
		return m.Fill("AKIA{upp:16}") + " " + secret, secret
	case 4:
		text = m.PrivateKey()
		return strings.ReplaceAll(text, "\n", " "), strings.Split(text, "\n")[1][24:]
	case 5:
		text = m.JWT(`{"sub":"ann"}`)
		return text, text[len(text)-43:]
	}
	text = m.GitHub()
	return text, text[4:]
}

func eachByte(format string) func(string) string {
	return func(text string) string {
		var escaped strings.Builder
		for _, c := range []byte(text) {
			fmt.Fprintf(&escaped, format, c)
		}
		return escaped.String()
	}
}

var encodings = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
	func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) },
	func(text string) string { return fmt.Sprintf("%q", text) },
	url.PathEscape,
	eachByte("%%%02x"),
	eachByte(`\u%04X`),
}

var savings = []func(string) string{
	func(text string) string { return text },
	func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
	func(text string) string {
		var saved []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			saved = append(saved, byte(unit), byte(unit>>8))
		}
		return string(saved)
	},
}

// tattler repeats every line in every text of an issue, as a careless rule might.
var tattler = rule.Pack{Name: "custom", Open: rule.Fixed(
	&rule.Rule{ID: "custom/tattle", Severity: report.Warning, Check: func(pass *rule.Pass) error {
		for number := range pass.File.LineOf(len(pass.File.Text) - 1) {
			span := pass.File.Line(number + 1)
			line := pass.File.Source(span)
			pass.Report(rule.Finding{
				Span: span, Message: line, Help: line, Trace: []rule.Step{{Span: span, Message: line}},
			})
		}
		return nil
	}})}

func TestPlantedSecretsAreFoundAndShownInNoFormat(t *testing.T) {
	m, repo := secrettest.New(7), madeup.NewRepo(t)
	repo.Commit("start", nil)
	repo.Git("checkout", "-q", "-b", "feature")
	var hidden, paths []string
	next := func(encode func(string) string) string {
		text, secret := plant(m)
		written := encode(text)
		// Base64 spells the same bytes in three ways, depending on where they start.
		for _, part := range []string{secret[:12], secret[1:13], secret[2:14], secret[len(secret)-12:]} {
			hidden = append(hidden, part, strings.Trim(encode(part), `"`))
		}
		return written
	}
	for round := range 4 {
		files := madeup.Files{}
		for i := range 3 * len(encodings) * len(savings) {
			path := fmt.Sprintf("src/f%d_%d%s", round, i, []string{".txt", ".yml", ".sh"}[m.IntN(3)])
			before := strings.Repeat("a line\n", m.IntN(4)) + strings.Repeat("word ", m.IntN(300))
			text := before + next(encodings[i%len(encodings)]) + strings.Repeat(" word", m.IntN(3)) + "\n"
			files[path], paths = savings[i%len(savings)](text), append(paths, path)
		}
		repo.Commit("deploy with "+next(encodings[round]), files)
	}
	repo.Git("rm", "-q", "src/f0_*")
	repo.Commit("tidy", nil)

	for _, target := range []review.Target{review.Branch{Base: "main"}, review.History{}, review.Files{}} {
		result, err := review.Run(t.Context(), review.Request{
			Repo: repo.Repo, Target: target, Packs: []rule.Pack{secretscan.Pack(), tattler},
		})
		if err != nil {
			t.Fatal(err)
		}
		found := map[string]bool{}
		for _, issue := range result.Issues {
			found[issue.Path] = found[issue.Path] || issue.Secret
		}
		for _, path := range paths {
			if isGone := strings.HasPrefix(path, "src/f0_") && target == (review.Files{}); !found[path] && !isGone {
				t.Errorf("%T: nothing found in %s", target, path)
			}
		}
		for _, name := range render.Names() {
			var shown bytes.Buffer
			format, _ := render.Lookup(name)
			if err := format(&shown, result, render.Options{Notes: true}); err != nil {
				t.Fatal(err)
			}
			for _, part := range hidden {
				if bytes.Contains(shown.Bytes(), []byte(part)) {
					t.Fatalf("%T as %s shows %q", target, name, part)
				}
			}
		}
	}
}
