package main

import (
	"context"
	"errors"
	"os"

	"github.com/vetdiff/vetdiff/integrations/ci"
	"github.com/vetdiff/vetdiff/review/git"
)

func init() { registerCheckup(checkup{"forge", 40, checkForge}) }

func checkForge(ctx context.Context, repo git.Repo) (string, error) {
	found, err := ci.Diagnose(ctx, os.Getenv, repo)
	if errors.Is(err, ci.ErrNoForge) {
		return "", notInUse(err.Error())
	}
	return found, err
}
