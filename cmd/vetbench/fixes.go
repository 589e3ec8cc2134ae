package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/textfile"
	"github.com/vetdiff/vetdiff/review/syntax"
)

// fixTrials reads a table of real fixes. Undoing one brings its flaw back, and the fix itself is the clean twin.
func (b *bench) fixTrials(table string) (trials []trial, err error) {
	saved, err := os.ReadFile(table)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(textfile.Decode(saved)))
	reader.Comma, reader.LazyQuotes, reader.FieldsPerRecord = '\t', true, -1
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		return nil, errors.Join(err, fmt.Errorf("%s holds no fixes", table))
	}
	repo, fix := slices.Index(rows[0], "repo"), slices.Index(rows[0], "fix")
	for i, row := range rows[1:] {
		if min(repo, fix) < 0 || max(repo, fix) >= len(row) || !git.IsCommitID(row[fix]) {
			return nil, fmt.Errorf("%s:%d: the tab-separated columns repo and fix, a commit's full id, are needed",
				table, i+2)
		}
		owner, name, _ := strings.Cut(row[repo], "/")
		address := strings.NewReplacer("{owner}", owner, "{name}", name).Replace(b.repoAddress)
		label := fmt.Sprintf("%s %.10s", row[repo], row[fix])
		trials = append(trials, trial{
			name: label + ", undone", isFlawed: true, isDefect: func(report.Issue) bool { return true },
			build: func(p project) error { return p.replay(address, row[fix], "FETCH_HEAD", "FETCH_HEAD~") },
		}, trial{
			name: label + ", clean twin", isDefect: func(report.Issue) bool { return false },
			build: func(p project) error { return p.replay(address, row[fix], "FETCH_HEAD~", "FETCH_HEAD") },
		})
	}
	return trials, nil
}

// replay commits the product code of one side of a fix on top of the other. The fix's tests, its change log and
// its message stay out of the change, since they would give the answer away.
func (p project) replay(address, fix, from, to string) error {
	if err := p.git("fetch", "-q", "--depth=2", "--", address, fix); err != nil {
		return err
	}
	if err := p.git("checkout", "-q", "--detach", from); err != nil {
		return err
	}
	listing, err := p.Output(p.ctx, "diff", "--name-only", "--no-renames", "-z", from, to)
	if err != nil {
		return err
	}
	paths := slices.DeleteFunc(strings.Split(listing, "\x00"), func(path string) bool {
		return syntax.Detect(path, nil) == "" || source.RoleOf(path) != source.Product
	})
	if len(paths) == 0 {
		return errors.New("the fix changes no product code")
	}
	if err := p.git(append([]string{"--literal-pathspecs", "restore", "--source", to, "--"}, paths...)...); err != nil {
		return err
	}
	return p.commit("Work in progress")
}
