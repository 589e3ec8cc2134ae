package plugin

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/rule/ruletest/madeup"
)

func TestBadMetadataIsRefused(t *testing.T) {
	w := newWorld(t)
	for words, metadata := range map[string]map[string]any{
		"no name":             {"name": "../up"},
		"built-in pack":       {"name": "secret-scan"},
		"like 1.0.0":          {"version": "one"},
		"must be a range":     {"compatible_versions": ""},
		"needs vetdiff >=2":   {"compatible_versions": ">=2"},
		"no file in":          {"entry_point": "../main.py"},
		"is no permission":    {"required_permissions": []string{"fetch:example.com/path"}},
		`field "permissions"`: {"permissions": []string{}},
		"add that first":      {"depends_on": []string{"absent"}},
		"config_schema":       {"config_schema": map[string]any{"type": "string", "default": 1}},
		"back to itself": {
			"config_schema": json.RawMessage(`{"$ref":"#/$defs/a","$defs":{"a":{"allOf":[{"$ref":"#/$defs/a"}]}}}`),
		},
		"name of a program":     {"interpreter": "/bin/sh"},
		"interpreter no-python": {"interpreter": "no-python"},
	} {
		_, err := w.add(Source{Address: w.folder(metadata, "")})
		wantError(t, err, words)
	}
	if left, _ := os.ReadDir(w.store.Dir); len(left) > 0 {
		t.Errorf("the store holds %v", left)
	}
}

func TestDependenciesAreSpeltAsAnywhereElse(t *testing.T) {
	m, err := parseMetadata([]byte(
		`{"name":"a","version":"1.0.0","compatible_versions":">=0.1.0","depends_on":["debug_check","Secret_Scan"]}`))
	if got := strings.Join(m.DependsOn, " "); err != nil || got != "debug-code secret-scan" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAGitSourceIsPinned(t *testing.T) {
	w := newWorld(t)
	origin := madeup.NewRepo(t)
	if err := os.CopyFS(filepath.Join(origin.Dir, "sub"), os.DirFS(w.folder(nil, findsWords))); err != nil {
		t.Fatal(err)
	}
	first := origin.Commit("first", nil)
	second := origin.Commit("second", madeup.Files{
		"sub/main.py": strings.Replace(origin.Read("sub/main.py"), `"bad"`, `"worse"`, 1),
	})
	for _, step := range []struct{ ref, commit, found string }{{"", second, "worse"}, {first, first, "bad"}} {
		p, err := w.add(Source{Address: "file://" + origin.Dir, Ref: step.ref, Path: "sub"})
		if err != nil || p.Source.Commit != step.commit {
			t.Fatalf("%+v: %v", p.Source, err)
		}
		expect(t, w.messages(madeup.Files{"a.py": "bad\nworse\n"}, "probe"), step.found)
	}
	_, err := w.store.Install(t.Context(), Source{Address: origin.Dir, Path: "sub"}, func(*Plugin) error {
		return errors.New("no")
	})
	wantError(t, err, "no")
	expect(t, w.messages(nil, "probe"), "bad")
}

func TestADamagedRecordStopsOnlyItsPlugin(t *testing.T) {
	w := newWorld(t)
	w.install(nil, findsWords)
	madeup.WriteFiles(t, w.store.Dir, madeup.Files{"probe/" + recordFile: "{"})
	expect(t, w.messages(madeup.Files{"a.py": "bad"}))
	if result, err := w.run(nil, "probe"); err != nil || len(result.Failures) != 1 ||
		!strings.Contains(result.Failures[0].Message, "damaged") {
		t.Errorf("%+v: %v", result, err)
	}
}

func TestRanges(t *testing.T) {
	for ranges, want := range map[string][2]string{
		">=0.1.0, <1.0.0": {"0.1.0 0.9.9 v0.1.0-rc1", "0.0.9 1.0.0"},
		">= 1.2 < 2":      {"1.2.0 1.9.0", "1.1.9 2.0.0"},
		"^0.1.2":          {"0.1.2 0.1.9", "0.1.1 0.2.0"},
		"^1.2":            {"1.2.0 1.10.0", "1.1.0 2.0.0"},
		"^0.0.3":          {"0.0.3", "0.0.4"},
		"~1.2.3":          {"1.2.4", "1.3.0"},
		"1.x || >3.1":     {"1.0.0 1.7.2 3.2.0", "2.0.0 3.1.5"},
		"*":               {"0.0.1", ""},
	} {
		for i, versions := range want {
			for version := range strings.FieldsSeq(versions) {
				if holds, err := inRange(ranges, version); err != nil || holds != (i == 0) {
					t.Errorf("%s in %s: %v, %v", version, ranges, holds, err)
				}
			}
		}
	}
	for _, ranges := range []string{"", ">=", "1 ||", "=>1", "latest", "1 - 2"} {
		_, err := inRange(ranges, "1.0.0")
		wantError(t, err, "must be a range")
	}
}
