package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
)

// New returns a Reviewer that asks a model. It can serve many reviews at once.
func New(model Model, options Options) Reviewer {
	options.MaxTokens = cmp.Or(options.MaxTokens, DefaultMaxTokens)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.CacheDir = options.trustedCacheDir()
	return &reviewer{model, options}
}

type reviewer struct {
	model   Model
	options Options
}

// session is one second review. Its passes run in turn, so that each can use what the last left of the budget.
type session struct {
	*reviewer
	ctx    context.Context
	change *Change
	costs  costs
	// overview begins the prompt of every pass.
	overview string
	// toolsRefused is set once the server has refused a request for offering tools.
	toolsRefused bool

	account  report.SecondReview
	findings []rule.Reported
	troubles []string
	failed   bool
}

func (a *reviewer) Review(ctx context.Context, change *Change) Opinion {
	ctx, cancel := context.WithTimeoutCause(ctx, a.options.Timeout,
		fmt.Errorf("the model took longer than %s", a.options.Timeout))
	defer cancel()
	r := &session{reviewer: a, ctx: ctx, change: change}
	r.account = report.SecondReview{
		Model: a.model.Name(), Budget: a.options.MaxTokens, Standing: standing(change, a.options.Earlier),
		Anchors: map[report.Place]string{},
	}
	if change.Settings.MaxTokens > 0 {
		r.account.Budget = min(r.account.Budget, change.Settings.MaxTokens)
	}
	r.overview = overview(change, r.account.Budget)
	r.costs = newCosts(r.account.Budget, r.system(findingPrompt), r.overview)
	chosen, overBudget := r.choose(rank(ctx, change, r.shownFiles()))
	if len(chosen) == 0 && overBudget > 0 {
		r.trouble(cmp.Or(context.Cause(ctx), fmt.Errorf("no changed file fits the budget of %d tokens",
			r.account.Budget)))
	}
	fatal := r.runPasses(group(slices.DeleteFunc(slices.Clone(chosen), r.reuse)))
	if fatal == nil && len(chosen) > 0 && r.describes() {
		r.account.Description = r.describe(chosen)
	}
	if r.account.Requests > 0 {
		pruneCache(a.options.CacheDir)
	}
	slices.SortFunc(r.account.Files, func(a, b report.HotFile) int { return strings.Compare(a.Path, b.Path) })
	r.account.Incomplete = strings.Join(r.troubles, "; ")
	return Opinion{Findings: r.findings, Account: r.account, Failed: r.failed}
}

func (r *session) shownFiles() (shown []ChangedFile) {
	for _, file := range r.change.Files {
		switch settings := r.change.Settings; {
		case len(file.Hunks) == 0:
		case settings.withholds(file.Head.Path), file.Base != nil && settings.withholds(file.Base.Path):
			r.leaveOut(file.Head.Path, "kept from the model")
		default:
			shown = append(shown, file)
		}
	}
	return shown
}

// runPasses returns the error, if any, after which the server was asked no more.
func (r *session) runPasses(passes []pass) (fatal error) {
	for len(passes) > 0 {
		p, err := passes[0], fatal
		if passes = passes[1:]; err == nil {
			err = r.runPass(p, passes)
		}
		if errors.Is(err, ErrTooLarge) {
			if parts := r.smaller(p); parts != nil {
				passes = append(parts, passes...)
				continue
			}
		}
		for _, file := range p.files {
			r.account.Files = append(r.account.Files, report.HotFile{Path: file.Head.Path, Reason: file.reason})
		}
		if err != nil {
			if r.trouble(err); !concernsOnePass(err) {
				fatal = err
			}
		}
	}
	return fatal
}

func concernsOnePass(err error) bool {
	return slices.ContainsFunc([]error{ErrAnswer, ErrTooLarge, errBudget, errDryRun}, func(kind error) bool {
		return errors.Is(err, kind)
	})
}

// runPass has the model make claims and then doubt them, and leaves enough for one request of each later pass.
func (r *session) runPass(p pass, later []pass) error {
	reserve := func() int { return r.costs.coverage(later) + r.descriptionCost() }
	tools := &toolbox{ctx: r.ctx, change: r.change}
	asked := Request{
		System: r.system(findingPrompt), Shared: r.overview, Prompt: p.prompt(), AnswerSchema: []byte(findingSchema),
	}
	answer, err := r.converse(asked, tools, reserve()+r.costs.sceptic([]pass{p}))
	if err != nil {
		return err
	}
	made, err := parseAnswer[[]claim](answer, "claims")
	if err != nil {
		return err
	}
	claims := r.grounded(made, p.files)
	if len(claims) > 0 {
		if claims, err = r.confirmed(claims, tools, reserve()); err != nil {
			return err
		}
	}
	r.account.Dropped += len(made) - len(claims)
	for _, c := range claims {
		r.raise(c)
	}
	for _, file := range p.files {
		own := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.file != file })
		r.save(cacheEntry{Name: file.entry, Claims: own, Consulted: tools.consulted})
	}
	return nil
}

func (r *session) trouble(err error) {
	r.failed = r.failed || !errors.Is(err, errDryRun)
	if text := oneLine(r.change.Mask(err.Error())); !slices.Contains(r.troubles, text) {
		r.troubles = append(r.troubles, text)
	}
}
