package convention

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

// eslintSorter turns a rule's options into a policy.
type eslintSorter struct {
	rule   string
	policy func(s site, options setting.Value) Policy
}

func eslintSorters() []eslintSorter {
	return []eslintSorter{
		{"simple-import-sort/imports", simpleImportSort},
		{"import/order", importOrder},
		{"import-x/order", importOrder},
		{"sort-imports", sortImports},
	}
}

// findESLint follows a rule that the nearest configuration writes out for the file. A preset's rules are not seen.
func findESLint(s site) Policy {
	names := []string{
		"eslint.config.js", "eslint.config.mjs", "eslint.config.cjs", "eslint.config.ts", "eslint.config.mts",
		".eslintrc.js", ".eslintrc.cjs", ".eslintrc.yaml", ".eslintrc.yml", ".eslintrc.json", ".eslintrc",
		"package.json",
	}
	for file := range s.files(names...) {
		if path.Base(file.Path) == "package.json" && !bytes.Contains(file.Text, []byte("eslintConfig")) {
			continue
		}
		layers := eslintLayers(s, file)
		for _, sorter := range eslintSorters() {
			written, certain := eslintRule(layers, sorter.rule, s.below(file.Path))
			if !certain {
				return Policy{}
			}
			if level := written.Item(0).Text(); level == "" || level == "off" || level == "0" {
				continue
			}
			if policy := sorter.policy(s, written.Item(1)); len(policy.Conventions) > 0 {
				policy.Source = file.Path
				return policy
			}
		}
		break
	}
	return Policy{}
}

type layersKey struct{}

// eslintLayers returns the objects that set rules or ignore files. Later ones win.
func eslintLayers(s site, file *source.File) []setting.Value {
	return source.Remember(&file.Memo, layersKey{}, func() (layers []setting.Value) {
		if file.Language == "" {
			config := s.read(file)
			config = config.At("eslintConfig").Or(config)
			return append([]setting.Value{config}, config.At("overrides").Items()...)
		}
		if !slices.ContainsFunc(eslintSorters(), func(sorter eslintSorter) bool {
			return bytes.Contains(file.Text, []byte(sorter.rule))
		}) {
			return nil
		}
		code, err := file.Syntax(s.ctx)
		if err != nil {
			return nil
		}
		for node := range code.All(ast.Map, ast.Call) {
			if node.Name() == "globalIgnores" {
				layers = append(layers, setting.Of(map[string]any{"ignorePatterns": setting.Literal(node.Argument(0))}))
			} else if node.Is(ast.Map) && (node.Keyword("rules") != nil || node.Keyword("ignores") != nil) {
				layers = append(layers, setting.Literal(node))
			}
		}
		return layers
	})
}

// eslintRule returns a rule's setting for a file. It is not certain if the file is ignored, or a program decides.
func eslintRule(layers []setting.Value, name, file string) (written setting.Value, certain bool) {
	matches := func(patterns setting.Value) bool {
		return !patterns.IsKnown() || lastMatch(patterns.Texts(),
			func(pattern string) bool { return glob.Match(strings.TrimSpace(pattern), file) })
	}
	for _, layer := range layers {
		files, set := layer.At("files"), layer.At("rules", name)
		ignored := matches(layer.At("ignores")) || matches(layer.At("excludedFiles"))
		switch {
		case matches(layer.At("ignorePatterns")), ignored && !layer.At("rules").Exists() && !files.Exists():
			return written, false
		case !set.Exists(), ignored, files.Exists() && !matches(files):
		case !files.IsKnown(), !set.IsKnown():
			return written, false
		default:
			// A level alone keeps the options that an earlier layer gave.
			written = setting.Of([]any{set.Item(0), set.Item(1).Or(written.Item(1))})
		}
	}
	return written, true
}
