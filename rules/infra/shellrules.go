package infra

import (
	"context"
	"sync"

	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// shellRules runs the security pack's rules for shell files on a script, as if that were a project's only file.
type shellRules struct{ open func() (rule.Set, error) }

func newShellRules(security rule.Pack) *shellRules {
	return &shellRules{sync.OnceValues(func() (rule.Set, error) {
		return security.Open(context.Background(), rule.Setup{})
	})}
}

func (r *shellRules) run(ctx context.Context, script *source.File, report func(*check, rule.Finding)) error {
	set, err := r.open()
	pass := rule.ChangePass{
		Context: ctx, Head: source.Alone(script), Files: []rule.Changed{{Path: script.Path}},
		Applies: func(*source.File) bool { return true }, IsSpared: func(*source.File) bool { return false },
		Notice: func(string) {},
	}
	var mu sync.Mutex
	pass.Fail = func(_ string, cause error) {
		mu.Lock()
		defer mu.Unlock()
		err = cause
	}
	for _, each := range set.Rules {
		by := map[string]*check{
			"security/piped-download": &pipedDownload, "security/certificate-check-off": &tlsVerificationOff,
		}[each.ID]
		if by != nil {
			pass.Report = func(found rule.Finding) { report(by, found) }
			if failed := each.CheckChange(&pass); failed != nil {
				return failed
			}
		}
	}
	return err
}
