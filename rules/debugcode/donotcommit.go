package debugcode

import (
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
)

var stopPhrases = []string{
	"do not commit", "don't commit", "dont commit", "do not merge", "don't merge", "do not submit", "do_not_commit",
	"nocommit", "no-commit",
}

var stopPhraseMatcher = sync.OnceValue(func() *keyword.Matcher { return keyword.New(stopPhrases) })

func doNotCommitRule() *rule.Rule {
	return &rule.Rule{
		ID:       "debug-code/do-not-commit",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A comment that says the change must not go in",
			Explanation: "A comment that starts with `DO NOT COMMIT`, `do not merge` or `@nocommit` is its " +
				"author's reminder to undo something. A sentence that only contains the words, such as \"do not " +
				"commit the transaction yet\", is not reported.\n\n" +
				"Remedy: undo what it marks, and delete the comment.",
		},
		Paths:    meansItsComments,
		Triggers: stopPhrases,
		Check: func(pass *rule.Pass) error {
			for offset, word := range stopPhraseMatcher().All(pass.File.Text) {
				phrase := source.Span{Start: offset, End: offset + len(stopPhrases[word])}
				if !isMarker(pass.File, phrase) {
					continue
				}
				if inComment, err := isInComment(pass, offset); err != nil {
					return err
				} else if inComment {
					pass.Report(rule.Finding{
						Span: phrase, Message: "this is marked as not to be committed",
						Help: "undo what it marks, and delete the comment",
					})
				}
			}
			return nil
		},
	}
}

// meansItsComments is false for documentation and fixtures, which may quote any comment.
func meansItsComments(path string) bool {
	return source.RoleOf(path) != source.Documentation && !source.IsFixture(path)
}

// isMarker reports whether the phrase opens a comment and is no part of a longer sentence.
func isMarker(file *source.File, phrase source.Span) bool {
	const near = 200
	line := file.Line(file.LineOf(phrase.Start))
	before := file.Source(source.Span{Start: max(line.Start, phrase.Start-near), End: phrase.Start})
	after := strings.TrimSpace(file.Source(source.Span{Start: phrase.End, End: min(line.End, phrase.End+near)}))
	opener := max(strings.LastIndexAny(before, "#/*;"), strings.LastIndex(before, "<!--"),
		strings.LastIndex(before, "-- "))
	if opener < 0 || strings.HasSuffix(before, "-") {
		return false
	}
	written := file.Source(phrase)
	isShouted := written == strings.ToUpper(written)
	lead, rest := words.Split(before[opener:]), words.Split(after)
	opensComment := len(lead) == 0 || slices.Contains([]string{"todo", "fixme", "xxx", "hack", "temp", "wip"},
		lead[0]) && len(lead) <= 2
	endsSentence := len(rest) == 0 || strings.ContainsAny(after[:1], ":!-(") ||
		len(rest) == 1 && (rest[0] == "this" || rest[0] == "me")
	return (opensComment || isShouted) && (endsSentence ||
		isShouted && opensComment && strings.ContainsAny(after[:1], ",."))
}

func isInComment(pass *rule.Pass, offset int) (bool, error) {
	if pass.File.Language == "" || pass.File.Language.IsDocument() {
		// A label such as "ci/do not merge" has an opener before it too, but no space.
		return pass.File.Text[offset-1] != '/', nil
	}
	code, err := pass.File.Syntax(pass.Context)
	if err != nil {
		return false, err
	}
	i := sort.Search(len(code.Comments), func(i int) bool { return code.Comments[i].End > offset })
	return i < len(code.Comments) && code.Comments[i].Start <= offset, nil
}
