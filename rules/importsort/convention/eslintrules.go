package convention

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

func defaultSimpleSort(s site) Policy { return scriptPolicy(simpleImportSort(s, setting.Value{})) }

// simpleImportSort puts an import where the longest match of its expressions is.
func simpleImportSort(s site, options setting.Value) Policy {
	var patterns []string
	var paragraphOf []int
	for number, paragraph := range options.At("groups").Or(setting.Of([]any{"^node:", `^@?\w`, "^", `^\.`})).Items() {
		for _, pattern := range paragraph.Texts() {
			pattern = strings.ReplaceAll(pattern, `\u0000`, `\x00`)
			if s.regexp(pattern) == nil {
				return Policy{}
			}
			patterns, paragraphOf = append(patterns, pattern), append(paragraphOf, number)
		}
	}
	paragraphOf = append(paragraphOf, len(patterns))
	group := func(i *Import) int {
		best, longest := len(patterns), -1
		marked := i.Module + strings.Repeat("\x00", rank(i.TypeOnly))
		for at, pattern := range patterns {
			if match := s.regexp(pattern).FindStringIndex(marked); match != nil && match[1]-match[0] > longest {
				best, longest = at, match[1]-match[0]
			}
		}
		return best
	}
	compare := collation(punctuationFirst("./,:_@-#~$", func(c byte) int { return int(c | 0x20) }))
	key := func(source string) string {
		if strings.Trim(source, "./") == "" {
			return strings.TrimSuffix(source, "/") + "/,"
		}
		return source
	}
	return following("", Convention{
		Name: "simple-import-sort", Group: group,
		Compare: func(a, b *Import) int { return cmp.Or(compare(key(a.Module), key(b.Module)), typesFirst(a, b)) },
		Gap:     func(a, b *Import) int { return rank(paragraphOf[group(a)] != paragraphOf[group(b)]) },
	})
}

func importOrder(s site, options setting.Value) Policy {
	for _, key := range options.Keys() {
		if !isListed(" groups pathGroups pathGroupsExcludedImportTypes distinctGroup alphabetize newlines-between "+
			"named warnOnUnassignedImports ", key) {
			return Policy{}
		}
	}
	groups := options.At("groups").Or(setting.Of([]any{"builtin", "external", "parent", "sibling", "index"})).Items()
	rankOf := func(kind string) int {
		return cmp.Or(1+slices.IndexFunc(groups, func(group setting.Value) bool {
			return slices.Contains(group.Texts(), kind)
		}), len(groups)+1)
	}
	kindOf := func(i *Import) string {
		if i.TypeOnly && rankOf("type") <= len(groups) {
			return "type"
		}
		return importKind(i.Module)
	}
	pathGroups := options.At("pathGroups").Items()
	exempt := options.At("pathGroupsExcludedImportTypes").Or(setting.Of([]any{"builtin", "external", "object"})).Texts()
	// Between two groups there is room for each path group, before and after.
	room := 2*len(pathGroups) + 2
	c := Convention{Name: "import/order", Compare: alphabetize(options.At("alphabetize"))}
	c.Group = func(i *Import) int {
		for at, group := range pathGroups {
			pattern := group.At("pattern").Text()
			if !slices.Contains(exempt, kindOf(i)) && doublestar.MatchUnvalidated(pattern, i.Module) &&
				pattern != i.Module+"/**" {
				return rankOf(group.At("group").Text())*room +
					map[string]int{"before": at - len(pathGroups), "after": at + 1}[group.At("position").Text()]
			}
		}
		return rankOf(kindOf(i)) * room
	}
	// A resolver decides whether a name that is no dependency is internal.
	c.Unsure = func(i *Import) bool {
		kind := importKind(i.Module)
		return kind == "internal" || kind == "external" && !isDependency(s, i.Module) ||
			slices.ContainsFunc(pathGroups, func(group setting.Value) bool {
				return strings.Contains(group.At("pattern").Text(), "(")
			})
	}
	switch options.At("newlines-between").Text() {
	case "always", "always-and-inside-groups":
		c = c.spaced()
	case "never":
		c.Gap = func(_, _ *Import) int { return 0 }
	}
	return following("", c)
}

func importKind(source string) string {
	switch {
	case isNodeBuiltin(source):
		return "builtin"
	case hasSegments(source, "..", "/"):
		return "parent"
	case isListed(" . ./ ./index ./index.js ", source):
		return "index"
	case isRelative(source):
		return "sibling"
	case isAlias(source), strings.HasPrefix(source, "/"):
		return "internal"
	}
	return "external"
}

func isDependency(s site, source string) bool {
	segments := strings.Split(source, "/")
	name := strings.Join(segments[:min(len(segments), 1+rank(strings.HasPrefix(source, "@")))], "/")
	for file := range s.files("package.json") {
		for _, table := range []string{"dependencies", "devDependencies", "peerDependencies"} {
			if version := s.read(file).At(table, name); version.Exists() {
				return !strings.HasPrefix(version.Text(), "workspace:")
			}
		}
	}
	return false
}

func alphabetize(options setting.Value) func(a, b *Import) int {
	direction := map[string]int{"asc": 1, "desc": -1}[options.At("order").Text()]
	compare := strings.Compare
	if options.At("caseInsensitive").Flag(false) {
		compare = folded
	}
	return func(a, b *Import) int {
		rootA, _, _ := strings.Cut(a.Module, "/")
		rootB, _, _ := strings.Cut(b.Module, "/")
		// The plugin's versions disagree on "./" against "../".
		if isRelative(a.Module) && isRelative(b.Module) && rootA != rootB {
			return 0
		}
		return direction * bySegment("/", compare)(a.Module, b.Module)
	}
}

// sortImports is ESLint's own rule, which looks at the names that a statement binds.
func sortImports(_ site, options setting.Value) Policy {
	if options.At("ignoreDeclarationSort").Flag(false) {
		return Policy{}
	}
	forms := options.At("memberSyntaxSortOrder").Or(setting.Of([]any{"none", "all", "multiple", "single"})).Texts()
	compare := strings.Compare
	if options.At("ignoreCase").Flag(false) {
		compare = folded
	}
	policy := following("", Convention{
		Name:   "sort-imports",
		Unsure: func(i *Import) bool { return len(i.Binds) == 0 },
		Group: func(i *Import) int {
			switch {
			case i.Alias != "" && len(i.Names) == 0:
				return slices.Index(forms, "all")
			case len(i.Binds) > 1:
				return slices.Index(forms, "multiple")
			}
			return slices.Index(forms, "single")
		},
		Compare: func(a, b *Import) int {
			local := func(i *Import) string { return cmp.Or(firstName(i).Alias, firstName(i).Name, i.Alias) }
			return compare(local(a), local(b))
		},
	})
	if options.At("allowSeparatedGroups").Flag(false) {
		policy.Scope = Run
	}
	return policy
}
