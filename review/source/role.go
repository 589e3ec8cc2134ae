package source

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source/words"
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
	"mock": Test, "mocks": Test, "snapshots": Test, "cypress": Test, "playwright": Test,
	"bench": Test, "benches": Test, "benchmarks": Test, "fuzz": Test,
	"example": Example, "examples": Example, "sample": Example, "samples": Example,
	"demo": Example, "demos": Example, "playground": Example, "tutorial": Example, "stories": Example,
	"doc": Documentation, "docs": Documentation, "documentation": Documentation,
}

// A word that only starts or ends with "test", such as backtest or testimonial, is about tests with these alone.
var (
	beforeTest = []string{
		"", "unit", "http", "py", "doc", "conf", "self", "smoke", "load", "perf", "stress", "fuzz", "func",
		"functional", "integration", "int", "system", "regression", "android", "ui", "api", "web", "run",
	}
	afterTest = []string{
		"ing", "data", "util", "helper", "suite", "case", "lib", "support", "tool", "kit", "cert", "key", "file",
		"server", "app", "project", "env", "infra", "fixture", "resource", "harness", "bed", "setup", "config", "base",
	}
	// Go names any package of test helpers like httptest, so there only these are known to be something else.
	notGoHelpers = []string{"latest", "contest", "attest", "protest", "backtest", "pentest", "speedtest", "abtest"}
)

var proseExtensions = []string{".md", ".mdx", ".markdown", ".rst", ".adoc", ".rdoc"}

// RoleOf tells tests, examples and documentation from the product's own code.
func RoleOf(filePath string) Role {
	dir, name := path.Split(filePath)
	// Below a JVM source root, folders spell a package such as com.example.demo.
	if root, _, found := strings.Cut("/"+dir, "/src/main/"); found {
		dir = root
	}
	for word := range strings.FieldsFuncSeq(dir, isPathSeparator) {
		if role := roleOf(word); role != Product {
			return role
		} else if path.Ext(name) == ".go" && strings.HasSuffix(word, "test") && !slices.Contains(notGoHelpers, word) {
			return Test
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
	parts := strings.FieldsFunc(stem, isPathSeparator)
	if len(parts) == 0 {
		return Product
	}
	if strings.HasPrefix(strings.ToLower(parts[0]), "test") && roleOf(parts[0]) == Test {
		return Test
	}
	for _, word := range []string{parts[len(parts)-1], strings.TrimPrefix(extension, ".")} {
		if role := roleOf(word); role == Test || role == Example {
			return role
		}
	}
	return Product
}

// roleOf also knows compounds, such as "httptest", "testcerts" and "OrderTests".
func roleOf(part string) Role {
	lower := strings.ToLower(part)
	if !strings.Contains(lower, "test") {
		return roleOfWord[lower]
	}
	split := words.Split(part)
	if isTestWord(split[0]) || isTestWord(split[len(split)-1]) {
		return Test
	}
	return Product
}

func isTestWord(word string) bool {
	before, after, found := strings.Cut(word, "test")
	singular := strings.TrimSuffix(after, "s")
	return found && slices.Contains(beforeTest, before) &&
		(singular == "" || slices.Contains(afterTest, after) || slices.Contains(afterTest, singular))
}

func isPathSeparator(r rune) bool { return r == '/' || r == '_' || r == '-' || r == '.' }

var fixtureFolders = []string{
	"testdata", "test-data", "test_data", "fixture", "fixtures", "__fixtures__", "snapshots", "__snapshots__", "corpus",
}

// IsFixture reports whether the file is input for tests, which may be wrong on purpose.
func IsFixture(filePath string) bool {
	inTests := false
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(filePath)), "/") {
		if slices.Contains(fixtureFolders, folder) ||
			inTests && (folder == "data" || folder == "cases" || folder == "resources") {
			return true
		}
		inTests = roleOf(folder) == Test
	}
	return false
}
