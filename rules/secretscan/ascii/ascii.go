// Package ascii has the character classes and small steps that the secret lexers share.
// Positions outside a text are allowed everywhere, and hold no character.
package ascii

// Class is a set of bytes. Classes combine with "|".
type Class uint32

// The basic classes, which do not overlap.
const (
	Digit Class = 1 << iota
	lowerHex
	lowerRest
	upperHex
	upperRest
	Underscore
	Hyphen
	Dot
	PlusSlash
	Equals
	Tilde
	Blank
	LineBreak
	Quote
	// otherSymbol is all other printable ASCII.
	otherSymbol
	// Foreign is control characters and bytes beyond ASCII.
	Foreign
	Percent
)

// The usual alphabets.
const (
	Symbol    = otherSymbol | Percent
	Lower     = lowerHex | lowerRest
	Upper     = upperHex | upperRest
	Letter    = Lower | Upper
	Alnum     = Letter | Digit
	Word      = Alnum | Underscore
	LowerHex  = Digit | lowerHex
	Hex       = LowerHex | upperHex
	Base64    = Alnum | PlusSlash
	Base64URL = Word | Hyphen
	Space     = Blank | LineBreak
	Visible   = ^(Space | Foreign)
)

var classes [256]Class

func init() {
	for c := range classes {
		classes[c] = Foreign
		if '!' <= c && c <= '~' {
			classes[c] = otherSymbol
		}
	}
	classes['%'] = Percent
	for bit, members := range [...]string{
		"0123456789", "abcdef", "ghijklmnopqrstuvwxyz", "ABCDEF", "GHIJKLMNOPQRSTUVWXYZ",
		"_", "-", ".", "+/", "=", "~", " \t", "\r\n", "\"'`",
	} {
		for i := range len(members) {
			classes[members[i]] = 1 << bit
		}
	}
}

// Has reports whether the byte is in the class.
func (class Class) Has(c byte) bool { return classes[c]&class != 0 }

// At reports whether the byte at a position is in the class.
func (class Class) At(text []byte, at int) bool {
	return uint(at) < uint(len(text)) && class.Has(text[at])
}

// Skip returns the end of the run that starts at a position.
func (class Class) Skip(text []byte, at int) int {
	for class.At(text, at) {
		at++
	}
	return at
}

// SkipUpTo is Skip, going no further than limit bytes.
func (class Class) SkipUpTo(text []byte, at, limit int) int {
	return class.Skip(text[:min(len(text), at+limit)], at)
}

// SkipBack returns the start of the run that ends before a position, going back no further than limit bytes.
func (class Class) SkipBack(text []byte, at, limit int) int {
	for ; limit > 0 && class.At(text, at-1); limit-- {
		at--
	}
	return at
}

// Holds reports whether all of the text is in the class.
func (class Class) Holds(text []byte) bool { return Of(text)&^class == 0 }

// Of returns the classes that occur in the text.
func Of(text []byte) (seen Class) {
	for _, c := range text {
		seen |= classes[c]
	}
	return seen
}

// Byte returns the byte at a position, or zero.
func Byte(text []byte, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

// Is reports whether the literal stands at a position.
func Is(text []byte, at int, literal string) bool {
	return at >= 0 && len(text)-at >= len(literal) && string(text[at:at+len(literal)]) == literal
}

// IsFolded reports whether the lower-case literal stands at a position in any letter case.
func IsFolded(text []byte, at int, literal string) bool {
	for i := range len(literal) {
		if ToLower(Byte(text, at+i)) != literal[i] {
			return false
		}
	}
	return true
}

// ToLower lowers a capital letter, and leaves other bytes alone.
func ToLower(c byte) byte {
	if Upper.Has(c) {
		return c + 'a' - 'A'
	}
	return c
}

// StartsWord reports whether no letter or digit comes just before a position. The letter of an escape such as \n is
// none.
func StartsWord(text []byte, at int) bool { return !Alnum.At(text, at-1) || IsSpaceEscape(text, at-2) }

// IsSpaceEscape reports whether \n, \r or \t is spelled out at a position.
func IsSpaceEscape(text []byte, at int) bool {
	c := Byte(text, at+1)
	return Byte(text, at) == '\\' && (c == 'n' || c == 'r' || c == 't')
}

// WordEnd returns the end of the run of letters at a position, stopping where camel case starts a new word.
func WordEnd(text []byte, at int) int {
	end := Upper.Skip(text, at)
	switch {
	case end-at <= 1:
		return Lower.Skip(text, end)
	case Lower.At(text, end):
		return end - 1
	}
	return end
}

// HoldsEight reports whether the eight bytes from a position are in the class, without a branch for each.
func (class Class) HoldsEight(text []byte, at int) bool {
	if at < 0 || at > len(text)-8 {
		return false
	}
	b := (*[8]byte)(text[at:])
	seen := classes[b[0]] | classes[b[1]] | classes[b[2]] | classes[b[3]] |
		classes[b[4]] | classes[b[5]] | classes[b[6]] | classes[b[7]]
	return seen&^class == 0
}
