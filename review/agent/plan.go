package agent

import (
	"slices"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
)

// sharedPass is how many tokens of files share a pass. Each request pays for its own thinking, so passes are few.
const sharedPass = 24_000

// pass is files that the model sees together.
type pass struct {
	files  []*hotFile
	tokens int
}

// group puts each file into the first pass that has room for it.
func group(files []*hotFile) (passes []pass) {
	for _, file := range files {
		i := slices.IndexFunc(passes, func(p pass) bool { return p.tokens+file.tokens <= sharedPass })
		if i < 0 {
			i, passes = len(passes), append(passes, pass{})
		}
		passes[i].files, passes[i].tokens = append(passes[i].files, file), passes[i].tokens+file.tokens
	}
	return passes
}

// smaller returns what to try instead of a pass that the model's context cannot hold, if there is anything.
func (r *session) smaller(p pass) []pass {
	if half := len(p.files) / 2; half > 0 {
		return append(group(p.files[:half]), group(p.files[half:])...)
	}
	if p.files[0].show(r.ctx, bare); p.files[0].tokens < p.tokens {
		return group(p.files)
	}
	return nil
}

// choose decides which files are shown, and how deeply. The bare diffs of product code come first, then room for
// look-ups, then context, and then tests. It does not ask the cache, so that a rerun has nothing left to send.
func (r *session) choose(ranked []*hotFile) (chosen []*hotFile, overBudget int) {
	spare := func(cost func([]pass) int) int {
		passes := group(chosen)
		return r.account.Budget - cost(passes) - r.costs.sceptic(passes) - r.descriptionCost()
	}
	admit := func(file *hotFile, shown depth, cost func([]pass) int) {
		// Most files that cannot fit show it by their size alone, before any is parsed.
		if file.changedBytes()/leastBytesPerToken <= spare(cost) && r.ctx.Err() == nil {
			file.prepare(r.change)
			file.show(r.ctx, shown)
			if chosen = append(chosen, file); spare(cost) >= 0 {
				return
			}
			chosen = chosen[:len(chosen)-1]
		}
		overBudget++
		r.leaveOut(file.Head.Path, "does not fit the budget: "+file.reason)
	}
	var others []*hotFile
	for _, file := range ranked {
		switch role := source.RoleOf(file.Head.Path); {
		case file.Head.Language == "" && role == source.Documentation:
			r.leaveOut(file.Head.Path, "documentation")
		case role == source.Product:
			admit(file, bare, r.costs.coverage)
		default:
			others = append(others, file)
		}
	}
	deeper := r.costs.thorough
	if r.options.WithoutTools {
		deeper = r.costs.coverage
	}
	for wanted := near; wanted <= whole && spare(deeper) > 0; wanted++ {
		for _, file := range chosen {
			before := *file
			if file.show(r.ctx, wanted); spare(deeper) < 0 {
				*file = before
			}
		}
	}
	if len(chosen) == 0 {
		deeper = r.costs.coverage
	}
	for _, file := range others {
		admit(file, near, deeper)
	}
	return chosen, overBudget
}

func (f *hotFile) changedBytes() int {
	const heading = 20
	size := heading
	for _, hunk := range f.Hunks {
		size += f.Head.Line(hunk.NewLine+hunk.NewCount).Start - f.Head.Line(hunk.NewLine).Start
	}
	return size
}

func (r *session) leaveOut(filePath, reason string) {
	r.account.LeftOut = append(r.account.LeftOut, report.HotFile{Path: r.change.Mask(filePath), Reason: reason})
}
