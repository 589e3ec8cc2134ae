package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/rules/dependencies"
	"github.com/vetdiff/vetdiff/rules/dependencies/advisory"
)

func init() { registerCheckup(checkup{"osv", 35, checkAdvisories}) }

func checkAdvisories(ctx context.Context, repo git.Repo) (string, error) {
	if _, err := repo.Prefix(ctx); errors.Is(err, git.ErrNoRepository) {
		return "", notInUse("not in a git repository")
	}
	used, err := ecosystemsIn(ctx, repo)
	if err != nil {
		return "", err
	} else if len(used) == 0 {
		return "", notInUse("the repository has no lockfile or manifest")
	}
	store := advisory.FromEnvironment()
	var states []string
	isMissing, isFaulty := false, false
	for _, each := range used {
		index, err := store.Open(each)
		if errors.Is(err, fs.ErrNotExist) {
			states, isMissing = append(states, fmt.Sprintf("%s packages are not checked", each)), true
		} else if err != nil {
			states, isFaulty = append(states, fmt.Sprintf("%s: %v", each, err)), true
		} else {
			age := store.Age(index)
			states = append(states, fmt.Sprintf("%s advisories are %s old", each,
				report.Counted(int(age/(24*time.Hour)), "day")))
			isFaulty = index.Close() != nil || isFaulty || age > advisory.MaxAge
		}
	}
	found := strings.Join(states, ", ")
	if isFaulty {
		return "", errors.New(found + "; " + dependencies.Remedy)
	} else if isMissing {
		return "", notInUse(found + "; " + dependencies.Remedy)
	}
	return found, nil
}
