package ignorefile_test

import (
	"strings"
	"testing"

	"github.com/vetdiff/vetdiff/review/ignorefile"
	"github.com/vetdiff/vetdiff/review/report"
)

func FuzzAnEntryIsReadBackAsOne(f *testing.F) {
	for _, path := range []string{
		"a.py", "", "with space.py", "a -- b", "line\nbreak", `"quoted"`, "# hash", "\xff", " padded ",
	} {
		f.Add(path, "why\nnot -- else")
	}
	f.Fuzz(func(t *testing.T, path, reason string) {
		written := ignorefile.For(report.Issue{Fingerprint: strings.Repeat("a", report.StemLength),
			Location: report.Location{Path: path}}, reason)
		read, err := ignorefile.Parse([]byte(written.String() + "\n"))
		if err != nil || len(read) != 1 || read[0].Path != written.Path || read[0].Fingerprint != written.Fingerprint {
			t.Errorf("%q was read as %q, %v", written, read, err)
		}
	})
}

func TestABadLineIsNamed(t *testing.T) {
	if _, err := ignorefile.Parse([]byte("# a comment\n\nnonsense\n")); err == nil ||
		!strings.Contains(err.Error(), ".vetdiffignore:3") {
		t.Errorf("got %v", err)
	}
}
