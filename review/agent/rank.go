package agent

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
)

// hotFile is a changed file on its way to the model.
type hotFile struct {
	ChangedFile
	issues []report.Issue
	heat   float64
	reason string
	// head and base are the lines as the model sees them. They and the excerpt are set when the file is considered.
	head, base []string
	excerpt    string
	tokens     int
}

var (
	branchWords    = []string{"if", "elif", "else", "for", "while", "switch", "case", "match", "when", "catch", "except", "rescue", "select", "unless"}
	sensitiveStems = []string{
		"auth", "login", "passw", "token", "session", "permission", "privilege", "crypt", "signature", "secret", "cookie", "csrf", "sql",
		"exec", "eval", "subprocess", "deserial", "upload", "redirect", "payment", "refund", "mutex", "lock", "transaction", "unsafe",
	}
	fixWords = []string{"fix", "fixes", "fixed", "bug", "bugfix", "hotfix", "revert", "regression", "crash"}
)

// rank orders the changed files by how much a second look is likely to pay.
func rank(change *Change, files []ChangedFile) []*hotFile {
	var paths []string
	for _, file := range files {
		if file.Base != nil {
			paths = append(paths, file.Base.Path)
		}
	}
	var past map[string][]string
	if len(paths) > 0 {
		past = change.Past(paths)
	}
	issues := map[string][]report.Issue{}
	for _, issue := range change.Issues {
		issues[issue.Path] = append(issues[issue.Path], issue)
	}
	ranked := make([]*hotFile, len(files))
	for i, file := range files {
		var subjects []string
		if file.Base != nil {
			subjects = past[file.Base.Path]
		}
		ranked[i] = &hotFile{ChangedFile: file, issues: issues[file.Head.Path]}
		ranked[i].weigh(subjects)
	}
	slices.SortFunc(ranked, func(a, b *hotFile) int {
		return cmp.Or(cmp.Compare(b.heat, a.heat), strings.Compare(a.Head.Path, b.Head.Path))
	})
	return ranked
}

// weigh adds up the signs on a logarithmic scale, so that no single one decides.
func (f *hotFile) weigh(pastSubjects []string) {
	var reasons []string
	add := func(weight float64, count int, one, many string) {
		if f.heat += weight * math.Log2(1+float64(count)); count == 1 {
			reasons = append(reasons, "1 "+one)
		} else if count > 1 {
			reasons = append(reasons, fmt.Sprintf("%d %s", count, many))
		}
	}
	lines, used := f.changedWords()
	add(1, lines, "changed line", "changed lines")
	add(1.5, count(used, func(word string) bool { return slices.Contains(branchWords, word) }), "branch", "branches")
	add(2, count(f.issues, func(issue report.Issue) bool { return issue.Severity > report.Note }), "rule issue", "rule issues")
	add(0.5, len(pastSubjects), "recent commit", "recent commits")
	add(1.5, count(pastSubjects, isFix), "recent fix", "recent fixes")
	used = append(used, words.Split(f.Head.Path)...)
	if stems := count(sensitiveStems, func(stem string) bool {
		return slices.ContainsFunc(used, func(word string) bool { return strings.HasPrefix(word, stem) })
	}); stems > 0 {
		f.heat += 2.5 * math.Log2(1+float64(stems))
		reasons = append(reasons, "security-relevant code")
	}
	switch {
	case source.RoleOf(f.Head.Path) != source.Product:
		f.heat /= 8
		reasons = append(reasons, "not product code")
	case f.Head.Language == "":
		f.heat /= 2
	}
	f.reason = strings.Join(reasons, ", ")
}

func (f *hotFile) changedWords() (lines int, used []string) {
	const mostWords = 50_000
	read := func(file *source.File, first, count int) {
		for line := first; line < first+count && len(used) < mostWords; line++ {
			used = append(used, words.Split(file.Source(file.Line(line)))...)
		}
		lines += count
	}
	for _, hunk := range f.Hunks {
		read(f.Head, hunk.NewLine, hunk.NewCount)
		read(f.Base, hunk.OldLine, hunk.OldCount)
	}
	return lines, used
}

func isFix(subject string) bool {
	return slices.ContainsFunc(words.Split(subject), func(word string) bool { return slices.Contains(fixWords, word) })
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}
