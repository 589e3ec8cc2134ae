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
	options.MaxTokens, options.Timeout = cmp.Or(options.MaxTokens, DefaultMaxTokens), cmp.Or(options.Timeout, DefaultTimeout)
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
	ctx          context.Context
	change       *Change
	systemTokens int
	// toolsRefused is set once the server has refused a request for offering tools.
	toolsRefused bool

	account  report.SecondReview
	findings []rule.Reported
	troubles []string
	failed   bool
}

func (a *reviewer) Review(ctx context.Context, change *Change) Opinion {
	ctx, cancel := context.WithTimeoutCause(ctx, a.options.Timeout, fmt.Errorf("the model took longer than %s", a.options.Timeout))
	defer cancel()
	r := &session{reviewer: a, ctx: ctx, change: change}
	r.systemTokens = estimate(r.system(findingPrompt))
	r.account = report.SecondReview{
		Model: a.model.Name(), Budget: a.options.MaxTokens, Standing: standing(change, a.options.Earlier), Anchors: map[report.Place]string{},
	}
	if change.Settings.MaxTokens > 0 {
		r.account.Budget = min(r.account.Budget, change.Settings.MaxTokens)
	}
	chosen, overBudget := r.choose(rank(change, r.shownFiles()))
	if len(chosen) == 0 && overBudget > 0 {
		r.trouble(cmp.Or(context.Cause(ctx), fmt.Errorf("no changed file fits the budget of %d tokens", r.account.Budget)))
	}
	r.runPasses(group(slices.DeleteFunc(chosen, r.reuse)))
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

func (r *session) runPasses(passes []pass) {
	var fatal error
	for i, p := range passes {
		for _, file := range p.files {
			r.account.Files = append(r.account.Files, report.HotFile{Path: file.Head.Path, Reason: file.reason})
		}
		err := fatal
		if err == nil {
			err = r.runPass(p, r.account.Budget-r.plannedCost(passes[i+1:]))
		}
		if err == nil {
			continue
		}
		if r.trouble(err); !concernsOnePass(err) {
			fatal = err
		}
	}
}

func concernsOnePass(err error) bool {
	return slices.ContainsFunc([]error{ErrAnswer, ErrTooLarge, errBudget, errDryRun}, func(kind error) bool { return errors.Is(err, kind) })
}

// runPass has the model make claims and then doubt them. It spends until the review's total reaches ceiling.
func (r *session) runPass(p pass, ceiling int) error {
	tools := &toolbox{ctx: r.ctx, change: r.change}
	asked := Request{System: r.system(findingPrompt), Prompt: r.describeChange(p.files), AnswerSchema: []byte(findingSchema)}
	answer, err := r.converse(asked, tools, ceiling-r.requestCost(p))
	if err != nil {
		return err
	}
	made, err := parseAnswer[claim](answer, "claims")
	if err != nil {
		return err
	}
	claims := r.grounded(made, p.files)
	if len(claims) > 0 {
		if claims, err = r.confirmed(claims, tools, ceiling); err != nil {
			return err
		}
	}
	r.account.Dropped += len(made) - len(claims)
	for _, c := range claims {
		r.raise(c)
	}
	for _, file := range p.files {
		r.store(file, slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.file != file }), tools.consulted)
	}
	return nil
}

func (r *session) confirmed(claims []claim, tools *toolbox, ceiling int) (kept []claim, err error) {
	type verdict struct {
		Claim int   `json:"claim"`
		Real  *bool `json:"real"`
	}
	asked := Request{System: r.system(confirmingPrompt), Prompt: describeClaims(claims), AnswerSchema: []byte(confirmingSchema)}
	answer, err := r.converse(asked, tools, ceiling)
	if err != nil {
		return nil, err
	}
	verdicts, err := parseAnswer[verdict](answer, "verdicts")
	if err != nil {
		return nil, err
	}
	for i, c := range claims {
		at := slices.IndexFunc(verdicts, func(v verdict) bool { return v.Claim == i+1 && v.Real != nil })
		if at < 0 {
			return nil, fmt.Errorf("%w: a claim got no verdict", ErrAnswer)
		}
		if *verdicts[at].Real {
			kept = append(kept, c)
		}
	}
	return kept, nil
}

func (r *session) trouble(err error) {
	r.failed = r.failed || !errors.Is(err, errDryRun)
	if text := oneLine(r.change.Mask(err.Error())); !slices.Contains(r.troubles, text) {
		r.troubles = append(r.troubles, text)
	}
}
