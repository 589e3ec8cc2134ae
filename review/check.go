package review

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/internal/change"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

const maxIssuesPerFile = 10_000

var errTooManyIssues = fmt.Errorf("the file has more issues than the limit of %d", maxIssuesPerFile)

// checkHead returns all issues of the changed files, old ones included. A file that is not due keeps what it had.
func (r *run) checkHead(isDue func(path string) bool) []*finding {
	forEach(r, r.change.Files, func(i int, file change.File) {
		if file.Path == "" || !isDue(file.Path) {
			return
		}
		check := fileCheck{run: r, side: r.head, path: file.Path, oldPath: file.OldPath, wanted: r.change.Wants(file.Path)}
		r.checked[i] = check.findings()
		for _, each := range r.checked[i] {
			each.origin = i
		}
	})
	return distinct(slices.Concat(r.checked...))
}

// fileCheck is the work on one file of one side.
type fileCheck struct {
	*run
	side          *side
	path, oldPath string
	// only, if set, limits the rules.
	only map[*rule.Rule]bool
	// wanted is true if the file is one that the report speaks of.
	wanted bool
}

func (c fileCheck) findings() (found []*finding) {
	defer c.side.release(c.path)
	c.attempt(c.path, "", func() error {
		var opening []byte
		doc, err := c.side.load(c.path, func(content io.Reader) error {
			return c.readWindows(c.path, content, func(window *document) {
				if opening == nil {
					opening = slices.Clone(window.Text[:min(len(window.Text), rule.MaxSecretReach)])
				}
				if len(found) <= maxIssuesPerFile {
					found = append(found, c.secretFindings(window, c.only)...)
				}
			})
		})
		switch {
		case errors.Is(err, errBinary):
			c.passOver(err.Error())
		case errors.Is(err, errTooLarge):
			return c.passOverLarge(source.NewFile(c.path, opening))
		case err != nil:
			return err
		default:
			found = append(c.secretFindings(doc, c.only), c.runRules(doc)...)
		}
		return nil
	})
	if len(found) > maxIssuesPerFile {
		c.fail(c.path, "", errTooManyIssues)
		return found[:maxIssuesPerFile]
	}
	return found
}

func (c fileCheck) passOver(reason string) {
	if c.wanted {
		c.skip(c.path, reason)
	}
}

// passOverLarge is content with the secret scan alone, unless the file is code that the team wrote.
func (c fileCheck) passOverLarge(opening *source.File) error {
	rules := slices.Concat(c.applicable(opening, func(*rule.Rule) bool { return true })...)
	if c.wanted && opening.Language != "" && slices.ContainsFunc(rules, func(r *rule.Rule) bool { return !r.EveryFile }) {
		return fmt.Errorf("%w for source code; list it under \"exclude\" in %s", errTooLarge, config.Names[0])
	}
	if len(rules) > 0 {
		c.passOver("too large for all but the secret scan")
	}
	return nil
}
