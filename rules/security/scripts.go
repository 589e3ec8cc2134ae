package security

import (
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// scriptsView is a tree in which a Blade, ERB or PHP file stands for the browser's scripts in it. Each is taken alone.
type scriptsView struct{ source.Tree }

func (v scriptsView) File(path string) *source.File {
	if file := v.Tree.File(path); file != nil {
		return file.Scripts()
	}
	return nil
}

func (v scriptsView) Borrow(path string, use func(*source.File)) {
	v.Tree.Borrow(path, func(file *source.File) {
		if scripts := file.Scripts(); scripts != nil {
			use(scripts)
		}
	})
}

func (scriptsView) Paths() []string { return nil }

func (scriptsView) Mentioning(string, []string) []string { return nil }

// ofScripts returns the pass for the scripts in a change's pages, or nil if it has none.
func ofScripts(pass *rule.ChangePass) *rule.ChangePass {
	scripts := *pass
	scripts.Head, scripts.Files = scriptsView{pass.Head}, nil
	if pass.Base != nil {
		scripts.Base = scriptsView{pass.Base}
	}
	for _, changed := range pass.Files {
		if syntax.Detect(changed.Path, nil).HasScripts() {
			scripts.Head.Borrow(changed.Path, func(*source.File) { scripts.Files = append(scripts.Files, changed) })
		}
	}
	if scripts.Files == nil {
		return nil
	}
	return &scripts
}
