package main

import (
	"context"
	"errors"
	"os"

	"github.com/vetdiff/vetdiff/integrations/llm"
	"github.com/vetdiff/vetdiff/review/git"
)

func init() { registerCheckup(checkup{"model", 60, checkModel}) }

func checkModel(ctx context.Context, _ git.Repo) (string, error) {
	model, err := llm.FromEnvironment(os.Getenv)
	if errors.Is(err, llm.ErrUnconfigured) {
		return "", notInUse("none is configured, and only --llm needs one")
	} else if err != nil {
		return "", err
	}
	if _, err := llm.OptionsFromEnvironment(os.Getenv); err != nil {
		return "", err
	}
	return model.Probe(ctx)
}
