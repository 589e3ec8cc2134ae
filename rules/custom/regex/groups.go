package regex

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// groupPiece finds a reference to a named group, the opening of one, and any other opening. It also finds the escapes,
// classes and comments, in which a bracket opens nothing.
var groupPiece = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\k<(\w+)>|\(\?P=(\w+)\)|\(\?P?<(\w+)>|\(\??|\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|#.*`)
})

// withoutNames makes the named groups plain ones, and returns their numbers. The backtracking engine would otherwise
// number them after all others, where PCRE numbers groups as they open.
func withoutNames(expression string) (plain string, numbers map[string]int) {
	hasComments := strings.Contains(expression, "(?x")
	numbers, count := map[string]int{}, 0
	var rewrite func(string) string
	rewrite = func(piece string) string {
		names := groupPiece().FindStringSubmatch(piece)
		switch referred, opened := names[1]+names[2], names[3]; {
		case piece[0] == '#' && !hasComments:
			return "#" + groupPiece().ReplaceAllStringFunc(piece[1:], rewrite)
		case piece == "(":
			count++
		case opened != "":
			count++
			numbers[opened] = count
			return "("
		case numbers[referred] > 0:
			return `\k<` + strconv.Itoa(numbers[referred]) + ">"
		}
		return piece
	}
	return groupPiece().ReplaceAllStringFunc(expression, rewrite), numbers
}
