package custom

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/atomicfile"
	"github.com/vetdiff/vetdiff/review/config"
	"github.com/vetdiff/vetdiff/review/source/marks"
	"github.com/vetdiff/vetdiff/rules/custom/semgrep"
)

// Imported says what became of a folder of rules.
type Imported struct {
	// Copied counts rules, and Untested those among them that no fixture marks.
	Copied, Untested int
	// LeftOut holds the cause for each other rule.
	LeftOut []string
}

// candidate is a rule file with what would keep each of its rules out.
type candidate struct {
	ruleFile
	outcomes []marks.Outcome
	refusal  error
}

// Import copies the rules that load and pass their fixtures from one folder into another. It replaces no file.
func Import(ctx context.Context, from, to string) (result Imported, err error) {
	sources, err := sourcesOnDisk(from)
	if err != nil {
		return result, err
	}
	taken, err := idsIn(ctx, to)
	if err != nil {
		return result, err
	}
	for _, file := range iter.Map(sources, func(file *ruleFile) candidate { return try(ctx, *file) }) {
		if !bytes.Contains(file.text, []byte("rules")) {
			continue // The folder may hold other YAML.
		}
		if joined, isList := file.refusal.(interface{ Unwrap() []error }); isList {
			for _, each := range joined.Unwrap() {
				result.LeftOut = append(result.LeftOut, each.Error())
			}
		} else if file.refusal != nil {
			result.LeftOut = append(result.LeftOut, file.refusal.Error())
		}
		name, _ := filepath.Rel(from, file.name) // It was found below that folder.
		if err := result.copy(file, filepath.Join(to, name), taken); err != nil {
			return result, err
		}
	}
	return result, ctx.Err()
}

func try(ctx context.Context, file ruleFile) candidate {
	c := candidate{ruleFile: file}
	c.rules, c.refusal = semgrep.Read(ctx, file.name, file.text)
	var err error
	if c.outcomes, err = testFile(ctx, c.ruleFile); err != nil {
		c.rules, c.refusal = nil, err
	}
	return c
}

// idsIn returns where each rule of a folder is, by its id. The folder need not exist.
func idsIn(ctx context.Context, dir string) (map[string]string, error) {
	present, err := sourcesOnDisk(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	}
	origins, err := map[string]string{}, errors.Join(err, compile(ctx, present))
	for _, file := range present {
		for _, each := range file.rules {
			origins[config.Normal(each.ID)] = each.Origin
		}
	}
	return origins, err
}

// copy writes a file's working rules. Its fixtures go along if they still speak only of rules that are there.
func (result *Imported) copy(file candidate, target string, taken map[string]string) error {
	var kept []*semgrep.Rule
	_, err := os.Lstat(target)
	for i, each := range file.rules {
		var cause string
		switch outcome := file.outcomes[i]; {
		case len(outcome.Problems) > 0:
			cause = "it fails its fixture: " + outcome.Problems[0]
		case taken[config.Normal(each.ID)] != "":
			cause = "its id is already used at " + taken[config.Normal(each.ID)]
		case err == nil:
			cause = target + " exists"
		default:
			if kept, taken[config.Normal(each.ID)] = append(kept, each), each.Origin; outcome.Marks == 0 {
				result.Untested++
			}
			continue
		}
		result.LeftOut = append(result.LeftOut, fmt.Sprintf("%s: rule %q: %s", each.Origin, each.ID, cause))
	}
	if len(kept) == 0 {
		return nil
	}
	files := map[string][]byte{target: file.text}
	if len(kept) < len(file.rules) || file.refusal != nil {
		if files[target], err = semgrep.Only(file.text, kept); err != nil {
			return fmt.Errorf("%s: %w", file.name, err)
		}
	} else if !slices.ContainsFunc(file.outcomes, func(o marks.Outcome) bool { return len(o.Problems) > 0 }) {
		fixtures, _ := fixturesOf(file.name) // They have just been read.
		for _, fixture := range fixtures {
			files[filepath.Join(filepath.Dir(target), filepath.Base(fixture.Path))] = fixture.Text
		}
	}
	result.Copied += len(kept)
	return writeNew(filepath.Dir(target), files)
}

func writeNew(dir string, files map[string][]byte) error {
	err := os.MkdirAll(dir, 0o755)
	for name, content := range files {
		if _, missing := os.Lstat(name); missing != nil && err == nil {
			err = atomicfile.Write(name, content, 0o644)
		}
	}
	return err
}
