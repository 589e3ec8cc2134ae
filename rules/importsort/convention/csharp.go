package convention

import (
	"cmp"
	"strings"
)

func csharpConventions(systemFirst bool) (conventions []Convention) {
	for _, compare := range []func(a, b string) int{folded, strings.Compare} {
		conventions = append(conventions, Convention{Name: "dotnet format", Compare: func(a, b *Import) int {
			bySystem := last(hasSegments(b.Module, "System", "."),
				hasSegments(a.Module, "System", ".")) * rank(systemFirst)
			return cmp.Or(compare(a.Alias, b.Alias), bySystem, bySegment(".", compare)(a.Module, b.Module))
		}})
	}
	return conventions
}

func csharpOrder(systemFirst ...bool) finder {
	return func(site) Policy {
		// Tools disagree on whether aliases or static imports come first.
		policy := Policy{Apart: func(a, b *Import) bool {
			return a.Reexport != b.Reexport || a.Static != b.Static || a.Wildcard != b.Wildcard
		}}
		for _, choice := range systemFirst {
			policy.Conventions = append(policy.Conventions, csharpConventions(choice)...)
		}
		return policy
	}
}

func csharp(s site) Policy {
	choice, source := s.editorConfig("dotnet_sort_system_directives_first")
	if !choice.Exists() {
		return csharpOrder(true, false)(s)
	}
	policy := csharpOrder(strings.HasPrefix(choice.Text(), "true"))(s)
	policy.Source = source
	return policy
}
