package security

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/access"
)

const (
	guardHelp  = "put the guard on the route, or on its router or class"
	lostGuard  = "this route is no longer guarded by %s"
	lacksGuard = "this route has no guard, though its siblings have %s"
)

func (a *analyser) missingGuard() *rule.Rule {
	return &rule.Rule{
		ID: "security/missing-guard", Severity: report.Warning, CWE: 862, Languages: a.languages,
		AllowedBy: allowedBy(),
		Doc: rule.Doc{
			Summary: "A route loses its guard, or lacks the one that its siblings have",
			Explanation: "Anyone can call it. A guard is a decorator, an annotation, middleware or a filter whose " +
				"name speaks of signing in, roles or permissions. One that moves to the router, the class or the " +
				"handler's body still counts. Routes for signing in and those marked as public are left alone. " +
				"A guarded route is also reported, with CWE 639, if it changes a record by its id and never looks at " +
				"who is asking, while its siblings look such records up by their owner." +
				example("router.post('/orders', requireAdmin, orders.add)\n"+
					"router.delete('/orders/:id', orders.remove)") +
				"\n\nRemedy: " + guardHelp + ".",
		},
		CheckChange: func(pass *rule.ChangePass) error {
			result := a.analysis(pass)
			check := guardCheck{pass: pass, head: result.HeadProgram.Resumed(pass.Context, pass.Fail)}
			if result.BaseProgram != nil {
				check.base = result.BaseProgram.Resumed(pass.Context, func(string, error) {})
			}
			iter.ForEach(pass.Files, check.compare)
			return nil
		},
	}
}

// guardCheck compares the routes of changed files with each other, and with those of the base. A scan has no base.
type guardCheck struct {
	pass       *rule.ChangePass
	head, base *program.Program
}

func (c guardCheck) compare(changed *rule.Changed) {
	if !c.concerns(*changed) {
		return
	}
	// Finding routes parses all their bodies, which is most of the work on a small change to a large file.
	var before []access.Route
	var other conc.WaitGroup
	other.Go(func() { before = routesOf(c.base, changed.OldPath) })
	now := routesOf(c.head, changed.Path)
	other.Wait()
	c.compareGuards(*changed, now, before)
	c.compareOwners(*changed, now, before)
}

// concerns reports whether a file is worth parsing for its routes.
func (c guardCheck) concerns(changed rule.Changed) (applies bool) {
	if changed.Path == "" || source.RoleOf(changed.Path) != source.Product ||
		!c.mayHaveGuardedRoutes(c.pass.Head, changed.Path) && !c.mayHaveGuardedRoutes(c.pass.Base, changed.OldPath) {
		return false
	}
	c.pass.Head.Borrow(changed.Path, func(file *source.File) { applies = c.pass.Applies(file) })
	return applies
}

func (c guardCheck) compareGuards(changed rule.Changed, now, before []access.Route) {
	lost := slices.DeleteFunc(access.Lost(before, now), func(lapse access.Lapse) bool {
		return isUsedMoreElsewhere(c.pass, changed, lapse.Guard)
	})
	odd := slices.DeleteFunc(access.Odd(now), func(lapse access.Lapse) bool {
		return slices.ContainsFunc(lost, func(other access.Lapse) bool { return other.Span == lapse.Span })
	})
	if len(lost)+len(odd) == 0 {
		return
	}
	for _, lapse := range lost {
		c.pass.Report(describeLapse(c.pass.Head.File(changed.Path), lostGuard, lapse))
	}
	for _, lapse := range odd {
		c.pass.Report(describeLapse(c.pass.Head.File(changed.Path), lacksGuard, lapse))
	}
	// A route that had no guard before is no news, even if its siblings got theirs only now.
	for _, route := range before {
		if route.IsUnguarded() {
			c.pass.ReportOld(describeLapse(c.pass.Base.File(changed.OldPath), lacksGuard, access.Lapse{Route: route}))
		}
	}
}

func (c guardCheck) compareOwners(changed rule.Changed, now, before []access.Route) {
	// The change may have taken out the only look-up that showed a model to have owners.
	owned := slices.Concat(access.Owned(now), access.Owned(before))
	for _, trespass := range access.Trespasses(now, owned) {
		c.pass.Report(describeTrespass(c.pass.Head.File(changed.Path), trespass))
	}
	for _, trespass := range access.Trespasses(before, owned) {
		c.pass.ReportOld(describeTrespass(c.pass.Base.File(changed.OldPath), trespass))
	}
}

func describeTrespass(file *source.File, trespass access.Trespass) rule.Finding {
	return rule.Finding{
		File: file, Span: trespass.Lookup, Key: trespass.Name + " " + trespass.Model,
		Confidence: report.Medium, CWE: 639,
		Message: fmt.Sprintf("anyone who is signed in can change any %s here, though it has an owner",
			quoted(trespass.Model)),
		Help: "look it up among the records of the user who is signed in",
	}
}

func describeLapse(file *source.File, format string, lapse access.Lapse) rule.Finding {
	return rule.Finding{
		File: file, Span: lapse.Span, Key: lapse.Name, Confidence: report.Medium,
		Message: fmt.Sprintf(format, quoted(lapse.Guard)), Help: guardHelp,
	}
}

var routeWords = sync.OnceValues(func() (guards, routes *keyword.Matcher) {
	return keyword.New(access.Pieces()), keyword.New(access.Signs())
})

func (c guardCheck) mayHaveGuardedRoutes(tree source.Tree, path string) (may bool) {
	if tree != nil && path != "" {
		tree.Borrow(path, func(file *source.File) {
			may = file.Language != "" && !c.pass.IsSpared(file) && spellsRoute(file) && spellsGuard(file)
		})
	}
	return may
}

func spellsRoute(file *source.File) bool {
	_, routes := routeWords()
	for range routes.All(file.Text) {
		return true
	}
	return false
}

func spellsGuard(file *source.File) bool {
	guards, _ := routeWords()
	for at := range guards.All(file.Text) {
		if access.IsGuardAt(file.String(), at) {
			return true
		}
	}
	return false
}

func routesOf(linked *program.Program, path string) []access.Route {
	if linked == nil || linked.Module(path) == nil {
		return nil
	}
	return access.Routes(linked.Module(path))
}

// isUsedMoreElsewhere reports whether a change names a guard more often in another file, where it may have moved to.
func isUsedMoreElsewhere(pass *rule.ChangePass, here rule.Changed, guard string) bool {
	count := func(tree source.Tree, path string) (uses int) {
		if path != "" {
			tree.Borrow(path, func(file *source.File) { uses = strings.Count(file.String(), guard) })
		}
		return uses
	}
	return slices.ContainsFunc(pass.Files, func(other rule.Changed) bool {
		return other != here && source.RoleOf(other.Path) == source.Product &&
			count(pass.Head, other.Path) > count(pass.Base, other.OldPath)
	})
}
