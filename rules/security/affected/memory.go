package affected

import "github.com/vetdiff/vetdiff/review/source"

// A search lets go of what it has worked out once that takes some two hundred megabytes. Whatever is needed again is
// worked out again, and comes out the same.
const (
	// filesBetweenLooks is how many files are analysed before the next look at the size.
	filesBetweenLooks = 200
	// mostSource bounds the bytes of the files that are lowered.
	mostSource = 4 << 20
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
