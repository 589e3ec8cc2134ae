package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/vetdiff/vetdiff/review"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/marks"
	"github.com/vetdiff/vetdiff/review/source/textfile"
)

const fixturesFolder = "fixtures"

// Test checks a plugin's side of the protocol, and scans its fixtures as a repository of their own.
// The other packs mask secrets, and serve its depends_on.
func (h Host) Test(ctx context.Context, p Plugin, others []rule.Pack) ([]marks.Outcome, error) {
	others = slices.DeleteFunc(slices.Clone(others), func(other rule.Pack) bool { return other.Name == p.Name })
	protocol := marks.Outcome{ID: "protocol", Marks: 1}
	tested := h.Pack(p)
	open := tested.Open
	tested.Open = func(ctx context.Context, setup rule.Setup) (rule.Set, error) {
		set, err := open(ctx, setup)
		if err != nil {
			return set, err
		}
		if err := h.checkProtocol(ctx, p, setup); err != nil {
			// The fixtures would only say the same again.
			protocol.Problems = append(protocol.Problems, err.Error())
			return rule.Set{}, nil
		}
		return set, nil
	}
	dir := filepath.Join(p.dir, fixturesFolder)
	if _, err := os.Stat(dir); err != nil {
		return nil, p.blame(fmt.Errorf("it has no folder named %s, which holds files with `ruleid:` and `ok:` comments",
			fixturesFolder))
	}
	result, err := review.Run(ctx, review.Request{
		Repo:   git.Repo{Dir: dir, Env: []string{"GIT_CEILING_DIRECTORIES=" + p.dir}},
		Target: review.Files{}, Packs: append(others, tested), Rules: []string{p.Name},
	})
	if err != nil {
		return nil, err
	}
	if len(protocol.Problems) > 0 {
		return []marks.Outcome{protocol}, nil
	}
	for _, failure := range result.Failures {
		protocol.Problems = append(protocol.Problems, filepath.Join(fixturesFolder, failure.Path)+": "+failure.Message)
	}
	var fixtures []*source.File
	for _, file := range result.Files {
		saved, err := os.ReadFile(filepath.Join(dir, file.Path))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(config.Names, file.Path) {
			fixtures = append(fixtures, source.NewFile(fixturesFolder+"/"+file.Path, textfile.Decode(saved)))
		}
	}
	lines := map[[2]string][]int{}
	for _, found := range result.Issues {
		key := [2]string{found.Rule, fixturesFolder + "/" + found.Path}
		lines[key] = append(lines[key], found.Line)
	}
	protocol.Problems = slices.Compact(protocol.Problems)
	outcomes, ids := []marks.Outcome{protocol}, []string{}
	for _, each := range p.Rules {
		outcome := marks.Outcome{ID: each.ID}
		for _, fixture := range fixtures {
			outcome.Compare(fixture, lines[[2]string{p.Name + "/" + each.ID, fixture.Path}])
		}
		outcomes, ids = append(outcomes, outcome), append(ids, each.ID)
	}
	return append(outcomes, marks.Stray(metadataFile, ids, fixtures)...), nil
}

// checkProtocol tries what fixtures seldom do: odd files, and a method from a later version.
func (h Host) checkProtocol(ctx context.Context, p Plugin, setup rule.Setup) error {
	s, err := h.open(p, setup)
	if err != nil {
		return err
	}
	for _, text := range []string{"", "na\u00efve \U0001f642\u2028\f\r\"\\\nno last line break"} {
		// An error is a proper answer too. Anything worse is kept in the session.
		_, _ = s.execute(&rule.Pass{Context: ctx, File: source.NewFile("sample", []byte(text)), Tree: setup.Tree})
	}
	if s.fatal == nil {
		unknown := s.process.call(ctx, "no_such_method", struct{}{}, new(any), nil)
		if answer, ok := errors.AsType[*answerError](unknown); !ok || answer.Code != codeUnknownMethod {
			s.fatal = fmt.Errorf("it must answer an unknown method with the error code %d", codeUnknownMethod)
		}
	}
	return s.close(ctx)
}
