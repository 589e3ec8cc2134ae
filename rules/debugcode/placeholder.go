package debugcode

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
)

var (
	// elisionWords say that something is left out, and elidedThings what.
	elisionWords = []string{
		"existing", "rest", "remaining", "unchanged", "same", "previous", "omitted", "other", "original",
	}
	elidedThings = strings.Fields("code file implementation function functions method methods class logic imports " +
		"content body component config configuration fields properties routes tests cases styles handlers")
	// fillerWords are all else that a placeholder with no ellipsis says.
	fillerWords = strings.Fields("of the this your keep leave remains remain stays stay is are as before above " +
		"here goes for brevity")
)

func placeholderRule() *rule.Rule {
	return &rule.Rule{
		ID:       "debug-code/placeholder",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A placeholder comment where code was deleted",
			Explanation: "```\n// ... existing code ...\n```\n\n" +
				"Coding assistants shorten their answers with such comments. When the answer is pasted into a file, " +
				"the comment replaces real code. It is reported only where the change deleted lines, so a scan does " +
				"not find it.\n\n" +
				"Remedy: restore the code, and delete the comment.",
		},
		Paths: meansItsComments,
		Triggers: []string{
			"... ", " ...", "…", "existing", "rest of", "remaining", "unchanged", "same as before", "omitted",
		},
		TopLevel: true,
		Check: func(pass *rule.Pass) error {
			offset := 0
			for line := range bytes.Lines(pass.File.Text) {
				comment := bytes.TrimSpace(line)
				if start := offset + bytes.Index(line, comment); isPlaceholder(comment) &&
					replacesCode(pass, pass.File.LineOf(start)) {
					pass.Report(rule.Finding{
						Span:    source.Span{Start: start, End: start + len(comment)},
						Message: "this placeholder stands where the change deleted code",
						Help:    "restore the code, and delete the comment",
					})
				}
				offset += len(line)
			}
			return nil
		},
	}
}

var commentOpeners = []string{"#", "//", "/*", "{/*", "<!--", "-- ", "{#", "<%#"}

func isComment(trimmed []byte) bool {
	return slices.ContainsFunc(commentOpeners, func(opener string) bool {
		return bytes.HasPrefix(trimmed, []byte(opener))
	})
}

func isPlaceholder(line []byte) bool {
	const longestLine, mostWords = 100, 9
	if len(line) > longestLine || !isComment(line) {
		return false
	}
	text := strings.Trim(strings.ReplaceAll(string(line), "…", "..."), "#/*{}<>!-%()[] ")
	said := words.Split(text)
	among := func(list []string) func(string) bool {
		return func(word string) bool { return slices.Contains(list, word) }
	}
	if len(said) > mostWords || !slices.ContainsFunc(said, among(elisionWords)) {
		return false
	}
	namesThing := slices.ContainsFunc(said, among(elidedThings))
	vocabulary := slices.Concat(elisionWords, elidedThings, fillerWords)
	isOnlyElision := len(slices.DeleteFunc(slices.Clone(said), among(vocabulary))) == 0
	// Without an ellipsis, "other methods" is a heading.
	isHeading := len(said) <= 2 && said[0] != "existing" && !slices.Contains(said, "unchanged")
	return strings.HasPrefix(text, "...") || strings.HasSuffix(text, "...") && namesThing || isOnlyElision && !isHeading
}

// replacesCode reports whether the comment on a line is new, and the code that stood next to its neighbours is gone.
func replacesCode(pass *rule.Pass, number int) bool {
	before := pass.Before()
	if before == nil {
		return false
	}
	old, now := linesOf(before), linesOf(pass.File)
	if comment := now.text[number-1]; len(old.places[comment]) >= len(now.places[comment]) {
		return false
	}
	for _, step := range []int{-1, 1} {
		// The anchor is the nearest line that the base has once, or else the edge of the file.
		anchor := map[int]int{-1: -1, 1: len(old.text)}[step]
		passed := 0
		for i := number - 1 + step; 0 <= i && i < len(now.text); i, passed = i+step, passed+1 {
			if places := old.places[now.text[i]]; len(places) == 1 && now.text[i] != "" {
				anchor = places[0]
				break
			}
		}
		// From there the base is read towards the comment's place, and a little past it.
		const slack = 3
		for i, left := anchor-step, passed+slack; 0 <= i && i < len(old.text) && left > 0; i, left = i-step, left-1 {
			if line := old.text[i]; line != "" && !isComment([]byte(line)) &&
				len(now.places[line]) < len(old.places[line]) {
				return true
			}
		}
	}
	return false
}

// lineIndex holds a file's trimmed lines, and where each text stands.
type lineIndex struct {
	text   []string
	places map[string][]int
}

type lineIndexKey struct{}

func linesOf(file *source.File) lineIndex {
	return source.Remember(&file.Memo, lineIndexKey{}, func() lineIndex {
		index := lineIndex{places: map[string][]int{}}
		for line := range strings.Lines(string(file.Text)) {
			line = strings.TrimSpace(line)
			index.places[line] = append(index.places[line], len(index.text))
			index.text = append(index.text, line)
		}
		return index
	})
}
