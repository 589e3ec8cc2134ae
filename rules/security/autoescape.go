package security

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
)

var (
	// unfiltered matches a variable that a template writes with no filter.
	unfiltered = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\{\{-?\s*([A-Za-z_][\w.]*)\s*-?\}\}`)
	})
	// escapedByHand matches Jinja's short name for the filter, which only a template without autoescape needs.
	escapedByHand = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\|\s*e\s*\}\}`) })
	// autoescapeChoice matches the setting outside a comment. Its group is the start of the value.
	autoescapeChoice = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[^#\n]*?\bautoescape['"]?\]?\s*[=:]\s*(\w+)`)
	})
)

// checkWithoutAutoescape reports the free text that a Jinja template writes, if its program does not escape it.
func checkWithoutAutoescape(pass *rule.Pass) {
	file := pass.File
	// Finding the setting takes reading other files, so the template must first give reason to doubt it.
	if source.RoleOf(file.Path) != source.Product || bytes.Contains(file.Text, []byte("autoescape")) ||
		!hasJinjaExtension(file.Path) && !escapedByHand().Match(file.Text) {
		return
	}
	passages := freeTextIn(file)
	if len(passages) == 0 || !isRenderedUnescaped(pass.Tree, file.Path) {
		return
	}
	for _, passage := range passages {
		pass.Report(rule.Finding{
			Span: passage, Confidence: report.Medium,
			Message: "this is written into the page without escaping, because autoescape is off for this template",
			Help:    "turn autoescape on, or write the value with the filter e",
		})
	}
}

func hasJinjaExtension(file string) bool {
	return slices.Contains([]string{".jinja", ".jinja2", ".j2"}, strings.ToLower(path.Ext(file)))
}

// freeTextIn returns the places of the variables whose names say that people type their values.
// Each counts once, and those on neighbouring lines share a place.
func freeTextIn(file *source.File) (passages []source.Span) {
	seen := map[string]bool{}
	for _, match := range unfiltered().FindAllSubmatchIndex(file.Text, -1) {
		name := string(file.Text[match[2]:match[3]])
		if seen[name] || !words.Has(name[strings.LastIndexByte(name, '.')+1:],
			"name", "username", "nickname", "title", "subject", "description", "text", "comment", "message", "bio",
			"note", "notes", "query", "search", "email", "address", "filename") {
			continue
		}
		seen[name] = true
		if last := len(passages) - 1; last >= 0 && file.LineOf(match[0]) <= file.LineOf(passages[last].End)+1 {
			passages[last].End = match[1]
		} else {
			passages = append(passages, source.Span{Start: match[0], End: match[1]})
		}
	}
	return passages
}

// isRenderedUnescaped goes by the Python code in and below the folder that holds the template's folder "templates".
func isRenderedUnescaped(tree source.Tree, template string) bool {
	at := strings.LastIndex("/"+template, "/templates/")
	if at < 0 {
		return false
	}
	owner, name := template[:at], template[at+len("templates/"):]
	ownCode := slices.DeleteFunc(slices.Clone(tree.Paths()), func(file string) bool {
		return !strings.HasPrefix(file, owner) || path.Ext(file) != ".py" || source.RoleOf(file) != source.Product
	})
	choices := source.Remember(tree.Memo(), autoescapeKey(owner), func() []string {
		return autoescapeChoices(tree, tree.Mentioning("autoescape", ownCode))
	})
	if len(choices) > 0 {
		return !slices.ContainsFunc(choices, func(choice string) bool { return choice != "False" && choice != "None" })
	}
	// Left to itself, Flask escapes only in the templates whose names end as those of pages do.
	isRendered := func(code string) (is bool) {
		tree.Borrow(code, func(file *source.File) { is = strings.Contains(file.String(), name) })
		return is
	}
	return hasJinjaExtension(template) && slices.ContainsFunc(tree.Mentioning("render_template", ownCode), isRendered)
}

type autoescapeKey string

// autoescapeChoices lists the values that some files give the setting.
func autoescapeChoices(tree source.Tree, files []string) (choices []string) {
	for _, code := range files {
		tree.Borrow(code, func(file *source.File) {
			for _, match := range autoescapeChoice().FindAllSubmatch(file.Text, -1) {
				choices = append(choices, string(match[1]))
			}
		})
	}
	return choices
}
