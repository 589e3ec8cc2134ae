package sarif

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

const maxLogBytes = 512 << 20

// run and the types below it are the parts of SARIF 2.1.0 that are read.
type run struct {
	Tool struct {
		Driver     component
		Extensions []component
	}
	Invocations        []struct{ ExecutionSuccessful *bool }
	OriginalURIBaseIDs map[string]artifactLocation
	Artifacts          []struct{ Location artifactLocation }
	Results            []result
}

type component struct {
	Name  string
	Rules []descriptor
}

type descriptor struct {
	ID, HelpURI          string
	MessageStrings       map[string]struct{ Text string }
	DefaultConfiguration struct{ Level string }
}

type artifactLocation struct {
	URI, URIBaseID string
	Index          *int
}

type result struct {
	RuleID    string
	RuleIndex *int
	Rule      struct{ ID string }
	Kind      string
	Level     string
	Message   struct {
		Text, ID  string
		Arguments []string
	}
	BaselineState string
	Suppressions  []suppression
	Locations     []struct {
		PhysicalLocation struct {
			ArtifactLocation artifactLocation
			Region           region
		}
	}
}

type suppression struct{ Status string }

type region struct{ StartLine, StartColumn, EndLine, EndColumn int }

// imported is a result that stands in a file.
type imported struct {
	// path is as the tool gave it, with forward slashes.
	path string
	region
	rule, message, help string
	severity            report.Severity
}

func readLog(name string) ([]run, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > maxLogBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxLogBytes>>20)
	}
	saved, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var log struct {
		Version string
		Runs    []run
	}
	if err := json.Unmarshal(textfile.Decode(saved), &log); err != nil {
		return nil, fmt.Errorf("it is not SARIF: %w", err)
	}
	if log.Version != "2.1.0" || log.Runs == nil {
		return nil, errors.New(`it is not SARIF 2.1.0, which has that "version" and a list of "runs"`)
	}
	for _, each := range log.Runs {
		if err := each.checkFinished(); err != nil {
			return nil, err
		}
	}
	return log.Runs, nil
}

func (r run) checkFinished() error {
	// In SARIF a clean run has an empty list of results, and one that never began has none.
	finished := r.Results != nil
	for _, invocation := range r.Invocations {
		succeeded := invocation.ExecutionSuccessful
		// Some tools call a run unsuccessful because it found something.
		if succeeded != nil && !*succeeded && len(r.Results) == 0 {
			return fmt.Errorf("it says that %s failed", r.Tool.Driver.Name)
		}
		finished = finished || succeeded != nil
	}
	if !finished {
		return fmt.Errorf(`it has no list of "results", so %s did not finish`, r.Tool.Driver.Name)
	}
	return nil
}

func (r run) problems() (problems []imported) {
	rules := map[string]descriptor{}
	for _, each := range append(r.Tool.Extensions, r.Tool.Driver) {
		for _, described := range each.Rules {
			rules[described.ID] = described
		}
	}
	for _, each := range r.Results {
		if !each.isProblem() {
			continue
		}
		id := cmp.Or(each.RuleID, each.Rule.ID, entry(r.Tool.Driver.Rules, each.RuleIndex).ID)
		message := cmp.Or(each.Message.Text, rules[id].MessageStrings[each.Message.ID].Text)
		var arguments []string
		for i, argument := range each.Message.Arguments {
			arguments = append(arguments, fmt.Sprintf("{%d}", i), argument)
		}
		severity := map[string]report.Severity{"error": report.Error, "note": report.Note, "none": report.Note}
		place := each.Locations[0].PhysicalLocation
		problems = append(problems, imported{
			path: r.pathOf(place.ArtifactLocation), region: place.Region, rule: id, help: rules[id].HelpURI,
			message:  strings.Join(strings.Fields(strings.NewReplacer(arguments...).Replace(message)), " "),
			severity: cmp.Or(severity[cmp.Or(each.Level, rules[id].DefaultConfiguration.Level)], report.Warning),
		})
	}
	return problems
}

func (r result) isProblem() bool {
	accepted := func(s suppression) bool { return cmp.Or(s.Status, "accepted") == "accepted" }
	return len(r.Locations) > 0 && cmp.Or(r.Kind, "fail") == "fail" && r.BaselineState != "absent" &&
		!slices.ContainsFunc(r.Suppressions, accepted)
}

func entry[T any](list []T, index *int) (found T) {
	if index != nil && 0 <= *index && *index < len(list) {
		return list[*index]
	}
	return found
}

func (r run) pathOf(place artifactLocation) string {
	if place.URI == "" {
		place = entry(r.Artifacts, place.Index).Location
	}
	// The count ends a circle of bases.
	for range len(r.OriginalURIBaseIDs) {
		base := r.OriginalURIBaseIDs[place.URIBaseID]
		if base.URI == "" || strings.HasPrefix(place.URI, "file:") {
			break
		}
		place = artifactLocation{URI: strings.TrimSuffix(base.URI, "/") + "/" + place.URI, URIBaseID: base.URIBaseID}
	}
	path := strings.TrimPrefix(place.URI, "file:")
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	return strings.ReplaceAll(path, `\`, "/")
}
