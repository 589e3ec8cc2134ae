package secretscan

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func madeUp(m secrettest.Maker, kind string) string {
	return map[string]string{
		"20": m.Random(20), "32": m.Random(32), "hex": m.Draw(ascii.LowerHex, 32), "id": m.Draw(ascii.Upper, 16),
		"pw":     m.Random(6) + "!" + m.Random(6) + "^" + m.Random(6),
		"uuid":   m.Fill("{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"),
		"basic":  encoded("deploy:" + m.Random(20)),
		"github": m.GitHub(), "base64-github": encoded(m.GitHub()),
		"twice-github": encoded(encoded(m.GitHub())),
		"jwt":          m.JWT(`{"sub":"a"}`), "expired-jwt": m.JWT(`{"exp":1500000000}`),
		"anon-jwt": m.JWT(`{"role":"anon"}`),
		"pem":      m.PrivateKey(), "escaped-pem": strings.ReplaceAll(m.PrivateKey(), "\n", `\n`),
		"base64-pem": encoded(m.PrivateKey()),
		"der":        strings.Split(m.PrivateKey(), "\n")[1],
	}[kind]
}

// summary lists what is reported, and returns the text without what is masked.
func summary(path, text string) (reported, masked string) {
	var found []string
	hidden := []byte(text)
	for _, secret := range detect(path, []byte(text)) {
		if secret.Plain {
			continue
		}
		copy(hidden[secret.Start:secret.End], bytes.Repeat([]byte("X"), len(text)))
		if secret.Rule != "" {
			found = append(found, strings.TrimPrefix(secret.Rule, "secret-scan/")+" "+secret.Severity.String())
		}
	}
	return strings.Join(found, ", "), string(hidden)
}

type form struct {
	want, path, text string
	values           []string
}

func forms(t testing.TB) (all []form) {
	t.Helper()
	table, err := os.ReadFile("testdata/forms.txt")
	if err != nil {
		t.Fatal(err)
	}
	slot := regexp.MustCompile("«(.*?)»")
	for _, line := range strings.Split(string(table), "\n")[2:] {
		fields := strings.SplitN(line, " | ", 3)
		if line == "" {
			continue
		}
		m, f := secrettest.New(uint64(len(line))), form{want: strings.TrimPrefix(fields[0], "-"), path: fields[1]}
		f.text = slot.ReplaceAllStringFunc(strings.ReplaceAll(fields[2], "⏎", "\n"), func(kind string) string {
			f.values = append(f.values, madeUp(m, strings.Trim(kind, "«»")))
			return f.values[len(f.values)-1]
		})
		all = append(all, f)
	}
	return all
}

func TestForms(t *testing.T) {
	for _, f := range forms(t) {
		for _, text := range []string{f.text, f.text + "\n", strings.ReplaceAll(f.text+"\n", "\n", "\r\n")} {
			got, masked := summary(f.path, text)
			if got != f.want {
				t.Errorf("%s: %q: got %q, want %q", f.path, text, got, f.want)
				break
			}
			for _, value := range f.values {
				if middle := value[len(value)/2-4:][:8]; f.want != "" && strings.Contains(masked, middle) {
					t.Errorf("%s: %q is masked as %q", f.path, text, masked)
				}
			}
		}
	}
}

func TestGeneratedValuesAreAlmostNeverMissed(t *testing.T) {
	m := secrettest.New(1)
	for _, alphabet := range []ascii.Class{
		ascii.Alnum, ascii.LowerHex, ascii.Base64, ascii.Base64URL, ascii.Upper | ascii.Digit,
		ascii.Alnum | ascii.Symbol,
	} {
		for _, length := range []int{16, 24, 40} {
			var missed []string
			for range 1000 {
				value := strings.ReplaceAll(m.Draw(alphabet, length), `\`, "!")
				if got, _ := summary("app.py", `api_secret = "`+value+`"`); got == "" ||
					strings.HasSuffix(got, "note") {
					missed = append(missed, value)
				}
			}
			if len(missed) > 30 || len(missed) > 3 && alphabet&ascii.Symbol == 0 {
				t.Errorf("%d of 1000 values were missed, such as %q", len(missed), missed[:4])
			}
		}
	}
}

func TestGeneratedValuesWithSpacesAndBracketsAreFound(t *testing.T) {
	m, missed := secrettest.New(1), 0
	for range 1000 {
		value := strings.NewReplacer(`\`, " ", "\t", "]").Replace(m.Draw(ascii.Visible&^ascii.Quote|ascii.Blank, 64))
		if got, _ := summary("wp-config.php", "define('NONCE_SALT', '"+value+"');"); got != "generic-secret warning" {
			missed++
		}
	}
	if missed > 10 {
		t.Errorf("%d of 1000 values were missed", missed)
	}
}

func TestEncodedTokenIsFoundAtEveryOffset(t *testing.T) {
	token := secrettest.New(2).GitHub()
	escaped := func(format string) (text string) {
		for _, c := range []byte(token) {
			text += fmt.Sprintf(format, c)
		}
		return text
	}
	long := encoded(strings.Repeat("some text ", 5) + token)
	for _, text := range []string{
		encoded(token), encoded("a " + token), long[:76] + "\n" + long[76:], escaped("%%%02X"), escaped(`\x%02x`),
		escaped(`\u%04x`),
	} {
		for offset := range 70 {
			if got, masked := summary("a.txt", strings.Repeat(" ", offset)+text); got != "github-credential error" ||
				strings.Trim(masked, " X") != "" {
				t.Fatalf("%q at %d: got %q, masked as %q", text, offset, got, masked)
			}
		}
	}
}

func TestAllowedSecretIsStillMasked(t *testing.T) {
	token := secrettest.New(3).GitHub()
	for _, c := range []struct {
		allowance secretconfig.Allowance
		allowed   bool
	}{
		{secretconfig.Allowance{Paths: []string{"old/"}}, true},
		{secretconfig.Allowance{Paths: []string{"new/"}}, false},
		{secretconfig.Allowance{PathPatterns: []string{`\.txt$`}, Rules: []string{"secret-scan"}}, true},
		{secretconfig.Allowance{Paths: []string{"old/"}, Rules: []string{"secret-scan/jwt"}}, false},
		{secretconfig.Allowance{Words: []string{strings.ToUpper(token[8:16])}}, true},
		{secretconfig.Allowance{Values: []string{"^ghp_"}, Lines: []string{"^revoked"}}, true},
		{secretconfig.Allowance{Values: []string{"^ghp_"}, Lines: []string{"other"}}, false},
	} {
		detectors, err := Pack().Detectors(rule.Settings{
			secretconfig.Settings{Allow: []secretconfig.Allowance{c.allowance}},
		})
		if err != nil {
			t.Fatal(err)
		}
		got := detectors[0]("old/a.txt", []byte("other\nrevoked "+token+"\nother"))
		if len(got) != 1 || got[0].End-got[0].Start != len(token) || (got[0].Rule == "") != c.allowed {
			t.Errorf("%+v: got %+v", c.allowance, got)
		}
	}
	for _, broken := range []secretconfig.Allowance{
		{}, {Values: []string{"("}}, {Words: []string{""}}, {Paths: []string{"["}},
	} {
		if _, err := Pack().Detectors(
			rule.Settings{secretconfig.Settings{Allow: []secretconfig.Allowance{broken}}}); err == nil {
			t.Errorf("%+v was accepted", broken)
		}
	}
}

func checkSpans(t *testing.T, path string, text []byte) {
	t.Helper()
	before := bytes.Clone(text)
	for _, secret := range detect(path, text[:len(text):len(text)]) {
		if secret.Start < 0 || secret.Start >= secret.End || secret.End > len(text) {
			t.Fatalf("span %v in %q", secret.Span, text)
		}
	}
	if !bytes.Equal(before, text) {
		t.Fatalf("%q was changed", before)
	}
}

func TestEveryCutOfEveryForm(t *testing.T) {
	for _, f := range forms(t) {
		for cut := range len(f.text) {
			checkSpans(t, f.path, []byte(f.text[:cut]))
			checkSpans(t, f.path, []byte(f.text[cut:]))
		}
	}
}

func FuzzDetect(f *testing.F) {
	for _, seed := range forms(f) {
		f.Add(seed.path, []byte(seed.text))
	}
	f.Fuzz(checkSpans)
}
