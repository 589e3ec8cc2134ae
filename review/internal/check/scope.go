package check

import (
	"cmp"
	"slices"
	"sync"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// applicable returns each pack's rules for the file, of both kinds, and lists the file if it is spared some.
func (c fileCheck) applicable(file *source.File) [][]*rule.Rule {
	byPack := make([][]*rule.Rule, len(c.Settings.Rules.Packs))
	origin := sync.OnceValue(func() string { return c.OriginOf(c.side, file) })
	spared := ""
	for i, pack := range c.Settings.Rules.Packs {
		byPack[i] = slices.DeleteFunc(slices.Concat(pack.Rules, pack.ChangeRules), func(each *rule.Rule) bool {
			if c.Only != nil && !c.Only[each] {
				return true
			}
			applies, reason := c.applies(each, file, origin)
			spared = cmp.Or(reason, spared)
			return !applies
		})
	}
	if spared != "" {
		c.passOver(spared)
	}
	return byPack
}

// applies also gives a reason where a rule would apply, had the file not been set aside.
func (c Checker) applies(each *rule.Rule, file *source.File, origin func() string) (applies bool, reason string) {
	switch settings := c.Settings.Config; {
	case each.Languages != nil && !slices.Contains(each.Languages, file.Language):
	case each.Paths != nil && !each.Paths(file.Path):
	case settings.SeverityOf(config.Subject{Rule: each.ID, Path: file.Path}, each.Severity) == 0:
		if settings.Excludes(file.Path) {
			return false, "excluded"
		}
	case !each.EveryFile && origin() != "":
		return false, origin()
	default:
		return true, ""
	}
	return false, ""
}

// OriginOf says whether a file is generated, vendored or minified, and returns nothing if the team wrote it.
// A change cannot take a file out of its own review: one that was hand-written at the base still counts as such.
func (c Checker) OriginOf(side *Side, file *source.File) string {
	origin := c.Settings.Origins.Of(file.Path, file.Text, side.Tree.List)
	if origin == "" {
		return ""
	} else if !side.isHead {
		// A file that was hand-written then is checked at the head too, where its old issues must stay old.
		return c.Settings.BaseOrigins().Of(file.Path, file.Text, side.Tree.List)
	}
	oldPath := side.oldPaths[file.Path]
	wasHandWritten := func(text []byte) bool { return c.Settings.BaseOrigins().Of(oldPath, text, side.base.List) == "" }
	// The path alone often tells, which spares reading the old file.
	if oldPath != "" && wasHandWritten(nil) {
		side.base.Borrow(oldPath, func(before *source.File) {
			if wasHandWritten(before.Text) {
				origin = ""
			}
		})
	}
	return origin
}
