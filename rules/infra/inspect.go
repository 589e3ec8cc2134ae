package infra

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"
	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// inspector runs the one inspection that the rules share.
type inspector struct {
	shell *shellRules
	// last is the latest answer of accepts. The engine asks each of the rules in turn about the same path.
	last atomic.Pointer[answer]
}

type answer struct {
	path     string
	accepted bool
}

func (n *inspector) accepts(path string) bool {
	last := n.last.Load()
	if last == nil || last.path != path {
		last = &answer{path, kindOf(path) != other}
		n.last.Store(last)
	}
	return last.accepted
}

// findings holds each check's, on both sides.
type findings struct{ head, old map[*check][]rule.Finding }

type inspectionKey struct{ base source.Tree }

func (n *inspector) inspect(pass *rule.ChangePass) findings {
	return source.Remember(pass.Head.Memo(), inspectionKey{pass.Base}, func() findings {
		files := affectedFiles(pass)
		result := findings{head: byCheck(iter.Map(files, func(file *rule.Changed) []finding {
			s := &subject{Context: pass.Context, shell: n.shell, tree: pass.Head, base: pass.Base,
				oldPath: file.OldPath}
			var err error
			if crash := panics.Try(func() { err = s.inspect(file.Path) }); crash != nil {
				pass.FailPack(file.Path, fmt.Errorf("crashed: %v", crash.Value))
			} else if err != nil {
				reportUnreadable(pass, s, err)
			}
			return s.found
		}))}
		if pass.Base == nil {
			return result
		}
		for _, removed := range removedAccessBlocks(pass, files) {
			result.head[removed.check] = append(result.head[removed.check], removed.Finding)
		}
		if len(result.head) > 0 {
			result.old = byCheck(iter.Map(files, func(file *rule.Changed) []finding {
				s := &subject{Context: pass.Context, shell: n.shell, tree: pass.Base}
				_ = s.inspect(file.OldPath) // What the base does not show counts as new.
				return s.found
			}))
		}
		return result
	})
}

func byCheck(byFile [][]finding) map[*check][]rule.Finding {
	grouped := map[*check][]rule.Finding{}
	for _, each := range slices.Concat(byFile...) {
		grouped[each.check] = append(grouped[each.check], each.Finding)
	}
	return grouped
}

// affectedFiles returns the changed files of the pack's kinds. Where Terraform's variables or locals may have
// changed, it adds the rest of their module.
func affectedFiles(pass *rule.ChangePass) (files []rule.Changed) {
	listed, modules := map[string]bool{}, []string(nil)
	for _, file := range pass.Files {
		if kindOf(file.Path) == other && kindOf(file.OldPath) == other {
			continue
		}
		files, listed[file.Path] = append(files, file), true
		if pass.Base != nil && kindOf(file.Path) == terraform && definesValues(pass.Head.File(file.Path)) {
			modules = append(modules, path.Dir(file.Path))
		} else if file.Path == "" && strings.HasSuffix(file.OldPath, ".tfvars") {
			modules = append(modules, path.Dir(file.OldPath))
		}
	}
	for _, dir := range modules {
		for _, sibling := range terraformFiles(pass.Head, dir) {
			if !listed[sibling] {
				files, listed[sibling] = append(files, rule.Changed{Path: sibling, OldPath: sibling}), true
			}
		}
	}
	return files
}

// reportUnreadable fails the review for a changed file past a limit, since its own tools may still read it. Those
// refuse a malformed file, so that is only listed. Templates and samples need not parse at all.
func reportUnreadable(pass *rule.ChangePass, s *subject, err error) {
	_, isOfTheData := errors.AsType[*data.Error](err)
	isChanged := slices.ContainsFunc(pass.Files, func(file rule.Changed) bool { return file.Path == s.file.Path })
	switch isMalformed := isOfTheData && !data.IsPastLimit(err); {
	case pass.IsSpared(s.file), isMalformed && (s.forDevelopment || s.isTemplate()):
		return
	case !isMalformed && isChanged && !s.forDevelopment:
		pass.FailPack(s.file.Path, err)
		return
	}
	pass.Gap(report.Gap{
		Path: s.file.Path, Rules: []string{"infra"}, Summary: "an infrastructure file not checked",
		Detail: fmt.Sprintf("%s was not checked by the infra rules: %v", s.file.Path, err),
	})
}
