package affected

import "github.com/vetdiff/vetdiff/review/source"

// A search lets go of what it has worked out once that takes some two hundred megabytes. Whatever is needed again is
// worked out again, and comes out the same.
const (
	// filesBetweenLooks is how many files are analysed before the next look at the size.
	filesBetweenLooks = 200
	// mostSource bounds the bytes of the files that are lowered, and mostSteps the work behind one solver's summaries.
	mostSource = 4 << 20
	mostSteps  = 2_000_000
)

// forgetIfLarge must not be called while a function is being analysed.
func (s *search) forgetIfLarge() {
	sides, size := []*side{s.head}, s.head.program.Size()
	if s.base != nil {
		sides, size = append(sides, s.base), max(size, s.base.program.Size())
	}
	if size > mostSource {
		s.paired = &source.Memo{}
		for _, each := range sides {
			each.program = each.program.Emptied()
			clear(each.solvers)
		}
	}
}

// forgetIfLarge lets go of the summaries of one core. It keeps the lowered files, which the others are using.
func (w *worker) forgetIfLarge() {
	for _, each := range []*side{w.search.head, w.search.base} {
		if each != nil && each.solvers[w.core] != nil && each.solvers[w.core].Size() > mostSteps {
			each.solvers[w.core] = nil
		}
	}
}
