package convention

import (
	"cmp"
	"slices"
	"strings"
)

// rank sorts false before true.
func rank(later bool) int {
	if later {
		return 1
	}
	return 0
}

// last sorts what has a property after what has not.
func last(a, b bool) int { return rank(a) - rank(b) }

// byModule makes a comparison of imports from one of texts.
func byModule(compare func(a, b string) int) func(a, b *Import) int {
	return func(a, b *Import) int { return compare(a.Module, b.Module) }
}

func folded(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) }

// bySegment compares the parts between separators, so that a.b comes before a-b.
func bySegment(separator string, compare func(a, b string) int) func(a, b string) int {
	return func(a, b string) int {
		return slices.CompareFunc(strings.Split(a, separator), strings.Split(b, separator), compare)
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// collation compares numbers by their value, and other bytes by a weight.
func collation(weight func(byte) int) func(a, b string) int {
	cutNumber := func(text string) (number, rest string) {
		rest = strings.TrimLeft(text, "0123456789")
		return strings.TrimLeft(text[:len(text)-len(rest)], "0"), rest
	}
	return func(a, b string) int {
		for a != "" && b != "" {
			var order int
			if isDigit(a[0]) && isDigit(b[0]) {
				var x, y string
				x, a = cutNumber(a)
				y, b = cutNumber(b)
				order = cmp.Or(len(x)-len(y), strings.Compare(x, y))
			} else {
				order, a, b = weight(a[0])-weight(b[0]), a[1:], b[1:]
			}
			if order != 0 {
				return order
			}
		}
		return len(a) - len(b)
	}
}

// natural is byte order with numbers by value.
func natural(a, b string) int { return collation(func(c byte) int { return int(c) })(a, b) }

// punctuationFirst weighs the listed bytes, in their order, below all others.
func punctuationFirst(order string, others func(byte) int) func(byte) int {
	return func(c byte) int {
		if at := strings.IndexByte(order, c); at >= 0 {
			return at - len(order)
		}
		return others(c)
	}
}

// hasSegments reports whether a name is the prefix, or lies below it.
func hasSegments(name, prefix, separator string) bool {
	rest, found := strings.CutPrefix(name, prefix)
	return found && (rest == "" || strings.HasPrefix(rest, separator))
}

// isListed looks a word up in a list that has spaces between and around its words.
func isListed(list, word string) bool { return strings.Contains(list, " "+word+" ") }
