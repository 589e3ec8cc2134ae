package secretscan

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

// The extensions of languages in which a value needs quotes, by how their line comments start.
const (
	slashLanguages = " go js jsx mjs cjs ts tsx mts cts vue svelte java kt kts scala groovy gradle cs fs c h cc cpp " +
		"cxx hpp m mm rs swift dart php zig sol proto s "
	hashLanguages = " py pyi rb rake pl pm ex exs r jl cr nim tf hcl nix ps1 psm1 coffee lua hs erl clj vb "
)

func extensionOf(filePath string) string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(filePath), "."))
}

func isConfiguration(filePath string) bool {
	return listed(" conf cfg config cnf ini properties ", extensionOf(filePath)) ||
		strings.Contains(strings.ToLower(path.Base(filePath)), "dockerfile")
}

// isProductFile also takes a file for sample data, a manual or a test runner's settings if its name says so.
func isProductFile(filePath string) bool {
	name := path.Base(filePath)
	isSample := func(word string) bool {
		return listed(" test tests example examples sample fake mock dummy fixture fixtures readme ", word) ||
			listed(" template tmpl tpl dist ", word) && isDotEnv(strings.ToLower(name))
	}
	return source.RoleOf(filePath) == source.Product && name != "METADATA" && name != "PKG-INFO" &&
		!slices.ContainsFunc(wordsOf([]byte(name)), isSample) && extensionOf(name) != "pod" && !configuresTests(name)
}

// configuresTests recognises a test runner's settings, whose variables only the tests get.
func configuresTests(name string) bool {
	runner, rest, _ := strings.Cut(strings.ToLower(name), ".")
	return runner == "phpunit" && strings.Contains(rest, "xml") || runner == "pytest" && rest == "ini" ||
		listed(" jest vitest karma playwright cypress ", runner) &&
			(strings.HasPrefix(rest, "conf") || strings.HasPrefix(rest, "setup."))
}

// codeFinder returns a test for whether a position is in a program, outside its strings and comments.
// It reads only as far as it is asked.
func codeFinder(filePath string, text []byte) func(at int) bool {
	lineComment := byte('/')
	switch extension := extensionOf(filePath); {
	case listed(hashLanguages, extension):
		lineComment = '#'
	case !listed(slashLanguages, extension):
		return func(int) bool { return false }
	}
	// edges holds the start and the end of each string and comment before read.
	var edges []int32
	read := 0
	return func(at int) bool {
		for read <= at && read < len(text) {
			start, end := nextInert(text, read, lineComment)
			edges, read = append(edges, int32(start), int32(end)), end
		}
		passed, _ := slices.BinarySearch(edges, int32(at+1))
		return passed%2 == 0
	}
}

// nextInert finds the next string or comment.
func nextInert(text []byte, at int, lineComment byte) (start, end int) {
	for ; at < len(text); at++ {
		switch c := text[at]; {
		case c > '/' && c != '`':
		case c == '`':
			return at, past(text, at+1, "`")
		case c == '"' || c == '\'':
			return at, stringEnd(text, at)
		case c != lineComment:
		case c == '#' || ascii.Byte(text, at+1) == '/':
			return at, past(text, at, "\n")
		case ascii.Byte(text, at+1) == '*':
			return at, past(text, at+2, "*/")
		}
	}
	return at, at
}

func stringEnd(text []byte, at int) int {
	quote := text[at]
	if ascii.Byte(text, at+1) == quote && ascii.Byte(text, at+2) == quote {
		return past(text, at+3, string(text[at:at+3]))
	}
	for at++; at < len(text) && text[at] != quote && text[at] != '\n'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	return min(len(text), at+1)
}

// past returns the position after the next closing mark, or the end of the text.
func past(text []byte, at int, closing string) int {
	if length := bytes.Index(text[at:], []byte(closing)); length >= 0 {
		return at + length + len(closing)
	}
	return len(text)
}
