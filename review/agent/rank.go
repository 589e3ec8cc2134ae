package agent

import (
	"cmp"
	"context"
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
	leads  []lead
	heat   float64
	reason string
	// relatives shows the callers and callees of its changed functions.
	relatives string

	// name, head, base and rows are as the model sees them. They are set when the file is considered.
	name       string
	head, base []string
	rows       []row
	// excerpt is what the model is shown, and entry its name in the cache.
	excerpt, entry string
	tokens         int
}

// mostLinked bounds the files whose callers are looked for. The others are too cold to fit a budget in depth.
const mostLinked = 40

var (
	branchWords = []string{"if", "elif", "else", "for", "while", "switch", "case", "match", "when", "catch",
		"except", "rescue", "select", "unless"}
	sensitiveStems = []string{
		"auth", "login", "passw", "token", "session", "permission", "privilege", "crypt", "signature", "secret",
		"cookie", "csrf", "sql",
		"exec", "eval", "subprocess", "deserial", "upload", "redirect", "payment", "refund", "mutex", "lock",
		"transaction", "unsafe",
	}
	fixWords = []string{"fix", "fixes", "fixed", "bug", "bugfix", "hotfix", "revert", "regression", "crash"}
)

// rank orders the changed files by how much a second look is likely to pay.
func rank(ctx context.Context, change *Change, files []ChangedFile) []*hotFile {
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
	hottestFirst := func(a, b *hotFile) int {
		return cmp.Or(cmp.Compare(b.heat, a.heat), strings.Compare(a.Head.Path, b.Head.Path))
	}
	slices.SortFunc(ranked, hottestFirst)
	assignLeads(change, ranked)
	links := newLinker(ctx, change)
	for i, file := range ranked {
		file.warm(2, len(file.leads), "lead", "leads")
		if i < mostLinked && source.RoleOf(file.Head.Path) == source.Product && ctx.Err() == nil {
			var affected int
			file.relatives, affected = links.relate(file)
			file.warm(1.5, affected, "caller", "callers")
		}
	}
	slices.SortFunc(ranked, hottestFirst)
	return ranked
}

// warm adds a sign on a logarithmic scale, so that no single one decides, and names it in the reason.
func (f *hotFile) warm(weight float64, count int, one, many string) {
	if f.heat += weight * math.Log2(1+float64(count)); count == 1 {
		f.explain("1 " + one)
	} else if count > 1 {
		f.explain(fmt.Sprintf("%d %s", count, many))
	}
}

func (f *hotFile) explain(reason string) { f.reason = strings.TrimPrefix(f.reason+", "+reason, ", ") }

// weigh adds up the signs that the file itself shows.
func (f *hotFile) weigh(pastSubjects []string) {
	lines, used := f.changedWords()
	f.warm(1, lines, "changed line", "changed lines")
	f.warm(1.5, count(used, func(word string) bool { return slices.Contains(branchWords, word) }), "branch", "branches")
	f.warm(2, count(f.issues, func(issue report.Issue) bool { return issue.Severity > report.Note }), "rule issue",
		"rule issues")
	f.warm(0.5, len(pastSubjects), "recent commit", "recent commits")
	f.warm(1.5, count(pastSubjects, isFix), "recent fix", "recent fixes")
	used = append(used, words.Split(f.Head.Path)...)
	if stems := count(sensitiveStems, func(stem string) bool {
		return slices.ContainsFunc(used, func(word string) bool { return strings.HasPrefix(word, stem) })
	}); stems > 0 {
		f.heat += 2.5 * math.Log2(1+float64(stems))
		f.explain("security-relevant code")
	}
	switch {
	case source.RoleOf(f.Head.Path) != source.Product:
		f.heat /= 8
		f.explain("not product code")
	case f.Head.Language == "":
		f.heat /= 2
	}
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
