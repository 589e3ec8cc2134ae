package grammar

import "sort"

// excerpt is a text to parse in place of a file's: all of it, all but some pieces, or one piece in a frame.
type excerpt struct {
	text string
	// shifts lead from its offsets to the file's, in order. Before the first, the two are the same.
	shifts []shift
}

// shift says how much to add to the offsets from one on.
type shift struct{ from, by int }

// place returns where an offset of the excerpt lies in a file of some length.
func (e excerpt) place(offset, length int) int {
	if after := sort.Search(len(e.shifts), func(i int) bool { return e.shifts[i].from > offset }); after > 0 {
		offset += e.shifts[after-1].by
	}
	return max(0, min(offset, length))
}
