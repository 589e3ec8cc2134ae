package convention

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

const biomeBlankLine = ":BLANK_LINE:"

func defaultBiome(site) Policy { return scriptPolicy(following(ownFile, biome(nil))) }

// findBiome finds a configuration that turns the sorter on in so many words: a project may use Biome only to format.
func findBiome(s site) (policy Policy, found bool) {
	for file := range s.files("biome.json", "biome.jsonc") {
		config := s.read(file)
		action := config.At("assist", "actions", "source", "organizeImports")
		isVersion1 := config.At("organizeImports", "enabled").Flag(false)
		if !isVersion1 && (!action.At("level").Or(action).Flag(false) || !config.At("assist", "enabled").Flag(true)) {
			return Policy{}, false
		}
		groups := action.At("options", "groups")
		switch {
		case biomeSpares(s.below(file.Path), config), !groups.IsKnown(), !isFollowed(action.At("options")):
			return Policy{}, true
		case isVersion1:
			return Policy{Conventions: []Convention{biomeVersion1()}, Source: file.Path, Scope: Paragraph}, true
		}
		return following(file.Path, biome(groups.Items())), true
	}
	return Policy{}, false
}

// isFollowed reports whether the sorter's options are all ones that are implemented here.
func isFollowed(options setting.Value) bool {
	return !slices.ContainsFunc(options.Keys(), func(key string) bool {
		value := options.At(key)
		isDefault := key == "identifierOrder" && value.Text() == "natural" ||
			key == "sortBareImports" && !value.Flag(true)
		return !isDefault && (key != "groups" || !isKnownGroup(value))
	})
}

func isKnownGroup(group setting.Value) bool {
	if keys := group.Keys(); len(keys) > 0 {
		return !slices.ContainsFunc(keys, func(key string) bool {
			return key != "type" && key != "source"
		}) && isKnownGroup(group.At("source"))
	}
	if name := strings.TrimPrefix(group.Text(), "!"); name != "" {
		const predefined = " :URL: :NODE: :BUN: :PACKAGE: :PACKAGE_WITH_PROTOCOL: :ALIAS: :PATH: :BLANK_LINE: "
		return name[0] != ':' || isListed(predefined, name)
	}
	isUnknown := func(item setting.Value) bool {
		return (item.Text() != "" || len(item.Keys()) > 0 || len(item.Items()) > 1) && !isKnownGroup(item)
	}
	return !slices.ContainsFunc(group.Items(), isUnknown)
}

func biomeSpares(name string, config setting.Value) bool {
	for _, part := range []setting.Value{config.At("files"), config.At("assist"), config.At("organizeImports")} {
		listed := part.At("includes").Or(part.At("include"))
		if glob.Any(part.At("ignore").Texts(), name) || listed.Exists() &&
			!lastMatch(listed.Texts(), func(pattern string) bool { return glob.Match(pattern, name) }) {
			return true
		}
	}
	return slices.ContainsFunc(config.At("overrides").Items(), func(override setting.Value) bool {
		return override.At("assist").Or(override.At("organizeImports")).Exists() &&
			glob.Any(override.At("includes").Or(override.At("include")).Texts(), name)
	})
}

// lastMatch reads a list in which a later pattern that starts with "!" takes back an earlier one.
func lastMatch(patterns []string, matches func(pattern string) bool) bool {
	for _, pattern := range slices.Backward(patterns) {
		if matches(strings.TrimLeft(pattern, "!")) {
			return !strings.HasPrefix(pattern, "!")
		}
	}
	return len(patterns) > 0 && strings.HasPrefix(patterns[0], "!")
}

// biomeNatural puts each capital right before its small letter.
func biomeNatural(a, b string) int {
	return collation(punctuationFirst("_-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$", func(c byte) int {
		if isDigit(c) {
			return 0
		}
		return int(c|0x20)*2 + int(c&0x20)/0x20
	}))(a, b)
}

// biomeKind names a source's kind. Far sources come before near ones.
func biomeKind(source string) (name string, distance int) {
	switch {
	case strings.HasPrefix(source, "http:"), strings.HasPrefix(source, "https:"):
		return ":URL:", 0
	case isRelative(source), strings.HasPrefix(source, "/"):
		return ":PATH:", 4
	case isAlias(source):
		return ":ALIAS:", 3
	case strings.Contains(strings.Split(source, "/")[0], ":"):
		return ":PACKAGE_WITH_PROTOCOL:", 1
	}
	return ":PACKAGE:", 2
}

func compareBiomeSources(a, b string) int {
	_, distanceA := biomeKind(a)
	_, distanceB := biomeKind(b)
	if isAlias(a) && isAlias(b) && a[0] != b[0] {
		return 0 // Releases of Biome differ on these.
	}
	return cmp.Or(distanceA-distanceB, bySegment("/", func(a, b string) int {
		special := func(segment string) int { return cmp.Or(1+slices.Index([]string{"", "..", "."}, segment), 4) }
		return cmp.Or(special(a)-special(b), biomeNatural(a, b))
	})(withLastSegment(a), withLastSegment(b)))
}

// withLastSegment makes ".." come after "../..", as it is nearer.
func withLastSegment(source string) string {
	if strings.Trim(source, "./") == "" {
		return strings.TrimSuffix(source, "/") + "/."
	}
	return source
}

func biome(groups []setting.Value) Convention {
	c := Convention{
		Name:    "Biome",
		Compare: func(a, b *Import) int { return cmp.Or(compareBiomeSources(a.Module, b.Module), typesFirst(a, b)) },
	}
	c.Group = func(i *Import) int {
		return cmp.Or(1+slices.IndexFunc(groups, func(group setting.Value) bool {
			return inBiomeGroup(group, i)
		}), len(groups)+1) - 1
	}
	isBlankLine := func(group setting.Value) bool { return group.Text() == biomeBlankLine }
	if slices.ContainsFunc(groups, isBlankLine) {
		c.Gap = func(a, b *Import) int {
			return rank(slices.ContainsFunc(groups[min(c.Group(a), c.Group(b)):c.Group(b)], isBlankLine))
		}
	}
	return c
}

func inBiomeGroup(group setting.Value, i *Import) bool {
	if len(group.Keys()) > 0 {
		source := group.At("source")
		return group.At("type").Flag(i.TypeOnly) == i.TypeOnly && (!source.Exists() || inBiomeGroup(source, i))
	}
	kind, _ := biomeKind(i.Module)
	return lastMatch(group.Texts(), func(pattern string) bool {
		return pattern == kind || pattern == ":NODE:" && isNodeBuiltin(i.Module) ||
			pattern == ":BUN:" && hasSegments(i.Module, "bun", ":") ||
			doublestar.MatchUnvalidated(pattern, i.Module) && !strings.HasSuffix(pattern, i.Module+"/**")
	})
}

func biomeVersion1() Convention {
	return Convention{Name: "Biome", Compare: byModule(natural), Group: func(i *Import) int {
		kind, _ := biomeKind(i.Module)
		return slices.Index([]bool{
			hasSegments(i.Module, "bun", ":"), isNodeBuiltin(i.Module), strings.HasPrefix(i.Module, "npm:"),
			kind == ":PACKAGE_WITH_PROTOCOL:", kind == ":URL:",
			kind != ":PATH:" && !strings.HasPrefix(i.Module, "#"), strings.HasPrefix(i.Module, "/"),
			strings.HasPrefix(i.Module, "#"), true,
		}, true)
	}}
}
