package affected

import (
	"maps"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
	"github.com/vetdiff/vetdiff/rules/security/model"
)

// name is a function or a definition whose users are wanted.
type name struct {
	word     string
	language syntax.Language
	// within, if set, is the only file or folder that can use it.
	within string
	// beside, if set, holds words of which a user must spell one too, parted by spaces.
	beside string
	// index, if set, is the index file whose default export it is. The files below that can import it as "." or "..".
	index string
}

// spread is a name whose users must be analysed.
type spread struct {
	name
	cause Place
}

// users returns a job for each file that may use one of some names.
func (s *search) users(wanted map[name]Place) []job {
	jobs := map[string]*job{}
	for _, used := range slices.SortedFunc(maps.Keys(wanted), func(a, b name) int {
		return strings.Compare(a.word+"\x00"+a.within+a.beside+a.index, b.word+"\x00"+b.within+b.beside+b.index)
	}) {
		s.asked[used] = true
		if !s.isScanning && s.allowance(used.language).isSpent.Load() {
			continue
		}
		add := func(path, word string) {
			if jobs[path] == nil {
				jobs[path] = &job{path: path, cause: wanted[used]}
			}
			jobs[path].words = append(jobs[path].words, word)
		}
		for _, path := range s.head.program.Users(used.language, used.word, used.within) {
			if s.spellsOneOf(path, strings.Fields(used.beside)) {
				add(path, used.word)
			}
		}
		for path, word := range s.head.program.ImportsFromBelow(used.index) {
			add(path, word)
		}
	}
	var inOrder []job
	for _, path := range slices.Sorted(maps.Keys(jobs)) {
		inOrder = append(inOrder, *jobs[path])
	}
	s.spendOnMany(slices.Collect(maps.Keys(jobs)))
	return inOrder
}

// spellsOneOf reports whether a file holds one of some words, in any letter case. Without any, it is true.
func (s *search) spellsOneOf(path string, words []string) (spells bool) {
	if len(words) == 0 {
		return true
	}
	s.pass.Head.Borrow(path, func(file *source.File) {
		spells = file != nil && model.ContainsAny(strings.ToLower(file.String()), words...)
	})
	return spells
}
