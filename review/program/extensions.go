package program

import (
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type extensionsKey mentionKey

// Extensions returns the extension functions of a name, in a language that has such. Imports are not looked at.
func (p *Program) Extensions(language syntax.Language, name string) []*ir.Function {
	keyword := map[syntax.Language]string{syntax.Kotlin: "fun", syntax.CSharp: "static"}[language]
	if keyword == "" {
		return nil
	}
	return source.Remember(p.memo, extensionsKey{language, name}, func() (found []*ir.Function) {
		for _, file := range source.MentioningAfter(p.Tree, name, p.Mentioning(language, name), keyword) {
			if !p.mayExtend(file, name) || p.Module(file) == nil {
				continue
			}
			for _, function := range p.Module(file).Functions {
				if function.Extended != nil && function.Name == name {
					found = append(found, function)
				}
			}
		}
		return found
	})
}

// mayExtend spares a parse of the files that declare a plain method of the name. Kotlin writes `fun String.name(`,
// and C# `Name(this string text`.
func (p *Program) mayExtend(path, name string) (may bool) {
	p.Tree.Borrow(path, func(file *source.File) {
		text := file.String()
		for at := range source.Words(text, name) {
			_, parameters, _ := strings.Cut(text[at:], "(")
			first := parameters[:max(0, strings.IndexAny(parameters, ",{;"))]
			if source.HasWord(first, "this") || strings.HasSuffix(text[:at], ".") && followsFun(text[:at]) {
				may = true
				return
			}
		}
	})
	return may
}

// followsFun reports whether a text ends where the name of a Kotlin function stands, perhaps after some types.
func followsFun(before string) bool {
	return source.HasWord(before[strings.LastIndexAny(before, "\n(={")+1:], "fun")
}
