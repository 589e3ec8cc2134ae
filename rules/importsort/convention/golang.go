package convention

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

const goStandard = " archive arena bufio builtin bytes cmp compress container context crypto database debug embed " +
	"encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin " +
	"reflect regexp runtime simd slices sort strconv strings structs sync syscall testing text time unicode unique " +
	"unsafe uuid weak "

func gofmt() Convention { return Convention{Name: "gofmt", Compare: byModule(strings.Compare)} }

func golang(s site) Policy {
	for file := range s.files(".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json") {
		config := s.read(file)
		enabled := slices.Concat(config.At("formatters", "enable").Texts(), config.At("linters", "enable").Texts())
		settings := config.At("formatters", "settings").Or(config.At("linters-settings"))
		switch {
		case golangciSpares(s, file.Path, config):
		case slices.Contains(enabled, "gci"):
			return gci(s, file.Path, settings.At("gci"))
		case slices.Contains(enabled, "goimports"):
			return goimports(file.Path, settings.At("goimports", "local-prefixes").Words())
		}
		break
	}
	return guess(gofmt())
}

func golangciSpares(s site, source string, config setting.Value) bool {
	excluded := slices.Concat(config.At("formatters", "exclusions", "paths").Texts(),
		config.At("issues", "exclude-dirs").Texts(),
		config.At("issues", "exclude-files").Texts(), config.At("run", "skip-dirs").Texts(),
		config.At("run", "skip-files").Texts())
	return s.mayMatch(excluded, s.below(source)) ||
		strings.HasSuffix(s.path, "_test.go") && !config.At("run", "tests").Flag(true)
}

func ownModule(s site) string {
	for file := range s.files("go.mod") {
		for line := range strings.Lines(string(file.Text)) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
				return strings.Trim(words[1], `"`)
			}
		}
	}
	return path.Dir(s.path)
}

func ownGoimports(s site) Policy { return goimports(ownFile, []string{ownModule(s)}) }

func ownGci(s site) Policy {
	return gci(s, ownFile, setting.Of(map[string]any{"sections": []any{"standard", "default", "localmodule"}}))
}

// goimports splits a mixed run into groups, but never joins runs.
func goimports(source string, local []string) Policy {
	c := gofmt()
	c.Name, c.NeedsGap = "goimports", true
	c.Group = func(i *Import) int {
		root, _, _ := strings.Cut(i.Module, "/")
		if slices.ContainsFunc(local, func(prefix string) bool { return strings.HasPrefix(i.Module+"/", prefix) }) {
			return 2
		}
		return rank(strings.Contains(root, "."))
	}
	return Policy{Conventions: []Convention{c.spaced()}, Source: source}
}

// gci rebuilds the groups from a list of sections. An import belongs to the most specific one.
func gci(s site, source string, settings setting.Value) Policy {
	sections := settings.At("sections").Or(setting.Of([]any{"standard", "default"})).Texts()
	kindOf := func(section string) string {
		kind, _, _ := strings.Cut(strings.ToLower(section), "(")
		return kind
	}
	kinds := []string{"standard", "default", "prefix", "blank", "dot", "alias", "localmodule"}
	if len(sections) == 0 || slices.ContainsFunc(sections,
		func(section string) bool { return !slices.Contains(kinds, kindOf(section)) }) {
		return guess(gofmt())
	}
	if !settings.At("custom-order").Flag(false) {
		slices.SortStableFunc(sections, func(a, b string) int {
			byName := strings.Compare(a, b) * rank(!settings.At("no-lex-order").Flag(false))
			return cmp.Or(slices.Index(kinds, kindOf(a))-slices.Index(kinds, kindOf(b)), byName)
		})
	}
	module := ownModule(s)
	c := gofmt()
	c.Name, c.NeedsGap = "gci", true
	c.Group = func(i *Import) int {
		return slices.Index(sections, slices.MaxFunc(sections, func(a, b string) int {
			return gciFit(kindOf(a), a, module, i) - gciFit(kindOf(b), b, module, i)
		}))
	}
	return following(source, c.spaced())
}

func gciFit(kind, section, module string, i *Import) (fit int) {
	const byName = 1 << 20
	root, _, _ := strings.Cut(i.Module, "/")
	switch {
	case kind == "default":
		return 1
	case kind == "standard" && isListed(goStandard, root):
		return 2
	case kind == "blank" && i.SideEffect, kind == "dot" && i.Wildcard,
		kind == "alias" && i.Alias != "" && !i.SideEffect && !i.Wildcard:
		return byName
	case kind == "localmodule" && hasSegments(i.Module, module, "/"):
		return byName + 1
	case kind == "prefix":
		for _, prefix := range setting.Of(strings.Trim(section[len(kind):], "()")).Words() {
			if strings.HasPrefix(i.Module, prefix) {
				fit = max(fit, 2+len(prefix))
			}
		}
	}
	return fit
}
