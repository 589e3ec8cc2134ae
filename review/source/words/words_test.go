package words

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for name, want := range map[string]string{
		"":                   "",
		"parseHTTPHeader_v2": "parse http header v",
		"DB_PASSWORD":        "db password",
		"x-api-key":          "x api key",
		"Fix größeÄndern.":   "fix größe ändern",
		"sha256sum":          "sha sum",
		"a\xffB":             "a b",
	} {
		if got := strings.Join(Split(name), " "); got != want {
			t.Errorf("%q gave %q, want %q", name, got, want)
		}
	}
}
