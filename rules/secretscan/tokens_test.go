package secretscan

import (
	"encoding/base32"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/provider"
	"github.com/vetdiff/vetdiff/rules/secretscan/secrettest"
)

func TestEveryShapeIsReportedUnderItsProvider(t *testing.T) {
	for row := range eachFormat {
		for shape := range strings.SplitSeq(row.format.Shapes, " ") {
			for seed := range uint64(20) {
				m := secrettest.New(seed)
				value := m.Fill(
					provider.Shape(strings.ReplaceAll(shape, "{uid:36}", "{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}")))
				text := `send("` + value + `", "` + m.Fill(row.format.Partner) + `")`
				if hint, _, _ := strings.Cut(row.format.Named, " "); hint != "" {
					text = hint + `_secret = "` + value + `"`
				}
				want := ProviderRule(row.provider) + " error"
				switch {
				case row.format.Evidence == provider.Public:
					text, want = `api_key = "`+value+`"`, ""
				case row.format.Evidence == provider.Limited, row.format.Check != nil:
					want = ProviderRule(row.provider) + " warning"
				}
				if got, _ := summary("app.py", text); got != strings.TrimPrefix(want, "secret-scan/") {
					t.Errorf("%s: %s: got %q, want %q", shape, text, got, want)
					break
				}
			}
		}
	}
}

func TestValidChecksumBlocksEvenInTests(t *testing.T) {
	m := secrettest.New(1)
	sum := func(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }
	gitlab, atlassian, grafana := "glpat-"+m.Random(40)+".01.14", "ATATT3"+m.Random(177)+"=", "glsa_"+m.Random(32)
	unpadded := func(text string) string { return strings.TrimRight(encoded(text), "=") }
	for _, token := range []string{
		m.GitHub(), "npm_" + m.GitHub()[4:],
		gitlab + fmt.Sprintf("%07s", strconv.FormatUint(uint64(sum(gitlab)), 36)),
		atlassian + fmt.Sprintf("%08X", sum(atlassian)),
		grafana + fmt.Sprintf("_%08x", bits.ReverseBytes32(sum(grafana))),
		"glc_" + encoded(`{"k":"`+m.Random(40)+`"}`),
		"BBDC-" + encoded(m.Draw(ascii.Digit, 12)+":"+m.Random(20)),
		"pypi-" + unpadded("\x02\x01\x08pypi.org\x02"+m.Random(90)),
		"sk-proj-" + m.Random(74) + encoded("OpenAI") + m.Random(74),
		natsSeed(m),
	} {
		found := detect("tests/a.txt", []byte(token))
		if len(found) != 1 || found[0].Severity != report.Error || found[0].Confidence != report.High {
			t.Errorf("%s: got %+v", token, found)
		}
	}
}

func natsSeed(m secrettest.Maker) string {
	raw, sum := []byte("\x95\x00"+m.Random(32)), uint16(0)
	for _, c := range raw {
		x := sum>>8 ^ uint16(c)
		x ^= x >> 4
		sum = sum<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString(binary.LittleEndian.AppendUint16(raw, sum))
}

func TestPairIsReportedAtItsSecretHalf(t *testing.T) {
	m := secrettest.New(1)
	id, secret := m.Fill("AKIA{upp:16}"), m.Random(40)
	for _, text := range []string{"id = " + id + "\naws_secret = " + secret, secret + "\n" + id} {
		var reported []string
		for _, found := range detect("credentials", []byte(text)) {
			if found.Rule != "" {
				reported = append(reported, text[found.Start:found.End])
			}
		}
		if !slices.Equal(reported, []string{secret}) {
			t.Errorf("in %q: got %q", text, reported)
		}
	}
}

func TestManualNamesEveryProvider(t *testing.T) {
	manual, err := os.ReadFile("../../docs/secret-scan.md")
	if err != nil {
		t.Fatal(err)
	}
	for row := range eachFormat {
		if !strings.Contains(string(manual), row.provider.Name) {
			t.Errorf("docs/secret-scan.md does not name %s", row.provider.Name)
		}
	}
}
