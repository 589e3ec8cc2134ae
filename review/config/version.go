package config

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/release"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

// checkVersion runs before the keys are checked, since settings for a newer vetdiff may have some that this one lacks.
func checkVersion(name string, saved []byte) error {
	const key = "min-version"
	text := textfile.Decode(saved)
	if !bytes.Contains(text, []byte(key)) {
		return nil
	}
	// The decoder reports a file that is no YAML, with its line.
	root, _ := data.Read(source.NewFile("settings.yml", text))
	switch wanted := "v" + strings.TrimPrefix(root.Text(key), "v"); {
	case wanted == "v":
	case !semver.IsValid(wanted):
		return fmt.Errorf("%s: %q is %q, not a version such as 1.2.0", name, key, root.Text(key))
	case semver.Compare("v"+release.Version, wanted) < 0:
		return fmt.Errorf("%s needs vetdiff %s or later, and this is %s; update vetdiff",
			name, wanted[1:], release.Version)
	}
	return nil
}
