package mask

import (
	"bytes"
	"slices"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// finding is a Masker that takes these spans of the file "a" for secrets.
func finding(spans ...source.Span) *Masker {
	return &Masker{Detectors: []rule.Detector{func(path string, _ []byte) (secrets []rule.Secret) {
		for _, span := range spans {
			if path == "a" {
				secrets = append(secrets, rule.Secret{Span: span, Rule: "r"})
			}
		}
		return secrets
	}}}
}

func TestWhatCodeNeedsStays(t *testing.T) {
	for value, want := range map[string]string{
		"k9${HOST}q2":        "**${HOST}**",
		`k9\"q\2`:            "*******",
		"k9'q`2":             "******",
		"k9\" +\n  \"q2":     "**\" +\n  \"**",
		"k9{name}q2{Zk9}":    "**{name}*******",
		"{nothing_but_this}": "******************",
	} {
		if got := finding(source.Span{End: len(value)}).Apply("a", []byte(value)).ForPeople; string(got) != want {
			t.Errorf("%q is masked as %q, want %q", value, got, want)
		}
	}
}

func TestAQuoteThatOpensAStringStays(t *testing.T) {
	if got := finding(source.Span{End: 8}).Apply("a", []byte(`key="k9q", x`)).ForRules; string(got) != `XXXX"XXX", x` {
		t.Errorf("got %q", got)
	}
}

func TestOnlyRulesSeeAPlainValue(t *testing.T) {
	m := &Masker{Detectors: []rule.Detector{func(string, []byte) []rule.Secret {
		return []rule.Secret{{Span: source.Span{Start: 3, End: 9}, Plain: true}}
	}}}
	text := m.Apply("a", []byte("pw=admin1 admin1"))
	got := []string{string(text.ForRules), string(text.ForPeople), string(ForModels(text.ForRules, text.ForPeople))}
	if !slices.Equal(got, []string{"pw=admin1 admin1", "pw=****** admin1", "pw=XXXXXX admin1"}) ||
		len(text.Secrets) > 0 {
		t.Errorf("got %q and %v", got, text.Secrets)
	}
}

func TestCopiesAreHiddenUnlessTheyArePlainWords(t *testing.T) {
	m := finding(source.Span{End: 8}, source.Span{Start: 9, End: 17})
	text := m.Apply("a", []byte("k9q2Zx71 postgres k9q2Zx71 postgres"))
	if string(text.ForRules) != "XXXXXXXX XXXXXXXX XXXXXXXX postgres" || m.String("use k9q2Zx71") != "use ********" {
		t.Errorf("got %q and %q", text.ForRules, m.String("use k9q2Zx71"))
	}
}

func FuzzMaskingKeepsTheLayout(f *testing.F) {
	f.Add([]byte("a = \"k9q2Zx71\\\n${b}\" k9q2Zx71"), uint8(5), uint8(8), uint8(9), uint8(12))
	f.Fuzz(func(t *testing.T, raw []byte, start, length, otherStart, otherLength uint8) {
		spans := []source.Span{
			{Start: int(start), End: int(start) + int(length)},
			{Start: int(otherStart), End: int(otherStart) + int(otherLength)},
		}
		if length == 0 || otherLength == 0 || max(spans[0].End, spans[1].End) > len(raw) {
			return
		}
		text := finding(spans...).Apply("a", raw)
		for i, c := range raw {
			inSecret := spans[0].Start <= i && i < spans[0].End
			switch isKept := text.ForPeople[i] == c; {
			case isKept && text.ForRules[i] != c && c != forPeople, !isKept &&
				(text.ForPeople[i] != forPeople || text.ForRules[i] != forRules):
				t.Fatalf("%q gives both %q and %q", raw, text.ForPeople, text.ForRules)
			case inSecret && isKept && '0' <= c && c <= '9':
				t.Fatalf("%q shows a digit: %q", raw, text.ForPeople)
			}
		}
		if bytes.Count(text.ForRules, []byte("\n")) != bytes.Count(raw, []byte("\n")) {
			t.Fatalf("%q has other lines than %q", text.ForRules, raw)
		}
	})
}
