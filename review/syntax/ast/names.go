package ast

import "strings"

// Dotted spells a qualified name with dots, whatever the language's separator.
func Dotted(name string) string {
	if !strings.ContainsAny(name, `:\`) {
		return name
	}
	return strings.TrimPrefix(strings.ReplaceAll(strings.ReplaceAll(name, "::", "."), `\`, "."), ".")
}

// IsCapitalised reports whether a name starts with a letter from A to Z, as that of a class usually does.
func IsCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }
