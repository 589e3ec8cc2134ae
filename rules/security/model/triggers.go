package model

import (
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/source"
)

// nearby is how many bytes around a word are looked at.
const nearby = 200

// triggers finds the places in a text at which a table's needs are met.
type triggers struct {
	needs []need
	// ids numbers the needs' words, in lower case. groups holds each need's groups as such numbers.
	ids    map[string]int
	groups [][][]int
	// sieve has a bit for the hash of each word, which spares nearly all names the look-up.
	sieve [1 << 10]uint64
	// spare holds tables of places to use again, since one is far larger than what most files put in it.
	spare sync.Pool
}

func newTriggers(needs []need) *triggers {
	t := &triggers{needs: needs, ids: map[string]int{}}
	for _, each := range needs {
		groups := make([][]int, len(each.groups))
		for i, group := range each.groups {
			for _, word := range group {
				groups[i] = append(groups[i], t.idOf(strings.ToLower(word)))
			}
		}
		t.groups = append(t.groups, groups)
	}
	return t
}

func (t *triggers) idOf(word string) int {
	if _, known := t.ids[word]; !known {
		t.ids[word] = len(t.ids)
		hash := uint16(0)
		for at := range len(word) {
			hash = nextHash(hash, word[at])
		}
		t.sieve[hash>>6] |= 1 << (hash & 63)
	}
	return t.ids[word]
}

func nextHash(hash uint16, c byte) uint16 { return hash*293 + uint16(c|0x20) }

// Triggers holds the places in a file at which a finding may start.
type Triggers struct {
	// All holds their offsets in order, and Sources those among them that may be a source. Do not change either.
	All, Sources []int
	// ReadsAmbientInput says that the file may read input that no parameter brings: a global request, or the like.
	ReadsAmbientInput bool
}

type triggersKey struct{ model *Model }

// TriggersOf searches a source file, once.
func (m *Model) TriggersOf(file *source.File) Triggers {
	return source.Remember(&file.Memo, triggersKey{m}, func() (found Triggers) {
		if strings.HasSuffix(file.Path, ".d.ts") {
			return found // it only declares types, so nothing in it runs
		}
		known := m.For(file.Language.Family()).triggers()
		places := known.find(file.String())
		defer known.spare.Put(&places)
		for i, each := range known.needs {
			offsets := known.marked(i, file.String(), places)
			if found.All = append(found.All, offsets...); each.isSource {
				found.Sources = append(found.Sources, offsets...)
			}
			found.ReadsAmbientInput = found.ReadsAmbientInput || each.isAmbient && offsets != nil
		}
		slices.Sort(found.All)
		slices.Sort(found.Sources)
		found.All, found.Sources = slices.Compact(found.All), slices.Compact(found.Sources)
		return found
	})
}

// marked returns the places at which a text meets one need. A need that has no words gives every line.
func (t *triggers) marked(index int, text string, places [][]int) (offsets []int) {
	wanted, groups := &t.needs[index], t.groups[index]
	if len(groups) == 0 {
		return lineStarts(text)
	}
	for _, group := range groups {
		if !slices.ContainsFunc(group, func(id int) bool { return len(places[id]) > 0 }) {
			return nil
		}
	}
	isNear := func(at int) bool {
		return slices.ContainsFunc(groups[0], func(id int) bool {
			next, _ := slices.BinarySearch(places[id], at-nearby)
			return next < len(places[id]) && places[id][next] < at+nearby
		})
	}
	for _, id := range groups[wanted.marks] {
		for _, at := range places[id] {
			if (wanted.fits == nil || wanted.fits(text, at)) && (!wanted.isNear || isNear(at)) {
				offsets = append(offsets, at)
			}
		}
	}
	return offsets
}

func lineStarts(text string) (offsets []int) {
	at := 0
	for line := range strings.Lines(text) {
		offsets, at = append(offsets, at+len(line)-len(strings.TrimLeft(line, " \t"))), at+len(line)
	}
	return offsets
}

// find returns the offsets of each word.
func (t *triggers) find(text string) [][]int {
	var places [][]int
	if used, _ := t.spare.Get().(*[][]int); used != nil {
		places = *used
		for id := range places {
			places[id] = places[id][:0]
		}
	} else {
		places = make([][]int, len(t.ids))
	}
	note := func(word string, at int) {
		if word == "" {
			return
		}
		if id, known := t.ids[word]; known {
			places[id] = append(places[id], at)
		}
	}
	for at := 0; at < len(text); {
		if !source.IsNamePart(text[at]) {
			if text[at] > ' ' {
				note(punctuationShape(text, at), at)
			}
			at++
			continue
		}
		start, hash := at, uint16(0)
		for ; at < len(text) && source.IsNamePart(text[at]); at++ {
			hash = nextHash(hash, text[at])
		}
		if t.sieve[hash>>6]&(1<<(hash&63)) != 0 {
			note(strings.ToLower(text[start:at]), start)
		}
		note(wordShape(text, start, at), start)
	}
	return places
}
