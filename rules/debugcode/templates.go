package debugcode

import (
	"bytes"
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// withScripts also runs a check on the page's scripts in a Blade, ERB or PHP file.
func withScripts(check func(*rule.Pass) error) func(*rule.Pass) error {
	return func(pass *rule.Pass) error {
		scripts := *pass
		if scripts.File = pass.File.Scripts(); scripts.File != nil {
			if err := check(&scripts); err != nil {
				return err
			}
		}
		return check(pass)
	}
}

// debugTag is a template language's own way to dump values. These languages have no syntax tree here.
type debugTag struct {
	language   syntax.Language
	open, word string
	// followers are the characters that may come next, after any spaces.
	followers string
}

var debugTags = []debugTag{
	{syntax.Svelte, "{", "@debug", ""},
	{syntax.HTML, "{%", "debug", "%-"}, // Jinja and Django
	{syntax.HTML, "{%", "dump", ""},    // Twig
	{syntax.HTML, "{{", "dump", "("},
	{syntax.HTML, "{{", "dd", "("},
	{syntax.ERB, "<%=", "debug", "(@p"},
	{syntax.ERB, "<%", "console", "%-"},
}

func reportDebugTags(pass *rule.Pass) {
	text := pass.File.Text
	for _, tag := range debugTags {
		if tag.language != pass.File.Language {
			continue
		}
		for at := range source.Words(pass.File.String(), tag.word) {
			before, after := bytes.TrimRight(text[:at], " -~"), bytes.TrimLeft(text[at+len(tag.word):], " ")
			if !bytes.HasSuffix(before, []byte(tag.open)) || len(after) == 0 ||
				tag.followers != "" && strings.IndexByte(tag.followers, after[0]) < 0 || isSparedTag(pass.File, at) {
				continue
			}
			line := pass.File.Line(pass.File.LineOf(at))
			pass.Report(rule.Finding{
				Span:    source.Span{Start: max(line.Start, len(before)-len(tag.open)), End: at + len(tag.word)},
				Message: "this tag dumps internals into the page or the console", Help: "delete the tag",
			})
		}
	}
}

// isSparedTag reports whether a tag is commented out, quoted, or under a debugging switch on its line or the one above.
func isSparedTag(file *source.File, at int) bool {
	const reach = 2000
	before := file.Text[max(0, at-reach):at]
	for _, pair := range [][2]string{
		{"{#", "#}"}, {"<!--", "-->"}, {"{% comment", "{% endcomment"}, {"{% raw", "{% endraw"},
		{"{% verbatim", "{% endverbatim"},
	} {
		// Svelte's blocks open as Jinja's comments do, and an HTML comment hides no tag from a server.
		applies := (pair[0] == "<!--") == (file.Language == syntax.Svelte)
		if applies && bytes.LastIndex(before, []byte(pair[0])) > bytes.LastIndex(before, []byte(pair[1])) {
			return true
		}
	}
	number := file.LineOf(at)
	near := strings.ToLower(string(file.Text[max(file.Line(number-1).Start, at-reach):min(file.Line(number).End,
		at+reach)]))
	_, condition, _ := strings.Cut(near, "if ")
	condition, _, _ = strings.Cut(condition, "%")
	return strings.Contains(condition, "debug") || strings.Contains(condition, "dev") ||
		strings.Contains(path.Base(file.Path), "debug")
}
