package agent

import (
	"path"
	"slices"
	"unicode"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
)

const (
	// leastAnswer is the room that a request needs for its answer, and mostAnswer what a thinking model gets.
	leastAnswer, mostAnswer = 1000, 16_000
	// fixedPrompt allows for the tools, the schema, the commit subjects and the API's framing.
	fixedPrompt = 900
	// Files share a pass up to this many tokens. A larger one gets a pass of its own.
	sharedPass = 6000
	// A pass is planned as three requests: one that calls tools, its answer, and the sceptic's.
	plannedRequests = 3
)

// estimate errs on the high side of what tokenizers make of a text.
func estimate(text string) int {
	quarters, previous := 0, 'a'
	for _, r := range text {
		switch {
		case r > unicode.MaxASCII:
			quarters += 6
		case unicode.IsLower(r), r == ' ':
			quarters++
		case unicode.IsUpper(r) && !unicode.IsLower(previous):
			quarters += 2
		default:
			quarters += 4
		}
		previous = r
	}
	return quarters/4 + 1
}

// pass is files that the model sees together.
type pass struct {
	files  []*hotFile
	tokens int
}

// requestCost is what one request of a pass is expected to take.
func (r *session) requestCost(p pass) int {
	return r.systemTokens + fixedPrompt + p.tokens + leastAnswer
}

func (r *session) plannedCost(passes []pass) (total int) {
	for _, p := range passes {
		total += plannedRequests * r.requestCost(p)
	}
	return total
}

// choose takes files in order of heat for as long as they fit whole. It does not ask
// the cache, so that a rerun chooses the same files and has nothing left to send.
func (r *session) choose(ranked []*hotFile) (chosen []*hotFile, overBudget int) {
	for _, file := range ranked {
		if file.Head.Language == "" && source.RoleOf(file.Head.Path) == source.Documentation {
			r.leaveOut(file.Head.Path, "documentation")
			continue
		}
		spare := r.account.Budget - r.plannedCost(group(chosen))
		// Most files that cannot fit show it by their size alone, before any is parsed.
		if plannedRequests*file.changedBytes()/4 <= spare && r.ctx.Err() == nil {
			file.prepare(r.ctx, r.change)
			if more := append(slices.Clip(chosen), file); r.plannedCost(group(more)) <= r.account.Budget {
				chosen = more
				continue
			}
		}
		overBudget++
		r.leaveOut(file.Head.Path, "does not fit the budget: "+file.reason)
	}
	return chosen, overBudget
}

func (f *hotFile) changedBytes() int {
	const heading = 80
	size := heading
	for _, hunk := range f.Hunks {
		size += f.Head.Line(hunk.NewLine+hunk.NewCount).Start - f.Head.Line(hunk.NewLine).Start
	}
	return size
}

// group puts each file with others of its folder if they have room, or else with any that have.
func group(files []*hotFile) (passes []pass) {
	for _, file := range files {
		hasRoom := func(p pass) bool { return p.tokens+file.tokens <= sharedPass }
		i := slices.IndexFunc(passes, func(p pass) bool {
			return hasRoom(p) && slices.ContainsFunc(p.files, func(other *hotFile) bool { return path.Dir(other.Head.Path) == path.Dir(file.Head.Path) })
		})
		if i < 0 {
			i = slices.IndexFunc(passes, hasRoom)
		}
		if i < 0 {
			i, passes = len(passes), append(passes, pass{})
		}
		passes[i].files, passes[i].tokens = append(passes[i].files, file), passes[i].tokens+file.tokens
	}
	return passes
}

func (r *session) leaveOut(filePath, reason string) {
	r.account.LeftOut = append(r.account.LeftOut, report.HotFile{Path: r.change.Mask(filePath), Reason: reason})
}
