package scaffold

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime/metrics"
	"time"
)

// One expression, such as "a" * 10000000000, can ask for any amount of memory, and Go cannot recover when that runs
// out. So a team's template is rendered by a copy of this program, which gives up at these limits.
const (
	maxMemory = 512 << 20
	maxTime   = 30 * time.Second

	childVariable = "VETDIFF_RENDER_TEMPLATE"
)

// order is what the child reads on standard input, and result what it writes.
type (
	order struct {
		Manifest Manifest
		Sources  map[string]source
		Given    map[string]any
	}
	result struct {
		Files []File
		Error string
	}
)

func init() {
	if os.Getenv(childVariable) == "" {
		return
	}
	go exitPastMemoryLimit()
	var job order
	var made result
	err := json.NewDecoder(os.Stdin).Decode(&job)
	if err == nil {
		made.Files, err = Template{Manifest: job.Manifest}.renderSources(context.Background(), job.Sources, job.Given)
	}
	if err != nil {
		made.Error = err.Error()
	}
	if json.NewEncoder(os.Stdout).Encode(made) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// exitPastMemoryLimit sees a huge block as soon as it is reserved, long before it is filled.
func exitPastMemoryLimit() {
	sample := []metrics.Sample{{Name: "/memory/classes/total:bytes"}}
	for range time.Tick(2 * time.Millisecond) {
		if metrics.Read(sample); sample[0].Value.Uint64() > maxMemory {
			os.Exit(1)
		}
	}
}

func renderInChild(ctx context.Context, job order) ([]File, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	input, err := json.Marshal(job)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, fmt.Errorf("it takes longer than the limit of %s", maxTime))
	defer cancel()
	child := exec.CommandContext(ctx, self)
	child.Env, child.Stdin = []string{childVariable + "=1"}, bytes.NewReader(input)
	output, err := child.Output()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if _, died := errors.AsType[*exec.ExitError](err); died {
		return nil, fmt.Errorf("it needs more memory than the limit of %d MB", maxMemory>>20)
	}
	var made result
	if err == nil {
		err = json.Unmarshal(output, &made)
	}
	if made.Error != "" {
		return nil, errors.New(made.Error)
	}
	return made.Files, err
}
