package convention

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

// profileSwitches lists the options that an isort profile turns on, of those that matter to the order.
func profileSwitches(profile string) (options []string, known bool) {
	switch profile {
	case "", "black", "hug", "wemake":
		return nil, true
	case "django":
		return []string{"combine_as_imports"}, true
	case "attrs":
		return []string{"lines_between_types"}, true
	}
	return nil, false
}

// findIsort returns nil unless a configuration file or a pre-commit hook sets isort up.
func findIsort(s site) *pythonSorter {
	source, table := isortTable(s)
	hook := findHook(s, "isort")
	if source == "" && !hook.exists {
		return nil
	} else if source == "" {
		source = preCommitFile
	}
	options := map[string]setting.Value{}
	for _, key := range table.Keys() {
		options[strings.ReplaceAll(key, "-", "_")] = table.At(key)
	}
	maps.Copy(options, hook.options)
	switches, known := profileSwitches(strings.Trim(options["profile"].Text(), `"'`))
	for _, option := range switches {
		options[option] = options[option].Or(setting.Of(true))
	}
	skipped := slices.Concat(options["skip"].Words(), options["extend_skip"].Words(), options["skip_glob"].Words(),
		options["extend_skip_glob"].Words())
	// A star in isort's patterns crosses folders, and they may be matched against the absolute path.
	for _, pattern := range skipped {
		if rest, found := strings.CutPrefix(pattern, "*/"); found {
			skipped = append(skipped, "**/"+rest)
		}
	}
	return &pythonSorter{
		source: source, options: options, roots: rootsOf(s, source, options["src_paths"].Words()),
		spares: !known || !table.IsKnown() || hook.spares || glob.Any(skipped, s.below(source)),
	}
}

func isortTable(s site) (source string, table setting.Value) {
	for file := range s.files(".isort.cfg", "pyproject.toml", "setup.cfg", "tox.ini") {
		isOwn := strings.HasSuffix(file.Path, ".isort.cfg")
		if !isOwn && !bytes.Contains(file.Text, []byte("isort")) {
			continue
		}
		all := s.read(file)
		if table = all.At("tool", "isort").Or(all.At("isort")).Or(all.At("tool:isort")); isOwn {
			table = all.At("settings").Or(table)
		}
		if table.Exists() {
			return file.Path, table
		}
	}
	for _, key := range []string{"profile", "known_first_party", "force_sort_within_sections", "multi_line_output"} {
		// There the options are mixed with the editor's, so only their presence is known.
		if _, source := s.editorConfig(key); source != "" {
			return source, setting.Of(map[string]any{"editorconfig": true})
		}
	}
	return "", setting.Value{}
}
