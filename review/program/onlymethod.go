package program

import (
	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

type onlyMethodKey mentionKey

// OnlyMethod returns the method of a name if the tree has just one, and else nil.
func (p *Program) OnlyMethod(language syntax.Language, name string) *ir.Function {
	return source.Remember(p.memo, onlyMethodKey{language, name}, func() *ir.Function {
		files := p.declaring(p.Mentioning(language, name), name, "def", "function", "async", "public", ")", "fun", "\n")
		var methods []*ir.Function
		for _, file := range files {
			for _, class := range p.classesOf(file) {
				methods = append(methods, class.Methods[name]...)
			}
			if len(methods) > 1 {
				return nil
			}
		}
		return append(methods, nil)[0]
	})
}
