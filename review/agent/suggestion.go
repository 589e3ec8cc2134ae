package agent

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// suggestion turns a claim's replacement into a fix, which is never safe to apply unread.
// It returns nil unless the claim quoted whole lines of the head, and the file parses with the new ones.
func (r *session) suggestion(c claim, head *source.File) *rule.Fix {
	span := source.Span{Start: head.Line(c.first).Start, End: head.Line(c.last).End}
	old, text := head.Source(span), strings.Trim(strings.ReplaceAll(c.Replacement, "\r", ""), "\n")
	quotesLines := squeezed(old) == squeezed(c.Quote) || squeezed(old) == squeezed(withoutMarks(c.Quote, "+"))
	if !quotesLines || strings.TrimSpace(text) == "" || text == old || head.Language == "" ||
		strings.ContainsFunc(text, isHidden) {
		return nil
	}
	// Models often leave out the indentation that all their lines share.
	if indent := old[:len(old)-len(strings.TrimLeft(old, " \t"))]; text == strings.TrimLeft(text, " \t") {
		text = indent + strings.ReplaceAll(text, "\n", "\n"+indent)
	}
	after := slices.Concat(head.Text[:span.Start], []byte(text), head.Text[span.End:])
	if parsed, err := syntax.TryParse(r.ctx, head.Language, after); err != nil || parsed.HasErrors || text == old {
		return nil
	}
	return &rule.Fix{Edits: []rule.Edit{{Span: span, Text: text}}}
}

// isHidden reports whether a reader would not see a character.
func isHidden(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' }
