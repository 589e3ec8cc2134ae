package model

import "strings"

// segments splits a pattern at the dots that stand outside its choices.
func segments(pattern string) (names []string) {
	start, depth := 0, 0
	for i := range len(pattern) {
		switch c := pattern[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == '.' && depth == 0:
			names, start = append(names, pattern[start:i]), i+1
		}
	}
	return append(names, pattern[start:])
}

// expand lists the spellings of a pattern with choices.
func expand(text string) []string {
	before, rest, found := strings.Cut(text, "{")
	if !found {
		return []string{text}
	}
	choices, after, _ := strings.Cut(rest, "}")
	var all []string
	for _, ending := range expand(after) {
		for choice := range strings.SplitSeq(choices, ",") {
			all = append(all, before+choice+ending)
		}
	}
	return all
}

// match ignores letter case. A * in the last name stays within it.
func match(pattern, path string) bool {
	for ; pattern != ""; pattern, path = pattern[1:], path[1:] {
		switch c := pattern[0]; {
		case c == '*':
			return matchAfterStar(pattern[1:], path)
		case c == '{':
			return matchChoice(pattern[1:], path)
		case path == "" || c != path[0] && (c|0x20 != path[0]|0x20 || c|0x20 < 'a' || c|0x20 > 'z'):
			return false
		}
	}
	return path == ""
}

func matchAfterStar(rest, path string) bool {
	inLastName := !strings.Contains(rest, ".")
	for i := 0; i <= len(path); i++ {
		if match(rest, path[i:]) {
			return true
		}
		if inLastName && i < len(path) && path[i] == '.' {
			break
		}
	}
	return false
}

func matchChoice(pattern, path string) bool {
	choices, rest, _ := strings.Cut(pattern, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		if strings.Contains(choice, "*") {
			if match(choice+rest, path) {
				return true
			}
		} else if len(path) >= len(choice) && strings.EqualFold(choice, path[:len(choice)]) {
			if match(rest, path[len(choice):]) {
				return true
			}
		}
	}
	return false
}
