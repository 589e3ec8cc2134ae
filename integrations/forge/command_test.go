package forge

import (
	"reflect"
	"strings"
	"testing"
)

const someFingerprint = "0123456789abcdef"

func TestACommandIsReadAsPeopleTypeIt(t *testing.T) {
	want := command{verb: ignoreVerb, fingerprint: someFingerprint, reason: "test data"}
	for _, form := range []string{
		"/vetdiff ignore # test data", "\ufeff/vetdiff ignore # test data",
		"\u200b /VetDiff  IGNORE\t#:\r\ntest data\r\n",
		"/vetdiff\u00a0ignore\u00a0`#` -- test data", "/vetdiff ignore “#” — test data",
		"/vetdiff ignore <#> --reason test data",
	} {
		got, isCommand := parseCommand(strings.Replace(form, "#", strings.ToUpper(someFingerprint), 1))
		if !isCommand || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v", form, got)
		}
	}
}

func TestAnOverlongCommandIsRefused(t *testing.T) {
	got, _ := parseCommand("/vetdiff ignore " + someFingerprint + strings.Repeat(" why", maxCommandBytes))
	if answer, record := (hearing{}).decide(got, ""); record != nil || !strings.Contains(answer, "limit of 20000") {
		t.Errorf("got %q and %v", answer, record)
	}
}

func FuzzCommand(f *testing.F) {
	for _, seed := range []string{
		"/vetdiff", "/vetdiff review\nplease", "/vetdiff ignore `" + someFingerprint + "-2` -- old", "> /vetdiff help",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		got, isCommand := parseCommand(body)
		if _, whenQuoted := parseCommand("> " + body); whenQuoted {
			t.Fatal("a quotation is a command")
		}
		if got.fingerprint+got.reason != "" && (!isCommand || got.verb != ignoreVerb) {
			t.Fatalf("only an ignore has a fingerprint or a reason: %+v", got)
		}
		if strings.ContainsAny(got.fingerprint+got.reason, "\r\n") || len(got.reason) > maxCommandBytes {
			t.Fatalf("the reason is not one short line: %+v", got)
		}
	})
}
