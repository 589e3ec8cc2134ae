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
	"github.com/vetdiff/vetdiff/rules/security/model"
)

const jinjaExtensions = ".html .htm .jinja .jinja2 .j2 .njk .twig .djhtml"

// unescaped is one way in which a template language writes a value as it is.
type unescaped struct {
	// extensions are those of its files; the pattern's first group is the value.
	extensions string
	pattern    func() *regexp.Regexp
	// isInput says that the pattern matches only a part of the request, whose name then says nothing.
	isInput bool
}

func unescapedIn(extensions, pattern string) unescaped {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return unescaped{extensions: extensions, pattern: compiled}
}

// inputIn is for the languages that escape nothing unless asked, where only the request itself is worth reporting.
func inputIn(extensions, pattern string) unescaped {
	form := unescapedIn(extensions, pattern)
	form.isInput = true
	return form
}

func unescapedForms() []unescaped {
	return []unescaped{
		unescapedIn(jinjaExtensions, `\{\{([^{}\n]*?)\|\s*(?:safe|raw)\s*\}\}`),
		unescapedIn(jinjaExtensions, `\{%-?\s*autoescape\s+(?i:(off|false))\s*-?%\}`),
		unescapedIn(".tmpl .gohtml", `\{\{-?([^{}\n]*?)\|\s*(?:Safe|safe|safeHTML|SafeHTML)\s*-?\}\}`),
		unescapedIn(".hbs .handlebars .mustache", `\{\{\{([^{}\n]*)\}\}\}`),
		unescapedIn(".ejs", `<%-([^%\n]*)%>`),
		unescapedIn(".erb", `<%(?:==|=\s*raw\b)([^%\n]*)%>`),
		unescapedIn(".erb", `<%=([^%\n]*)\.html_safe\s*%>`),
		unescapedIn(".php", `\{!!([^!\n]*)!!\}`),
		unescapedIn(".pug .jade", `!\{([^}\n]*)\}`),
		unescapedIn(".html", `\bth:utext="(\$[^"\n]*)"`),
		unescapedIn(".vue", `\bv-html="([^"\n]*)"`),
		unescapedIn(".svelte", `\{@html\s([^}\n]*)\}`),
		unescapedIn(".cshtml", `@Html\.Raw\(([^)\n]*)\)`),
		inputIn(".tpl", `\{(\$smarty\.(?:get|post|request|cookies)\.\w+)\}`),
		inputIn(".tpl", `\{(\$smarty\.server\.(?:PHP_SELF|REQUEST_URI|QUERY_STRING|PATH_INFO|HTTP_\w+))\}`),
		inputIn(".jsp .jspf", `<%=\s*(request\.get(?:Parameter|Header|QueryString)\([^()\n]*\))\s*%>`),
		// In the attribute of a tag library's element, such as c:out, a value is not written yet.
		inputIn(".jsp .jspf", `(?m)(?:^|>)[^<>\n"']*\$\{((?:param|header)\.\w+)\}`),
		inputIn(".ftl", `\$\{(RequestParameters\.\w+)!?\}`),
	}
}

func unescapedTemplate() *rule.Rule {
	forms := unescapedForms()
	isFor := func(file string) func(unescaped) bool {
		extension := strings.ToLower(path.Ext(file))
		return func(form unescaped) bool {
			return extension != "" && strings.Contains(form.extensions+" ", extension+" ")
		}
	}
	return &rule.Rule{
		ID: "security/unescaped-template", Severity: report.Warning, CWE: 79, TopLevel: true,
		AllowedBy: allowedBy("no-v-html", "no-at-html-tags"),
		Paths:     func(file string) bool { return slices.ContainsFunc(forms, isFor(file)) },
		Triggers: []string{"safe", "raw", "autoescape", "{{{", "<%-", "<%==", "{!!", " !{", "utext", "v-html", "@html",
			"<script", "{{ ", "{$smarty.", "request.get", "${param.", "${header.", "requestparameters."},
		Doc: rule.Doc{
			Summary: "A template writes a value without escaping",
			Explanation: "If a user can influence the value, they can add a script to the page. A value whose name " +
				"says that it is markup or an address is a note. In Jinja and Django templates, a plain value counts " +
				"too if it stands unquoted in a script. In Jinja, so does free text such as a name or a title, if " +
				"the program has autoescape off. In Smarty, JSP and FreeMarker, a part of the request counts." +
				example("<p>Hello, {{ username|safe }}</p>") +
				"\n\nRemedy: let the template escape it, or clean it with an HTML sanitiser first.",
		},
		Check: func(pass *rule.Pass) error {
			isJinja, highest := isFor(pass.File.Path)(forms[0]), report.Warning
			switch {
			case isJinja && isPlainText(pass.File.Text):
				return nil
			case isJinja && isPlainText(emphasis().ReplaceAll(pass.File.Text, nil)):
				highest = report.Note
			}
			for _, form := range forms {
				if isFor(pass.File.Path)(form) {
					form.check(pass, highest)
				}
			}
			if isJinja {
				checkScriptValues(pass)
				checkWithoutAutoescape(pass)
			}
			return nil
		},
	}
}

func (u unescaped) check(pass *rule.Pass, highest report.Severity) {
	for _, match := range u.pattern().FindAllSubmatchIndex(pass.File.Text, -1) {
		span, severity := source.Span{Start: match[2], End: match[3]}, report.Warning
		if !u.isInput || source.RoleOf(pass.File.Path) != source.Product {
			span = source.Span{Start: match[0], End: match[1]}
			severity = unescapedSeverity(pass.File, string(pass.File.Text[match[2]:match[3]]))
		}
		if severity != 0 && !isInSubject(pass.File, span.Start) {
			pass.Report(rule.Finding{
				Span: span, Severity: min(severity, highest), Confidence: report.Medium,
				Message: "this is written into the page without escaping",
				Help:    "let the template escape it, or clean it with an HTML sanitiser first",
			})
		}
	}
}

func unescapedSeverity(file *source.File, expression string) report.Severity {
	if isCleanedInScript(file, strings.TrimSpace(expression)) {
		return 0
	}
	expression = fallback().ReplaceAllString(strings.ToLower(strings.TrimSpace(expression)), "")
	switch {
	case strings.HasPrefix(expression, `"`), strings.HasPrefix(expression, "'"), expression == "body",
		model.ContainsAny(expression, "escape", "sanitiz", "sanitis", "purif", "bleach", "tojson", "csrf", "include(",
			"form.", "_(", "__(", "trans(", "trans_choice(", "lang(", "links(", "(e(", "i18n.", ".tr "),
		strings.HasPrefix(expression, "e("), isCycled(file, expression):
		return 0
	case readsRequest(file.Path, expression):
		return 0 // the rule xss follows it
	case source.RoleOf(file.Path) != source.Product, model.ContainsAny(expression, "html", "svg", "icon", "markup",
		"render", "help_text", "field", "widget", "template", "("), expression == "content",
		words.Has(expression, "snippet", "diff", "highlight", "highlighted", "markdown", "url"):
		return report.Note
	}
	return report.Warning
}

// isCleanedInScript reports whether a component defines a variable, on one line, as the result of a sanitiser.
func isCleanedInScript(file *source.File, name string) bool {
	_, after, isDefined := strings.Cut(file.String(), "const "+name+" = ")
	definition, _, _ := strings.Cut(after, "\n")
	return isDefined && model.ContainsAny(strings.ToLower(definition), "sanitiz", "sanitis", "purify")
}

// isInSubject reports whether an offset is on the first line of an email's template, and that line has no markup.
func isInSubject(file *source.File, offset int) bool {
	return file.LineOf(offset) == 1 && strings.Contains(strings.ToLower(file.Path), "mail") &&
		!strings.Contains(file.Source(file.Line(1)), "<")
}

// readsRequest reports whether a lower-case expression in a Blade or ERB template reads the request itself.
func readsRequest(template, expression string) bool {
	switch strings.ToLower(path.Ext(template)) {
	case ".php":
		return !strings.Contains(expression, "user(") && model.ContainsAny(expression,
			"$_get", "$_post", "$_request", "$_cookie", "request(", "$request->", "request::")
	case ".erb":
		return source.HasWord(expression, "params[")
	}
	return false
}

// fallback matches a filter that gives a constant in place of an empty value, and so says nothing of the value.
var fallback = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\|\s*default[:(][^|]*`) })

// emphasis matches the few tags that chat services accept. A template with no others is more likely a message
// than a page.
var emphasis = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</(b|i|u|code)>`) })

// isPlainText reports whether a template has no markup and is part of none, like that of a subject line.
func isPlainText(text []byte) bool {
	return !slices.ContainsFunc([]string{"</", "/>", "<br", "<input", "<img", "extends", "block", "macro"},
		func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
}

// isCycled reports whether Django's cycle tag gives a variable its values, which the template's author wrote.
func isCycled(file *source.File, name string) bool {
	for _, after := range strings.Split(file.String(), "{% cycle '")[1:] {
		if tag, _, _ := strings.Cut(after, "%}"); strings.Contains(tag, "' as "+name+" ") {
			return true
		}
	}
	return false
}
