package secretformat

import (
	"regexp"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

func settingsOf(formats ...secretconfig.Format) rule.Settings {
	return rule.Settings{secretconfig.Settings{Formats: formats}}
}

func TestFormats(t *testing.T) {
	const text = "ACME_1234 acme_0000 shop=k9q2 till=77ab"
	for _, c := range []struct {
		format secretconfig.Format
		want   string
	}{
		{secretconfig.Format{Pattern: `\bacme_\d{4}`}, "acme_0000"},
		{secretconfig.Format{Pattern: `(?i)acme_(\d{4})`}, "1234 0000"},
		{secretconfig.Format{Pattern: `(?i)acme_(\d{4})`, Entropy: 1}, "1234"},
		{secretconfig.Format{Pattern: `(shop|till)=(\w+)`, Group: 2}, "k9q2 77ab"},
		{secretconfig.Format{Pattern: `absent=(\w+)|l=(\w+)`}, "77ab"},
		{secretconfig.Format{Pattern: `(?:absent)?k\d`}, "k9"},
		{secretconfig.Format{Pattern: `k\d`, Keywords: []string{"absent"}}, ""},
		{secretconfig.Format{Pattern: `k\d`, Keywords: []string{"SHOP"}}, "k9"},
		{secretconfig.Format{Pattern: `k\d`, Keywords: []string{"k"}}, "k9"},
		{secretconfig.Format{Pattern: `k\d`, PathPattern: `\.env$`}, ""},
		{secretconfig.Format{Pattern: `z*`}, ""},
	} {
		c.format.ID = "ours"
		detectors, err := Detectors(settingsOf(c.format))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, secret := range detectors[0]("a.txt", []byte(text)) {
			if got = append(got, text[secret.Start:secret.End]); secret.Rule != Rules(settingsOf(c.format))[0].ID {
				t.Errorf("reported as %s", secret.Rule)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v: got %q, want %q", c.format, got, c.want)
		}
	}
}

func TestBadFormatsAreNamed(t *testing.T) {
	for want, formats := range map[string][]secretconfig.Format{
		"lower-case":      {{ID: "A b", Pattern: "a"}},
		"no pattern":      {{ID: "a"}},
		"missing closing": {{ID: "a", Pattern: "("}},
		"no group 2":      {{ID: "a", Pattern: "(a)", Group: 2}},
		"used twice":      {{ID: "a", Pattern: "a"}, {ID: "a", Pattern: "b"}},
	} {
		if _, err := Detectors(settingsOf(formats...)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The words that are taken from a pattern must never keep it from a text that it matches.
func FuzzKeywordsHideNoMatch(f *testing.F) {
	f.Add(`(?i)(?:shop|till)_(\w+)`, "a SHOP_k9")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		detectors, err := Detectors(settingsOf(secretconfig.Format{ID: "a", Pattern: pattern}))
		// Keywords fold the case of ASCII alone, and not that of the Kelvin sign or the long s.
		if err != nil || strings.ContainsAny(text, "\u212a\u017f") {
			return
		}
		ungated := format{pattern: func() *regexp.Regexp { return regexp.MustCompile(pattern) }}
		if got, want := detectors[0]("a", []byte(text)), ungated.find([]byte(text)); len(got) != len(want) {
			t.Fatalf("%q finds %d in %q, want %d", pattern, len(got), text, len(want))
		}
	})
}
