package convention

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

// site is a file in its tree, from where configuration is looked for.
type site struct {
	ctx  context.Context
	tree source.Tree
	path string
}

type finder func(site) Policy

type language struct {
	configured finder
	// named holds the conventions that .vetdiff.yml can choose.
	named map[string]finder
}

func languages() map[syntax.Language]language {
	return map[syntax.Language]language{
		syntax.Python: {python, map[string]finder{"isort": defaultIsort, "ruff": defaultRuff}},
		syntax.Go: {
			golang, map[string]finder{"gofmt": fixed(gofmt()), "goimports": ownGoimports, "gci": ownGci},
		},
		syntax.JavaScript: {
			javascript, map[string]finder{"biome": defaultBiome, "simple-import-sort": defaultSimpleSort},
		},
		syntax.Java: {
			java,
			map[string]finder{
				"google": whole(googleJava()), "intellij": whole(intellij()), "eclipse": whole(eclipse()),
			},
		},
		syntax.Kotlin: {kotlin, map[string]finder{"ktlint": whole(ktlint()), "android": whole(androidKotlin())}},
		syntax.Rust:   {rust, map[string]finder{"2021": rustEdition(false), "2024": rustEdition(true)}},
		syntax.CSharp: {
			csharp, map[string]finder{"system-first": csharpOrder(true), "alphabetical": csharpOrder(false)},
		},
		syntax.PHP: {
			php, map[string]finder{"alphabetical": phpOrder(phpAlphabetical()), "length": phpOrder(phpByLength())},
		},
	}
}

const (
	off      = "off"
	ownFile  = ".vetdiff.yml"
	ownTable = "import-sort"
)

func fixed(c Convention) finder { return func(site) Policy { return guess(c) } }
func whole(c Convention) finder { return func(site) Policy { return following(ownFile, c) } }

// Languages lists the languages that have conventions.
func Languages() []syntax.Language {
	return slices.DeleteFunc(syntax.Families(slices.Collect(maps.Keys(languages()))...), syntax.Language.IsDocument)
}

// Finder tells which policy holds for a file.
type Finder map[syntax.Language]finder

// Settings names a convention for each language that should have one.
type Settings map[string]string

// NewFinder follows each project's own configuration, but for the languages that the settings name.
func NewFinder(named Settings) (Finder, error) {
	known, finders := languages(), Finder{}
	var names []string
	for family, row := range known {
		finders[family], names = row.configured, append(names, string(family))
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		family := syntax.Language(strings.ToLower(name)).Family()
		row, found := known[family]
		if !found {
			return nil, fmt.Errorf("%s has no language %q: use %s", ownTable, name,
				strings.Join(slices.Sorted(slices.Values(names)), ", "))
		}
		row.named[off] = func(site) Policy { return Policy{} }
		chosen := row.named[strings.ToLower(named[name])]
		if chosen == nil {
			return nil, fmt.Errorf("%s has no convention %q for %s: use %s", ownTable, named[name], name,
				strings.Join(slices.Sorted(maps.Keys(row.named)), ", "))
		}
		finders[family] = func(s site) Policy {
			policy := chosen(s)
			policy.Source = ownFile
			return policy
		}
	}
	return finders, nil
}

// Policy reads the configuration that is nearest to a file.
func (f Finder) Policy(ctx context.Context, tree source.Tree, file *source.File) Policy {
	return f[file.Language.Family()](site{ctx, tree, file.Path})
}

type filesKey struct{ dir, names string }

// files yields the files with some names in the folders above, nearest first.
func (s site) files(names ...string) iter.Seq[*source.File] {
	return slices.Values(source.Remember(s.tree.Memo(), filesKey{path.Dir(s.path), strings.Join(names, " ")},
		func() (files []*source.File) {
			for dir := range modules.Ancestors(s.path) {
				for _, name := range names {
					if file := s.file(path.Join(dir, name)); file != nil {
						files = append(files, file)
					}
				}
			}
			return files
		}))
}

func (s site) file(name string) *source.File {
	if modules.FirstFile(s.tree, name) == "" {
		return nil
	}
	return s.tree.File(name)
}

func (s site) read(file *source.File) setting.Value { return setting.Read(file) }

// below returns the file's path from the folder of a configuration file.
func (s site) below(config string) string { return strings.TrimPrefix(s.path, path.Dir(config)+"/") }

type regexpKey string

// regexp compiles another tool's expression. It is nil for syntax that Go lacks, such as look-ahead.
func (s site) regexp(pattern string) *regexp.Regexp {
	return source.Remember(s.tree.Memo(), regexpKey(pattern), func() *regexp.Regexp {
		if verbose, found := strings.CutPrefix(strings.TrimSpace(pattern), "(?x)"); found {
			pattern = ""
			for line := range strings.Lines(verbose) {
				code, _, _ := strings.Cut(line, "#")
				pattern += strings.Join(strings.Fields(code), "")
			}
		}
		compiled, _ := regexp.Compile(pattern)
		return compiled
	})
}

// mayMatch is true too if an expression cannot be read, because exclusions are given the benefit of the doubt.
func (s site) mayMatch(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		compiled := s.regexp(pattern)
		return pattern != "" && (compiled == nil || compiled.MatchString(text))
	})
}

// editorConfig returns a key's value from any section of the nearest .editorconfig that has it.
func (s site) editorConfig(key string) (value setting.Value, source string) {
	for file := range s.files(".editorconfig") {
		sections := s.read(file)
		for _, section := range sections.Keys() {
			if value := sections.At(section, key); value.Exists() {
				return value, file.Path
			}
		}
	}
	return setting.Value{}, ""
}
