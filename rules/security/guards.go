package security

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/vetdiff/vetdiff/review/keyword"
	"github.com/vetdiff/vetdiff/review/program"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/rules/security/access"
)

func (a *analyser) missingGuard() *rule.Rule {
	const help = "put the guard on the route, or on its router or class"
	return &rule.Rule{
		ID: "security/missing-guard", Severity: report.Warning, CWE: 862, Languages: a.languages,
		AllowedBy: allowedBy(),
		Doc: rule.Doc{
			Summary: "A route loses its guard, or lacks the one that its siblings have",
			Explanation: "Anyone can call it. A guard is a decorator, an annotation, middleware or a filter whose " +
				"name speaks of signing in, roles or permissions. One that moves to the router, the class or the " +
				"handler's body still counts. Routes for signing in and those marked as public are left alone." +
				example("router.post('/orders', requireAdmin, orders.add)\n"+
					"router.delete('/orders/:id', orders.remove)") +
				"\n\nRemedy: " + help + ".",
		},
		CheckChange: func(pass *rule.ChangePass) error {
			result := a.analysis(pass)
			head, base := result.HeadProgram.Resumed(pass.Context, pass.Fail), result.BaseProgram
			if base != nil {
				base = base.Resumed(pass.Context, func(string, error) {})
			}
			for _, changed := range pass.Files {
				if changed.Path == "" || source.RoleOf(changed.Path) != source.Product ||
					!mayHaveGuardedRoutes(pass, pass.Head, changed.Path) &&
						!mayHaveGuardedRoutes(pass, pass.Base, changed.OldPath) {
					continue
				}
				now, before := routesOf(head, changed.Path), routesOf(base, changed.OldPath)
				lost := slices.DeleteFunc(access.Lost(before, now), func(lapse access.Lapse) bool {
					return isUsedMoreElsewhere(pass, changed, lapse.Guard)
				})
				odd := slices.DeleteFunc(access.Odd(now), func(lapse access.Lapse) bool {
					return slices.ContainsFunc(lost, func(other access.Lapse) bool { return other.Span == lapse.Span })
				})
				describe := func(tree source.Tree, path, format string, lapse access.Lapse) rule.Finding {
					return rule.Finding{
						File: tree.File(path), Span: lapse.Span, Key: lapse.Name, Confidence: report.Medium,
						Message: fmt.Sprintf(format, quoted(lapse.Guard)), Help: help,
					}
				}
				if len(lost)+len(odd) == 0 || !pass.Applies(pass.Head.File(changed.Path)) {
					continue
				}
				for _, lapse := range lost {
					pass.Report(describe(pass.Head, changed.Path, "this route is no longer guarded by %s", lapse))
				}
				const lacks = "this route has no guard, though its siblings have %s"
				for _, lapse := range odd {
					pass.Report(describe(pass.Head, changed.Path, lacks, lapse))
				}
				// A route that had no guard before is no news, even if its siblings got theirs only now.
				for _, route := range before {
					if route.IsUnguarded() {
						pass.ReportOld(describe(pass.Base, changed.OldPath, lacks, access.Lapse{Route: route}))
					}
				}
			}
			return nil
		},
	}
}

var routeWords = sync.OnceValues(func() (guards, routes *keyword.Matcher) {
	return keyword.New(access.Pieces()), keyword.New(access.Signs())
})

func mayHaveGuardedRoutes(pass *rule.ChangePass, tree source.Tree, path string) (may bool) {
	if tree == nil || path == "" {
		return false
	}
	guards, routes := routeWords()
	tree.Borrow(path, func(file *source.File) {
		if file == nil || file.Language == "" || pass.IsSpared(file) {
			return
		}
		for range routes.All(file.Text) {
			for at := range guards.All(file.Text) {
				if may = access.IsGuardAt(file.String(), at); may {
					break
				}
			}
			break
		}
	})
	return may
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
