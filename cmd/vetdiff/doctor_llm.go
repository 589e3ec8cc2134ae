package main

import (
	"context"
	"errors"
	"os"

	"github.com/vetdiff/vetdiff/integrations/llm"
)

// checkModel tests the connection to the configured model. To have none is no fault.
func checkModel(ctx context.Context) (finding string, err error) {
	model, err := llm.FromEnvironment(os.Getenv)
	if errors.Is(err, llm.ErrUnconfigured) {
		return "none is configured, and only --llm needs one", nil
	} else if err != nil {
		return "", err
	}
	if _, err := llm.OptionsFromEnvironment(os.Getenv); err != nil {
		return "", err
	}
	return model.Probe(ctx)
}
