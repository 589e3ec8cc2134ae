package dependencies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
	"github.com/vetdiff/vetdiff/rules/dependencies/ecosystem"
)

// OSV exports every quarter of an hour, so asking more often would find nothing.
const updateEvery = 15 * time.Minute

// Remedy is what to do about advisories that are missing or old.
const Remedy = "run `vetdiff advisories update`"

// indexes opens each ecosystem's advisories when a review first needs them. A pack's rules run one at a time.
type indexes struct {
	Options
	opened map[ecosystem.Ecosystem]openedIndex
}

type openedIndex struct {
	*advisory.Index
	err, updateErr error
}

func (x *indexes) open(pass *rule.ChangePass, in ecosystem.Ecosystem) openedIndex {
	opened, done := x.opened[in]
	if done {
		return opened
	}
	if x.Updates {
		// An update must leave the review time to go on without it.
		const longestUpdate = 8 * time.Minute
		ctx, cancel := context.WithTimeout(pass.Context, longestUpdate)
		defer cancel()
		_, opened.updateErr = x.Store.Update(ctx, advisory.Update{Ecosystem: in, Unless: updateEvery})
	}
	opened.Index, opened.err = x.Store.Open(in)
	x.opened[in] = opened
	return opened
}

func (x *indexes) close() (err error) {
	for _, opened := range x.opened {
		if opened.Index != nil {
			err = errors.Join(err, opened.Close())
		}
	}
	return err
}

// tally counts the packages of an ecosystem that a change brings in.
type tally struct {
	// path is the first file that has any.
	path            string
	all, unresolved int
	firstUnresolved string
	// err is why a look-up failed.
	err error
}

// reportGaps says what the advisories could not tell, so that silence is never taken for a clean result.
func (x *indexes) reportGaps(pass *rule.ChangePass, in ecosystem.Ecosystem, count *tally) {
	opened, remedy := x.open(pass, in), Remedy
	if opened.updateErr != nil {
		remedy = fmt.Sprintf("the update failed: %v", opened.updateErr)
	}
	gap := report.Gap{Path: count.path}
	packages := report.Counted(count.all, string(in)+" package")
	if err := cmp.Or(opened.err, count.err); err != nil {
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("no advisories are downloaded")
		}
		gap.Rules, gap.Summary = []string{maliciousID, vulnerableID}, packages+" not checked"
		gap.Detail = fmt.Sprintf("%s for known flaws: %v; %s", gap.Summary, err, remedy)
	} else if age := x.Store.Age(opened.Index); age > advisory.MaxAge {
		gap.Summary = fmt.Sprintf("%s advisories are %d days old", in, age/(24*time.Hour))
		gap.Detail = fmt.Sprintf("%s, so the check of %s may miss flaws; %s", gap.Summary, packages, remedy)
	} else if opened.updateErr != nil {
		pass.Notice(fmt.Sprintf("%s advisories are those of %s; %s", in, opened.Updated.UTC().Format(time.DateOnly),
			remedy))
	}
	if gap.Summary != "" && pass.Required {
		pass.FailPack("", errors.New(gap.Detail))
	} else if gap.Summary != "" {
		pass.Gap(gap)
	}
	if count.unresolved > 0 && gap.Rules == nil {
		summary := report.Counted(count.unresolved, string(in)+" package") + " not checked"
		pass.Gap(report.Gap{Path: count.path, Summary: summary, Detail: fmt.Sprintf(
			"%s for lack of an exact version, such as %s; a lockfile or a pinned version gives one",
			summary, count.firstUnresolved)})
	}
}
