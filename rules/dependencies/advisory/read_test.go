package advisory

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

const sampleRecord = `{"id": "A-1", "modified": "2026-01-02T03:04:05Z", "aliases": ["CVE-1"], "summary": "Too wide",
"severity": [{"score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}],
"affected": [{"package": {"ecosystem": "npm", "name": "pad"}, "versions": ["3.0.0-rc.1"],
"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}, {"fixed": "1.2.0"}, {"last_affected": "2.0"}]}]}]}`

func recordFrom(in ecosystem.Ecosystem, saved string) (compiled, error) {
	return readRecord(in, "A-1.json", io.NopCloser(strings.NewReader(saved)))
}

func TestARecordIsReadAsPeopleSaveIt(t *testing.T) {
	want, err := recordFrom(ecosystem.NPM, sampleRecord)
	if err != nil || want.records["pad"].Rating != Critical {
		t.Fatal(want, err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sampleRecord)
	for _, saved := range []string{"\ufeff" + sampleRecord, strings.ReplaceAll(sampleRecord, "\n", "\r\n"), wide} {
		if got, err := recordFrom(ecosystem.NPM, saved); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q: got %+v, %v", saved, got, err)
		}
	}
}

func TestAHugeRecordIsRefusedByItsLimit(t *testing.T) {
	_, err := recordFrom(ecosystem.NPM, strings.Repeat(" ", largestRecord)+sampleRecord)
	if err == nil || !strings.Contains(err.Error(), "limit of 64 MB") {
		t.Errorf("got %v", err)
	}
}

// FuzzRecord checks that the version which is named as the fix is not itself affected.
func FuzzRecord(f *testing.F) {
	for i, in := range ecosystem.All() {
		f.Add(uint(i), strings.Replace(sampleRecord, "npm", string(in), 1), "1.1.0")
	}
	f.Fuzz(func(t *testing.T, which uint, text, version string) {
		in := ecosystem.All()[which%uint(len(ecosystem.All()))]
		advisory, _ := recordFrom(in, text)
		for _, record := range advisory.records {
			if !record.affects(in, version) {
				continue
			}
			match := Match{Advisories: merge([]*Record{record})}
			if match.findFix(in, version); match.Fixed != "" && record.affects(in, match.Fixed) {
				t.Fatalf("%q is named as the fix of %+v", match.Fixed, record)
			}
		}
	})
}

// FuzzDamagedIndex overwrites a stretch of an index. A look-up may then fail, but must not give another answer.
func FuzzDamagedIndex(f *testing.F) {
	advisory, _ := recordFrom(ecosystem.NPM, sampleRecord)
	all := &contents{Dates: Dates{Updated: time.Now()}, byName: map[string][]*Record{}}
	all.add(advisory)
	var sound bytes.Buffer
	if err := all.write(&sound); err != nil {
		f.Fatal(err)
	}
	for at := 0; at < sound.Len(); at += 4 {
		f.Add(uint(at), []byte{0, 0xff})
	}
	f.Fuzz(func(t *testing.T, at uint, damage []byte) {
		damaged, path := bytes.Clone(sound.Bytes()), filepath.Join(t.TempDir(), "index")
		copy(damaged[at%uint(len(damaged)):], damage)
		if err := os.WriteFile(path, damaged, 0o600); err != nil {
			t.Fatal(err)
		}
		index, err := openIndex(ecosystem.NPM, path)
		if err != nil {
			return
		}
		defer index.Close()
		if match, err := index.Match("pad", "1.1.0"); err == nil &&
			(len(match.Advisories) != 1 || match.Fixed != "1.2.0") {
			t.Fatalf("got %+v", match)
		}
	})
}
