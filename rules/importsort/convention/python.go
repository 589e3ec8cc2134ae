package convention

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/syntax/ast"
	"github.com/vetdiff/vetdiff/rules/importsort/setting"
	"github.com/vetdiff/vetdiff/rules/internal/substring"
)

// pythonSorter is ruff or isort with its options, which are spelled with underscores.
type pythonSorter struct {
	isRuff  bool
	source  string
	options map[string]setting.Value
	// roots are the folders that hold first-party modules.
	roots []string
	// spares says that the sorter leaves the file alone, or that we cannot tell what it would do.
	spares bool
	// unenforced says that ruff has options for the order, but does not select the rule.
	unenforced bool
}

// The options that do not change the order, and those that do and are followed here.
const (
	layoutOptions = " atomic balanced_wrapping color_output combine_as_imports combine_star comment_prefix " +
		"ensure_newline_before_comments filter_files float_to_top force_grid_wrap force_wrap_aliases honor_noqa " +
		"ignore_whitespace include_trailing_comma indent line_ending line_length lines_after_imports " +
		"lines_before_imports multi_line_output overwrite_in_place py_version quiet remove_redundant_aliases " +
		"required_imports add_imports split_on_trailing_comma use_parentheses verbose wrap_length virtual_env " +
		"conda_env check check_only diff skip skip_glob extend_skip extend_skip_glob skip_gitignore not_skip profile " +
		"src_paths detect_same_package namespace_packages "
	orderOptions = " case_sensitive classes constants variables default_section extra_standard_library " +
		"force_single_line single_line_exclusions force_sort_within_sections force_to_top from_first " +
		"lines_between_types no_lines_before no_sections order_by_type relative_imports_order reverse_relative " +
		"section_order sections "
)

func python(s site) Policy {
	var sorters []*pythonSorter
	for _, sorter := range []*pythonSorter{findRuff(s), findIsort(s)} {
		if sorter != nil {
			sorters = append(sorters, sorter)
		}
	}
	if len(sorters) == 0 {
		return unconfiguredPython(s)
	}
	return pythonPolicy(s, sorters...)
}

func defaultRuff(s site) Policy {
	return pythonPolicy(s, &pythonSorter{isRuff: true, roots: usualRoots(s)})
}
func defaultIsort(s site) Policy { return pythonPolicy(s, &pythonSorter{roots: usualRoots(s)}) }

func pythonPolicy(s site, sorters ...*pythonSorter) Policy {
	policy := following(sorters[0].source)
	policy.Unenforced = sorters[0].unenforced
	for _, sorter := range sorters {
		for option := range sorter.options {
			// Two of the known_ options replace a built-in list, and their sections follow other rules.
			namesSection := strings.HasPrefix(option, "known_") && !strings.HasSuffix(option, "_library")
			sorter.spares = sorter.spares || !isListed(layoutOptions, option) && !isListed(orderOptions, option) &&
				!namesSection
		}
		if sorter.spares {
			return Policy{}
		}
		policy.Conventions = append(policy.Conventions, sorter.convention(s))
	}
	return policy
}

// unconfiguredPython accepts what the sorters do by default, with or without sections, and the plain ways of sorting by
// hand.
func unconfiguredPython(s site) Policy {
	mixed := map[string]setting.Value{"force_sort_within_sections": setting.Of(true)}
	future := func(i *Import) int { return rank(i.Module != "__future__") }
	relativeLast := func(i *Import) int { return future(i) + rank(strings.HasPrefix(i.Module, ".")) }
	fullPath := func(i *Import) string { return i.Module + "." + firstName(i).Name }
	orders := []func(a, b *Import) int{
		(&pythonSorter{isRuff: true}).compare,
		(&pythonSorter{}).compare,
		(&pythonSorter{isRuff: true, options: mixed}).compare,
		(&pythonSorter{options: mixed}).compare,
		func(a, b *Import) int { return cmp.Or(last(a.From, b.From), strings.Compare(a.Module, b.Module)) },
		func(a, b *Import) int { return cmp.Or(last(b.From, a.From), folded(a.Module, b.Module)) },
		func(a, b *Import) int { return folded(fullPath(a), fullPath(b)) },
	}
	sections := (&pythonSorter{roots: usualRoots(s)}).sections(s)
	var policy Policy
	for _, grouping := range []Convention{
		{Group: sections.group, Unsure: sections.unsure}, {Group: relativeLast}, {Group: future},
	} {
		for _, order := range orders {
			grouping.Name = "isort"
			grouping.Compare = func(a, b *Import) int { return order(a, b) * rank(a.Module != b.Module) }
			policy.Conventions = append(policy.Conventions, grouping)
		}
	}
	// With no sorter to overrule them, authors rely on the order of these.
	policy.Pinned = func(statement *Import, lines string) bool {
		return statement.Wildcard || substring.AnyIn(strings.ToLower(lines), "f401", "unused-import", "side effect",
			"side-effect", "must be", "monkey")
	}
	return policy
}

func (p *pythonSorter) convention(s site) Convention {
	sections := p.sections(s)
	c := Convention{
		Name: "isort", Group: sections.group, Unsure: sections.unsure, Compare: p.compare, Names: p.compareNames,
	}
	if p.isRuff {
		c.Name = "ruff"
	}
	c.Gap = func(a, b *Import) int {
		if section := sections.of(b); sections.of(a) != section {
			return rank(!slices.ContainsFunc(p.options["no_lines_before"].Words(), func(name string) bool {
				return sectionName(name) == section
			}))
		}
		return rank(a.From != b.From && !p.options["force_sort_within_sections"].Flag(false) &&
			p.options["lines_between_types"].Flag(false))
	}
	return c
}

func firstName(i *Import) ast.ImportedName {
	if len(i.Names) == 0 {
		return ast.ImportedName{}
	}
	return i.Names[0]
}

func (p *pythonSorter) compare(a, b *Import) int {
	isMixed := p.options["force_sort_within_sections"].Flag(false)
	byForm := last(a.From, b.From)
	if p.options["from_first"].Flag(false) {
		byForm = -byForm
	}
	if byForm != 0 && !isMixed {
		return byForm
	}
	if top := p.options["force_to_top"]; top.Exists() {
		if order := last(slices.Contains(top.Words(), b.Module), slices.Contains(top.Words(), a.Module)); order != 0 {
			return order
		}
	}
	if order := cmp.Or(p.compareModules(a.Module, b.Module, isMixed), last(a.From, b.From)); order != 0 {
		return order
	}
	if isMixed && !p.isRuff && a.Module == b.Module {
		return p.compareModules(firstName(a).Name, firstName(b).Name, isMixed)
	}
	// isort orders the statements of one module in a way of its own, unless each has a single name.
	if p.isRuff || p.options["force_single_line"].Flag(false) {
		return cmp.Or(strings.Compare(a.Alias, b.Alias), last(b.Wildcard, a.Wildcard),
			p.compareNames(firstName(a), firstName(b)))
	}
	return 0
}

func (p *pythonSorter) compareModules(a, b string, isMixed bool) int {
	if isMixed && !p.isRuff {
		if p.options["reverse_relative"].Flag(false) && strings.HasPrefix(a, ".") && strings.HasPrefix(b, ".") {
			return 0 // Releases of isort differ on these.
		}
		// Here isort compares whole lines.
		return p.compareText(a+" ", b+" ", p.options["order_by_type"].Flag(true))
	}
	nameA, nameB := strings.TrimLeft(a, "."), strings.TrimLeft(b, ".")
	dotsA, dotsB := len(a)-len(nameA), len(b)-len(nameB)
	byDistance := dotsB - dotsA
	if p.options["reverse_relative"].Flag(false) ||
		p.options["relative_imports_order"].Text() == "closest-to-furthest" {
		byDistance = -byDistance
	}
	return cmp.Or(last(dotsA == 0, dotsB == 0), byDistance,
		p.compareText(nameA, nameB, p.options["case_sensitive"].Flag(false)))
}

func (p *pythonSorter) compareText(a, b string, caseMatters bool) int {
	compare := natural
	if !p.isRuff {
		// isort compares the pieces between numbers, so a number comes before any other byte.
		compare = collation(func(c byte) int { return int(c) * rank(!isDigit(c)) })
	}
	if caseMatters {
		return compare(a, b)
	}
	if order := compare(strings.ToLower(a), strings.ToLower(b)); order != 0 || !p.isRuff {
		return order
	}
	return compare(a, b)
}

func (p *pythonSorter) compareNames(a, b ast.ImportedName) int {
	byType := 0
	if p.options["order_by_type"].Flag(true) {
		byType = p.typeOf(a.Name) - p.typeOf(b.Name)
	}
	if !p.isRuff && (a.Alias != "" || b.Alias != "") && !p.options["combine_as_imports"].Flag(false) &&
		!p.options["force_single_line"].Flag(false) {
		return 0
	}
	return cmp.Or(byType, p.compareText(a.Name, b.Name, p.options["case_sensitive"].Flag(false)),
		strings.Compare(a.Alias, b.Alias)*rank(p.isRuff))
}

// typeOf ranks constants before classes, and those before the rest.
func (p *pythonSorter) typeOf(name string) int {
	for kind, option := range []string{"constants", "classes", "variables"} {
		if listed := p.options[option]; listed.Exists() && slices.Contains(listed.Words(), name) {
			return kind
		}
	}
	switch {
	case len(name) > 1 && name == strings.ToUpper(name) && name != strings.ToLower(name):
		return 0
	case name != "" && name[:1] != strings.ToLower(name[:1]):
		return 1
	}
	return 2
}
