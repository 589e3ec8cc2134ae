package scaffold

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/builtins"
	structures "github.com/nikolalohinski/gonja/v2/builtins/control_structures"
	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/exec"
	"github.com/nikolalohinski/gonja/v2/loaders"
	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"
	"github.com/sourcegraph/conc/panics"

	"github.com/vetdiff/vetdiff/review/source/textfile"
)

const (
	maxSteps  = 100_000
	maxFrames = 2000
)

// jinja renders the texts of one template. It is their loader too, so they can include only each other.
type jinja struct {
	ctx         context.Context
	sources     map[string]source
	environment *exec.Environment

	current string
	output  bytes.Buffer
	// written and steps count over the whole template.
	written, steps int
	// stopped is the limit that was passed, which gonja would bury under each level's own words.
	stopped error
}

// currentName is what gonja knows the text being rendered by.
const currentName = "<text>"

func newJinja(ctx context.Context, sources map[string]source) *jinja {
	j := &jinja{ctx: ctx, sources: sources}
	structures := exec.NewControlStructureSet(map[string]parser.ControlStructureParser{})
	counted := exec.NewControlStructureSet(map[string]parser.ControlStructureParser{
		"macro": j.counting("macro"), "for": j.counting("for"),
	})
	j.environment = &exec.Environment{
		Context: exec.EmptyContext().Update(builtins.GlobalFunctions),
		Filters: builtins.Filters, Tests: builtins.Tests, Methods: builtins.Methods,
		ControlStructures: structures.Update(builtins.ControlStructures).Update(counted),
	}
	j.environment.Context.Set("range", boundedRange)
	return j
}

func (j *jinja) render(text string, values map[string]any) (string, error) {
	settings := config.New()
	settings.StrictUndefined, settings.KeepTrailingNewline = true, true
	j.current = text
	j.output.Reset()
	var err error
	crashed := panics.Try(func() {
		var parsed *exec.Template
		if parsed, err = exec.NewTemplate(currentName, settings, j, j.environment); err == nil {
			err = parsed.Execute(j, exec.NewContext(values))
		}
	})
	switch {
	case j.stopped != nil:
		return "", j.stopped
	case crashed != nil:
		return "", fmt.Errorf("it cannot be rendered: %v", crashed.Value)
	case err != nil:
		return "", j.brief(err)
	}
	return j.output.String(), nil
}

// brief leaves out the whole texts that gonja quotes, which may hold secrets.
func (j *jinja) brief(err error) error {
	message := strings.ReplaceAll(err.Error(), " '"+j.current+"'", "")
	for _, each := range j.sources {
		message = strings.ReplaceAll(message, " '"+string(textfile.Decode(each.Content))+"'", "")
	}
	return errors.New(strings.TrimPrefix(message, "unable to execute template: "))
}

// step is taken at each turn of a loop, call of a macro and included file. Go cannot recover from a full stack.
func (j *jinja) step() error {
	switch j.steps++; {
	case j.ctx.Err() != nil:
		j.stopped = context.Cause(j.ctx)
	case j.steps > maxSteps:
		j.stopped = fmt.Errorf("it passes the limit of %d loop turns, macro calls and includes", maxSteps)
	case runtime.Callers(maxFrames, make([]uintptr, 1)) > 0:
		j.stopped = errors.New("its macros or includes are nested too deeply")
	}
	return j.stopped
}

// counting parses a tag as gonja does, and starts its body with a step.
func (j *jinja) counting(tag string) parser.ControlStructureParser {
	parse, _ := builtins.ControlStructures.Get(tag)
	return func(p, arguments *parser.Parser) (nodes.ControlStructure, error) {
		parsed, err := parse(p, arguments)
		var body *nodes.Wrapper
		switch typed := parsed.(type) {
		case *structures.MacroControlStructure:
			body = typed.Wrapper
		case *structures.ForControlStructure:
			body = typed.BodyWrapper
		default:
			return parsed, err
		}
		body.Nodes = slices.Insert(body.Nodes, 0, nodes.Node(&nodes.ControlStructureBlock{
			Location: body.Location, ControlStructure: stepNode{j, body.Location},
		}))
		return parsed, err
	}
}

type stepNode struct {
	*jinja
	position *tokens.Token
}

func (stepNode) String() string { return "step" }

func (s stepNode) Position() *tokens.Token { return s.position }

func (s stepNode) Execute(*exec.Renderer, *nodes.ControlStructureBlock) error { return s.step() }

// boundedRange replaces gonja's, whose numbers a loop gathers before its first turn.
func boundedRange(_ *exec.Evaluator, call *exec.VarArgs) (numbers []int, err error) {
	bounds := []int{0, 0, 1}
	given := bounds
	if len(call.Args) == 1 {
		given = bounds[1:]
	}
	for i, argument := range call.Args {
		if i >= len(given) || !argument.IsInteger() {
			return nil, errors.New("range takes one to three whole numbers")
		}
		given[i] = argument.Integer()
	}
	for n, stop, step := bounds[0], bounds[1], bounds[2]; step >= 0 && n < stop || step < 0 && n > stop; n += step {
		if numbers = append(numbers, n); len(numbers) > maxSteps {
			return nil, fmt.Errorf("the range is longer than the limit of %d", maxSteps)
		}
	}
	return numbers, nil
}

func (j *jinja) Write(text []byte) (int, error) {
	if j.written += len(text); j.written > maxBytes {
		j.stopped = errTooLarge
		return 0, j.stopped
	}
	return j.output.Write(text)
}

func (j *jinja) Read(name string) (io.Reader, error) {
	if name == currentName {
		return strings.NewReader(j.current), j.step()
	}
	included, found := j.sources[name]
	if !found {
		return nil, fmt.Errorf("the template has no file %q", name)
	}
	return bytes.NewReader(textfile.Decode(included.Content)), j.step()
}

func (j *jinja) Resolve(name string) (string, error) { return path.Clean(name), nil }

func (j *jinja) Inherit(string) (loaders.Loader, error) { return j, nil }
