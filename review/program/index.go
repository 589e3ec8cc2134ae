package program

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type stemsKey struct{}

// filesNamed lists the source files whose name, up to its first dot, is a stem. The nearest to a file come first.
func (p *Program) filesNamed(stem, near string, language syntax.Language) []string {
	byStem := source.Remember(p.memo, stemsKey{}, func() map[string][]string {
		byStem := map[string][]string{}
		for _, file := range p.Tree.Paths() {
			stem, _, _ := strings.Cut(path.Base(file), ".")
			byStem[stem] = append(byStem[stem], file)
		}
		return byStem
	})
	files := slices.DeleteFunc(slices.Clone(byStem[stem]), func(file string) bool {
		return !p.isCodeFor(language, file)
	})
	return nearestFirst(files, near)
}

func nearestFirst(files []string, near string) []string {
	shared := func(file string) (length int) {
		for length < min(len(file), len(near)) && file[length] == near[length] {
			length++
		}
		return strings.Count(file[:length], "/")
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(shared(b), shared(a)) })
	return files
}

// isCodeFor reports whether a file is the project's own code, and can be called from a language.
func (p *Program) isCodeFor(language syntax.Language, file string) bool {
	if !Related(syntax.Detect(file, nil).Family(), language) {
		return false
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		if source.IsLibraryFolder(folder) {
			return false
		}
	}
	return language != syntax.PHP || !modules.IsInComposerPackage(p.Tree, file)
}

type filesKey syntax.Language

// Files lists the files of a language and of those related to it, less the tests.
func (p *Program) Files(language syntax.Language) []string {
	return source.Remember(p.memo, filesKey(language), func() []string {
		return slices.DeleteFunc(slices.Clone(p.Tree.Paths()), func(file string) bool {
			return !p.isCodeFor(language, file) || source.RoleOf(file) == source.Test
		})
	})
}

type mentionKey struct {
	language syntax.Language
	name     string
}

// Mentioning lists the files of a language, and of those related to it, in which a name may stand as a whole word.
// Tests are left out: no product code calls them, and what they pass to it is no input.
func (p *Program) Mentioning(language syntax.Language, name string) []string {
	return source.Remember(p.memo, mentionKey{language, name}, func() []string {
		return p.Tree.Mentioning(name, p.Files(language))
	})
}

// Users lists the files that may use a name. If within is set, only that file or the files of that folder can.
func (p *Program) Users(language syntax.Language, name, within string) []string {
	switch {
	case within == "":
		return p.Mentioning(language, name)
	case modules.IsDir(p.Tree, within):
		return slices.DeleteFunc(p.siblings(within, ""), func(file string) bool {
			return !p.isCodeFor(language, file) || source.RoleOf(file) == source.Test
		})
	}
	return []string{within}
}

// declaring lists the files among some that hold one of some keywords before a name. It parses none of them.
// The keyword "\n" stands for the start of an indented line.
func (p *Program) declaring(files []string, name string, keywords ...string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(path string) bool {
		return !source.Remember(p.memo, declaresKey{path, name, strings.Join(keywords, "|")}, func() (found bool) {
			p.Tree.Borrow(path, func(file *source.File) { found = follows(file.String(), name, keywords) })
			return found
		})
	})
}

func follows(text, name string, keywords []string) bool {
	for at := range source.Words(text, name) {
		before := strings.TrimRight(text[:at], " \t")
		isApart := len(before) < at || strings.HasSuffix(before, ")")
		if isApart && slices.ContainsFunc(keywords, func(word string) bool {
			return strings.HasSuffix(before, word) || word == "fun" && followsFun(before)
		}) {
			return true
		}
	}
	return false
}

type declaresKey struct{ path, name, keywords string }

// siblings lists the files in a folder that have an extension.
func (p *Program) siblings(folder, extension string) (files []string) {
	for _, entry := range p.Tree.List(folder) {
		if !entry.IsDir && strings.HasSuffix(entry.Name, extension) {
			files = append(files, path.Join(folder, entry.Name))
		}
	}
	return files
}

func lastName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
