package source

import (
	"path"
	"slices"
	"strings"
)

// Role is what a path says its file is for.
type Role uint8

// The roles. Product is whatever is none of the others.
const (
	Product Role = iota
	Test
	Example
	Documentation
)

var roleOfWord = map[string]Role{
	"spec": Test, "specs": Test, "e2e": Test, "fixture": Test, "fixtures": Test,
	"mock": Test, "mocks": Test, "snapshots": Test, "cypress": Test,
	"bench": Test, "benches": Test, "benchmarks": Test, "fuzz": Test,
	"example": Example, "examples": Example, "sample": Example, "samples": Example,
	"demo": Example, "demos": Example, "playground": Example, "tutorial": Example, "stories": Example,
	"doc": Documentation, "docs": Documentation, "documentation": Documentation,
}

var lookalikes = []string{"latest", "contest", "attest", "protest", "greatest", "fastest", "shortest", "testament", "testimon"}

var proseExtensions = []string{".md", ".mdx", ".markdown", ".rst", ".adoc", ".rdoc"}

// RoleOf tells tests, examples and documentation from the product's own code.
func RoleOf(filePath string) Role {
	dir, name := path.Split(filePath)
	// Below a JVM source root, folders spell a package such as com.example.demo.
	if root, _, found := strings.Cut("/"+dir, "/src/main/"); found {
		dir = root
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(dir), isPathSeparator) {
		if role := roleOf(word); role != Product {
			return role
		}
	}
	extension := path.Ext(name)
	if slices.Contains(proseExtensions, strings.ToLower(extension)) {
		return Documentation
	}
	stem := strings.TrimSuffix(name, extension)
	if strings.HasSuffix(stem, "Spec") || strings.HasSuffix(stem, "IT") && stem != strings.ToUpper(stem) {
		return Test
	}
	words := strings.FieldsFunc(strings.ToLower(stem), isPathSeparator)
	if len(words) == 0 {
		return Product
	}
	if strings.HasPrefix(words[0], "test") && roleOf(words[0]) == Test {
		return Test
	}
	for _, word := range []string{words[len(words)-1], strings.ToLower(strings.TrimPrefix(extension, "."))} {
		if role := roleOf(word); role == Test || role == Example {
			return role
		}
	}
	return Product
}

// roleOf also knows compounds, such as "httptest" and "testcerts".
func roleOf(word string) Role {
	singular := strings.TrimSuffix(word, "s")
	isCompound := strings.HasPrefix(word, "test") || strings.HasSuffix(singular, "test")
	if isCompound && !slices.ContainsFunc(lookalikes, func(other string) bool { return strings.Contains(word, other) }) {
		return Test
	}
	return roleOfWord[word]
}

func isPathSeparator(r rune) bool { return r == '/' || r == '_' || r == '-' || r == '.' }

var fixtureFolders = []string{"testdata", "test-data", "test_data", "fixture", "fixtures", "__fixtures__", "snapshots", "__snapshots__", "corpus"}

// IsFixture reports whether the file is input for tests, which may be wrong on purpose.
func IsFixture(filePath string) bool {
	inTests := false
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(filePath)), "/") {
		if slices.Contains(fixtureFolders, folder) || inTests && (folder == "data" || folder == "cases" || folder == "resources") {
			return true
		}
		inTests = roleOf(folder) == Test
	}
	return false
}
