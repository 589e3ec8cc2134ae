package convention

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/source/glob"
	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/importsort/setting"
)

func rustfmt(is2024 bool) Convention {
	compareNames := rustNames2021
	if is2024 {
		compareNames = rustNames2024
	}
	return Convention{Name: "rustfmt", Compare: func(a, b *Import) int {
		return compareUseTrees(a.Node.Child(ast.AsObject).Text(), b.Node.Child(ast.AsObject).Text(), compareNames)
	}}
}

func rustPolicy(conventions ...Convention) Policy {
	return Policy{Conventions: conventions, Scope: Paragraph, Nested: true, Pinned: func(_ *Import, lines string) bool {
		return strings.Contains(lines, "macro_use") || strings.Contains(lines, "rustfmt::skip")
	}}
}

func rustEdition(is2024 bool) finder {
	return func(site) Policy { return rustPolicy(rustfmt(is2024)) }
}

func rust(s site) Policy {
	var config setting.Value
	var source string
	for file := range s.files("rustfmt.toml", ".rustfmt.toml") {
		config, source = s.read(file), file.Path
		break
	}
	if !config.IsKnown() || !config.At("reorder_imports").Flag(true) ||
		config.At("disable_all_formatting").Flag(false) ||
		glob.Any(config.At("ignore").Texts(), s.below(source)) {
		return Policy{}
	}
	edition, editionSource := config.At("style_edition").Or(config.At("edition")).Text(), source
	for file := range s.files("Cargo.toml") {
		if manifest := s.read(file); edition == "" {
			edition, editionSource = cmp.Or(manifest.At("package", "edition").Text(),
				manifest.At("workspace", "package", "edition").Text()), file.Path
		}
	}
	is2024 := edition >= "2024" || config.At("version").Text() == "Two"
	policy := rustPolicy(rustfmt(is2024))
	policy.Source = editionSource
	// The command line can choose another edition, unless the style is fixed.
	if !config.At("style_edition").Exists() {
		policy.Conventions = append(policy.Conventions, rustfmt(!is2024))
	}
	if grouping := config.At("group_imports").Text(); grouping == "StdExternalCrate" || grouping == "One" {
		policy.Scope, policy.Source = Block, source
		for i, c := range policy.Conventions {
			c.Group = func(statement *Import) int { return rustOrigin(statement) * rank(grouping != "One") }
			policy.Conventions[i] = c.spaced()
		}
	}
	return policy
}

func rustOrigin(i *Import) int {
	switch root, _, _ := strings.Cut(i.Module, "::"); root {
	case "std", "core", "alloc":
		return 0
	case "self", "super", "crate":
		return 2
	}
	return 1
}

// compareUseTrees goes segment by segment: keywords, then names, a glob, and a list.
func compareUseTrees(a, b string, compareNames func(a, b string) int) int {
	kind := func(segment string) int {
		if strings.HasPrefix(segment, "{") {
			return 5
		}
		return cmp.Or(1+slices.Index([]string{"self", "super", "crate", "", "*"}, segment), 4) - 1
	}
	return slices.CompareFunc(splitUseTree(a, "::"), splitUseTree(b, "::"), func(a, b string) int {
		if order := kind(a) - kind(b); order != 0 {
			return order
		} else if !strings.HasPrefix(a, "{") {
			return compareNames(a, b)
		}
		// Lists are compared as rustfmt would write them: in order.
		compare := func(a, b string) int { return compareUseTrees(a, b, compareNames) }
		items := func(list string) []string {
			return slices.SortedFunc(slices.Values(splitUseTree(strings.TrimSuffix(list[1:], "}"), ",")), compare)
		}
		return slices.CompareFunc(items(a), items(b), compare)
	})
}

// splitUseTree cuts at the separators outside braces, and leaves out aliases.
func splitUseTree(text, separator string) (parts []string) {
	text += separator
	depth, start := 0, 0
	for at := range len(text) {
		depth += rank(text[at] == '{') - rank(text[at] == '}')
		// A leading "::" is part of the first name.
		if depth > 0 || at <= start || !strings.HasPrefix(text[at:], separator) {
			continue
		}
		part := strings.TrimSpace(text[start:at])
		if !strings.Contains(part, "{") {
			part, _, _ = strings.Cut(part, " as ")
		}
		if start = at + len(separator); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// rustNames2021 puts snake_case before CamelCase, and that before UPPER_CASE.
func rustNames2021(a, b string) int {
	starts := func(name string, is func(rune) bool) bool { return strings.IndexFunc(name, is) == 0 }
	byInitial := last(starts(a, unicode.IsUpper) && starts(b, unicode.IsLower),
		starts(b, unicode.IsUpper) && starts(a, unicode.IsLower))
	return cmp.Or(byInitial, last(a == strings.ToUpper(a), b == strings.ToUpper(b)), strings.Compare(a, b))
}

func rustNames2024(a, b string) int {
	return collation(punctuationFirst("_", func(c byte) int { return int(c) }))(strings.TrimPrefix(a, "r#"),
		strings.TrimPrefix(b, "r#"))
}
