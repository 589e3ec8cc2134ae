package dependencies

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/data"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/dependencies/lockfile"
)

// change is the files of dependencies that a change touches.
type change struct{ steps []*step }

// step is one file on both sides. Either may be nil: the file is new, deleted or unreadable, or this is a scan.
type step struct {
	rule.Changed
	*change
	head, base       *listing
	headErr, baseErr error
	complain         sync.Once
}

type changeKey struct{ base source.Tree }

func changeOf(pass *rule.ChangePass) *change {
	return source.Remember(pass.Head.Memo(), changeKey{pass.Base}, func() *change {
		c, listed := &change{}, map[string]bool{}
		for _, file := range pass.Files {
			if isDependencyFile(file.Path) || isDependencyFile(file.OldPath) {
				c.steps, listed[file.Path] = append(c.steps, &step{Changed: file, change: c}), true
			}
		}
		iter.ForEach(c.steps, func(s **step) { (*s).read(pass) })
		// A Maven module changes with the parent that it takes its versions from.
		for i := 0; i < len(c.steps) && pass.Base != nil; i++ {
			if c.steps[i].head == nil {
				continue
			}
			for _, module := range c.steps[i].head.Modules {
				if !listed[module] && !strings.HasPrefix(module, "../") && isDependencyFile(module) &&
					pass.Head.File(module) != nil {
					s := &step{Changed: rule.Changed{Path: module, OldPath: module}, change: c}
					s.read(pass)
					c.steps, listed[module] = append(c.steps, s), true
				}
			}
		}
		return c
	})
}

func (s *step) read(pass *rule.ChangePass) {
	var background conc.WaitGroup
	defer background.Wait()
	if pass.Base != nil && isDependencyFile(s.OldPath) {
		background.Go(func() { s.base, s.baseErr = read(pass.Base, s.OldPath) })
	}
	if isDependencyFile(s.Path) {
		s.head, s.headErr = read(pass.Head, s.Path)
	}
}

// eachStep makes the function of a rule that judges one file at a time.
func eachStep(check func(*rule.ChangePass, *step)) func(*rule.ChangePass) error {
	return func(pass *rule.ChangePass) error {
		for _, s := range stepsFor(pass) {
			check(pass, s)
		}
		return nil
	}
}

// stepsFor returns the readable files that a rule may speak of. The first rule to meet an unreadable one says so.
func stepsFor(pass *rule.ChangePass) (steps []*step) {
	for _, s := range changeOf(pass).steps {
		if s.Path == "" || !pass.Applies(&source.File{Path: s.Path}) {
			continue
		} else if s.head != nil {
			steps = append(steps, s)
		} else {
			s.complain.Do(func() { s.reportUnreadable(pass) })
		}
	}
	return steps
}

func (s *step) reportUnreadable(pass *rule.ChangePass) {
	isMalformed := !errors.Is(s.headErr, errNoText)
	switch {
	case data.IsPastLimit(s.headErr) && !isSample(s.Path),
		isMalformed && s.baseErr == nil && !isSample(s.Path) && lockfile.FormatOf(s.Path).Role != lockfile.Manifest:
		pass.FailPack(s.Path, s.headErr)
	case pass.Required && !isMalformed && !isSample(s.Path):
		pass.FailPack(s.Path, fmt.Errorf("its packages were not checked: %w", s.headErr))
	default:
		// A lockfile's known flaws may stand on its manifest, so those two rules are hindered in other files too.
		pass.Gap(report.Gap{
			Rules: []string{Name, maliciousID, vulnerableID}, Path: s.Path,
			Summary: "a file of dependencies not checked",
			Detail:  fmt.Sprintf("the packages of %s were not checked: %v", s.Path, s.headErr),
		})
	}
}

// isSample reports whether a file is input for tests or a template, and so may be odd on purpose.
func isSample(filePath string) bool {
	return source.IsFixture(filePath) || source.RoleOf(path.Dir(filePath)+"/file") == source.Test ||
		slices.ContainsFunc(strings.Split(path.Dir(filePath), "/"), func(folder string) bool {
			return folder == "template" || folder == "templates" || folder == "archetype-resources"
		})
}

// before returns what the project had of a name: in this file, or in another that the change took it out of,
// as a move to another package manager does.
func (s *step) before(name string) (old []held) {
	for _, other := range s.steps {
		if other.base == nil || other.base.Ecosystem != s.head.Ecosystem ||
			other != s && (other.base.Role == lockfile.Checksums || s.head.Role == lockfile.Checksums) {
			continue
		}
		for _, p := range other.base.named(name) {
			if other == s || !other.head.has(p) {
				old = append(old, held{other.base, p})
			}
		}
	}
	return old
}

// held is a package with the file that holds it.
type held struct {
	*listing
	*lockfile.Package
}

// isDeclared reports whether a manifest that the change touches asks for a locked package from the same kind of source.
// The issue then stands on that manifest.
func (s *step) isDeclared(p *lockfile.Package) bool {
	return s.head.Role == lockfile.Lock && slices.ContainsFunc(s.steps, func(other *step) bool {
		return slices.ContainsFunc(other.head.named(p.Name), func(asked *lockfile.Package) bool {
			return asked.Source.Kind == p.Source.Kind
		}) && s.head.isManifestOf(other.Path)
	})
}

// report stands a finding in the file. In a sample it is only a note.
func (s *step) report(pass *rule.ChangePass, found rule.Finding) {
	if found.File == nil {
		found.File = s.head.Text
	}
	if isSample(s.Path) {
		found.Severity = report.Note
	}
	pass.Report(found)
}

// label names a package in a message.
func label(p *lockfile.Package) string { return strings.TrimSpace(p.Name + " " + p.Version) }
