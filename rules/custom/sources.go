package custom

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/textfile"
	"github.com/vetdiff/vetdiff/rules/custom/semgrep"
)

// ruleFile is a file of team rules.
type ruleFile struct {
	name  string
	text  []byte
	rules []*semgrep.Rule
}

// isRuleFile is false for NAME.test.yml, which is a fixture.
func isRuleFile(name string) bool {
	name = strings.ToLower(name)
	extension := path.Ext(name)
	return (extension == ".yml" || extension == ".yaml") && !strings.HasSuffix(name, ".test"+extension) &&
		!strings.HasSuffix(name, ".fixed"+extension)
}

func sourcesInTree(tree source.Tree, dir string) (sources []ruleFile, err error) {
	for _, entry := range tree.List(dir) {
		name := path.Join(dir, entry.Name)
		if entry.IsDir {
			below, err := sourcesInTree(tree, name)
			if err != nil {
				return nil, err
			}
			sources = append(sources, below...)
		} else if isRuleFile(name) {
			file := tree.File(name)
			if file == nil {
				return nil, fmt.Errorf("%s cannot be read as text", name)
			}
			sources = append(sources, ruleFile{name: name, text: file.Text})
		}
	}
	return sources, nil
}

func sourcesOnDisk(dir string) (sources []ruleFile, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		// A mounted Kubernetes volume has a hidden second copy of each file.
		if err == nil && entry.IsDir() && name != "." && entry.Name()[0] == '.' {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || !isRuleFile(name) {
			return err
		}
		name = filepath.Join(dir, name)
		text, err := os.ReadFile(name)
		sources = append(sources, ruleFile{name: name, text: textfile.Decode(text)})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read the rules in %s: %w", dir, err)
	}
	return sources, nil
}

// compile fills in each source's rules.
func compile(ctx context.Context, sources []ruleFile) error {
	return errors.Join(iter.Map(sources, func(file *ruleFile) (err error) {
		file.rules, err = semgrep.Read(ctx, file.name, file.text)
		return err
	})...)
}
