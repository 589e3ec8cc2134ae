package convention

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

const preCommitFile = ".pre-commit-config.yaml"

// hook is how pre-commit runs a sorter.
type hook struct {
	exists bool
	// options are its arguments, spelled as in a configuration file.
	options map[string]setting.Value
	// spares says that it is not run on the file.
	spares bool
}

func findHook(s site, ids ...string) (found hook) {
	file := s.file(preCommitFile)
	if file == nil || !bytes.Contains(file.Text, []byte(ids[0])) {
		return found
	}
	config := s.read(file)
	for _, repo := range config.At("repos").Items() {
		for _, entry := range repo.At("hooks").Items() {
			if !slices.Contains(ids, entry.At("id").Text()) {
				continue
			}
			found = hook{exists: true, options: optionsOf(entry.At("args").Texts())}
			for _, level := range []setting.Value{config, entry} {
				only := level.At("files")
				found.spares = found.spares || s.mayMatch(level.At("exclude").Texts(), s.path) ||
					only.Text() != "" && !s.mayMatch(only.Texts(), s.path)
			}
			if !found.spares {
				return found
			}
		}
	}
	return found
}

func optionsOf(arguments []string) map[string]setting.Value {
	options, name := map[string]setting.Value{}, ""
	for _, word := range strings.Fields(strings.ReplaceAll(strings.Join(arguments, " "), "=", " ")) {
		if strings.HasPrefix(word, "-") {
			name = strings.ReplaceAll(strings.TrimLeft(word, "-"), "-", "_")
			options[name] = setting.Of(true)
		} else if options[name].Text() == "true" {
			options[name] = setting.Of(word)
		}
	}
	return options
}
