package secretformat

import (
	"errors"
	"fmt"
	"regexp/syntax"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/rules/secretscan/secretconfig"
)

// checkPattern parses a format's pattern, which is much cheaper than compiling it,
// and returns words of which every match holds one. There may be none.
func checkPattern(f secretconfig.Format) (required []string, err error) {
	if f.Pattern == "" {
		return nil, errors.New("it has no pattern")
	}
	parsed, err := syntax.Parse(f.Pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if f.Group < 0 || f.Group > parsed.MaxCap() {
		return nil, fmt.Errorf("the pattern has no group %d", f.Group)
	}
	return requiredWords(parsed), nil
}

func requiredWords(re *syntax.Regexp) (words []string) {
	switch re.Op {
	case syntax.OpLiteral:
		// The keyword search folds the case of ASCII letters only.
		if word := string(re.Rune); len(word) >= keyword.MinLength && len(word) == len(re.Rune) {
			return []string{word}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return requiredWords(re.Sub[0])
	case syntax.OpConcat:
		for _, part := range re.Sub {
			if words = requiredWords(part); words != nil {
				return words
			}
		}
	case syntax.OpAlternate:
		for _, choice := range re.Sub {
			more := requiredWords(choice)
			if more == nil {
				return nil
			}
			words = append(words, more...)
		}
	default:
	}
	return words
}
