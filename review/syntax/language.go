package syntax

import (
	"bytes"
	"cmp"
	"path"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/syntax/cfamily"
	"github.com/vetdiff/vetdiff/review/syntax/csharp"
	"github.com/vetdiff/vetdiff/review/syntax/golang"
	"github.com/vetdiff/vetdiff/review/syntax/internal/grammar"
	"github.com/vetdiff/vetdiff/review/syntax/java"
	"github.com/vetdiff/vetdiff/review/syntax/javascript"
	"github.com/vetdiff/vetdiff/review/syntax/kotlin"
	"github.com/vetdiff/vetdiff/review/syntax/php"
	"github.com/vetdiff/vetdiff/review/syntax/python"
	"github.com/vetdiff/vetdiff/review/syntax/ruby"
	"github.com/vetdiff/vetdiff/review/syntax/rust"
	"github.com/vetdiff/vetdiff/review/syntax/shell"
)

// Language names a programming language. The zero value is "not source code".
type Language string

// The languages that can be parsed.
const (
	Python     Language = "python"
	JavaScript Language = "javascript"
	TypeScript Language = "typescript"
	TSX        Language = "tsx"
	Vue        Language = "vue"
	Svelte     Language = "svelte"
	Go         Language = "go"
	Java       Language = "java"
	Rust       Language = "rust"
	PHP        Language = "php"
	Ruby       Language = "ruby"
	C          Language = "c"
	CPP        Language = "cpp"
	CSharp     Language = "csharp"
	Kotlin     Language = "kotlin"
	Shell      Language = "shell"
)

type languageRow struct {
	language, family Language
	grammar          *grammar.Grammar
	// files holds extensions and whole names, and interpreters what a shebang may name. Spaces part and surround them.
	files, interpreters string
}

var languages = []languageRow{
	{Python, Python, python.Grammar, " .py .pyi .pyw ", " python pypy uv "},
	{JavaScript, JavaScript, javascript.Grammar, " .js .jsx .mjs .cjs ", " node nodejs zx "},
	{TypeScript, JavaScript, javascript.TypeScript, " .ts .mts .cts ", " deno bun tsx ts-node "},
	{TSX, JavaScript, javascript.TSX, " .tsx ", ""},
	{Vue, JavaScript, nil, " .vue ", ""},
	{Svelte, JavaScript, nil, " .svelte ", ""},
	{Go, Go, golang.Grammar, " .go ", ""},
	{Java, Java, java.Grammar, " .java ", ""},
	{Rust, Rust, rust.Grammar, " .rs ", ""},
	{PHP, PHP, php.Grammar, " .php .phtml ", " php "},
	{Ruby, Ruby, ruby.Grammar, " .rb .rake .gemspec .ru rakefile gemfile ", " ruby "},
	{C, C, cfamily.C, " .c ", ""},
	{CPP, C, cfamily.CPP, " .cc .cpp .cxx .c++ .h .hh .hpp .hxx ", ""},
	{CSharp, CSharp, csharp.Grammar, " .cs ", ""},
	{Kotlin, Kotlin, kotlin.Grammar, " .kt .kts ", ""},
	{Shell, Shell, shell.Grammar, " .sh .bash ", " sh bash dash ksh ash "},
	{Notebook, Python, nil, " .ipynb ", ""},
	{HTML, JavaScript, nil, " .html .htm .xhtml .twig .jinja .jinja2 .j2 .njk .hbs .ejs .gohtml ", ""},
	{Blade, PHP, nil, " .blade.php ", ""},
	{ERB, Ruby, nil, " .erb ", ""},
}

func (l Language) row() *languageRow {
	for i := range languages {
		if languages[i].language == l {
			return &languages[i]
		}
	}
	return &languageRow{}
}

// Family returns JavaScript for its dialects, Vue and Svelte, C for C++, the language of a document's code,
// and else the language itself.
func (l Language) Family() Language { return l.row().family }

// Families lists the languages of some families. With no argument it lists the languages of source files,
// which are no documents but for Blade, whose files are PHP too.
func Families(families ...Language) []Language {
	var members []Language
	for _, row := range languages {
		for _, family := range families {
			if row.family == family {
				members = append(members, row.language)
			}
		}
		if len(families) == 0 && (!row.language.IsDocument() || row.language == Blade) {
			members = append(members, row.language)
		}
	}
	return members
}

var languageByName = sync.OnceValue(func() map[string]Language {
	byName := map[string]Language{}
	for _, row := range languages {
		for name := range strings.FieldsSeq(row.files) {
			byName[name] = row.language
		}
	}
	return byName
})

// Detect recognises a file's language by its extension or name, in any letter case, or else by its shebang.
func Detect(filePath string, text []byte) Language {
	name := strings.ToLower(cmp.Or(path.Ext(filePath), path.Base(filePath)))
	if name == ".php" && strings.HasSuffix(strings.ToLower(filePath), ".blade.php") {
		return Blade
	}
	if language := languageByName()[name]; language != "" || !bytes.HasPrefix(text, []byte("#!")) {
		return language
	}
	const longestShebang = 256
	line, _, _ := bytes.Cut(text[2:min(len(text), longestShebang)], []byte("\n"))
	for word := range strings.FieldsSeq(string(line)) {
		interpreter := " " + strings.TrimRight(path.Base(word), "0123456789.") + " "
		for _, row := range languages {
			if strings.Contains(row.interpreters, interpreter) {
				return row.language
			}
		}
	}
	return ""
}
