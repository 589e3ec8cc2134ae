// Package sarif lets the results of other linters join a review.
package sarif

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source"
)

// PackName begins the ids of imported rules.
const PackName = "sarif"

// Pack returns the results in some SARIF files, of tools that ran in the repository.
//
// Each tool is one rule. A log names only the checks that fired, so a rule for
// each would vanish with its last result, and its threads would never count as fixed.
func Pack(repo git.Repo, logs []string) rule.Pack {
	when := rule.Always
	if len(logs) == 0 {
		when = rule.OnRequest
	}
	return rule.Pack{Name: PackName, When: when,
		Open: func(ctx context.Context, _ rule.Setup) (set rule.Set, err error) {
			set.Varies = true
			root, err := repo.Root(ctx)
			if err != nil {
				if root, err = filepath.Abs(repo.Dir); err != nil {
					return set, err
				}
			}
			tools := map[string]results{}
			for _, log := range logs {
				runs, err := readLog(log)
				if err != nil {
					return set, fmt.Errorf("--import-sarif %s: %w", log, err)
				}
				for _, each := range runs {
					name := toolName(each.Tool.Driver.Name)
					if tools[name] == nil {
						tools[name] = results{}
					}
					tools[name].add(each.problems(), path.Join("/", filepath.ToSlash(root)))
				}
			}
			for _, name := range slices.Sorted(maps.Keys(tools)) {
				set.Rules = append(set.Rules, tools[name].rule(name))
			}
			return set, nil
		}}
}

// toolName is the first word, since the rest tends to be an edition or a version.
func toolName(stated string) string {
	words := strings.FieldsFunc(strings.ToLower(stated), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-'
	})
	return append(words, "tool")[0]
}

// results holds one tool's, by the last element of their path and then by path.
type results map[string]map[string][]imported

func (r results) add(problems []imported, root string) {
	for _, each := range problems {
		stated := strings.TrimPrefix(path.Clean(each.path), root+"/")
		name := path.Base(stated)
		if r[name] == nil {
			r[name] = map[string][]imported{}
		}
		r[name][stated] = append(r[name][stated], each)
	}
}

func (r results) rule(tool string) *rule.Rule {
	return &rule.Rule{
		ID: PackName + "/" + tool, Severity: report.Warning, Doc: rule.Doc{
			Summary: "What " + tool + " reported on changed lines",
		},
		Paths:    func(filePath string) bool { return r[path.Base(filePath)] != nil },
		HeadOnly: true,
		Check: func(pass *rule.Pass) (err error) {
			for stated, problems := range r[path.Base(pass.File.Path)] {
				if !names(stated, pass) {
					continue
				}
				// A path from a subfolder may mean another file of that name.
				isCertain := !strings.HasSuffix(pass.File.Path, "/"+stated)
				for _, each := range problems {
					if each.StartLine <= pass.File.LineOf(len(pass.File.Text))+1 {
						pass.Report(each.finding(pass.File))
					} else if isCertain {
						err = fmt.Errorf("a result is on line %d, past the file's end; run %s on the commit that is "+
							"reviewed", each.StartLine, tool)
					}
				}
			}
			return err
		},
	}
}

// names reports whether a tool's path means the pass's file, even if the tool ran in a container or a subfolder.
func names(stated string, pass *rule.Pass) bool {
	own := pass.File.Path
	if strings.HasSuffix(own, "/"+stated) {
		return pass.Tree.File(stated) == nil
	}
	if !path.IsAbs(stated) && !strings.HasPrefix(stated, "../") && !strings.Contains(stated, ":/") ||
		!strings.HasSuffix(stated, "/"+own) {
		return stated == own
	}
	// The longest ending that the tree has is the one meant.
	for _, rest, _ := strings.Cut(stated, "/"); rest != own; _, rest, _ = strings.Cut(rest, "/") {
		if !strings.HasPrefix(rest, "../") && pass.Tree.File(rest) != nil {
			return false
		}
	}
	return true
}

func (i imported) finding(file *source.File) rule.Finding {
	span := file.SpanAt(max(i.StartLine, 1), i.StartColumn, i.EndLine, i.EndColumn)
	found := rule.Finding{
		Span: span, Message: cmp.Or(i.message, i.rule), Severity: i.severity, Key: i.rule + "\x00" + file.Source(span),
	}
	if i.rule != "" && i.message != "" {
		found.Message = i.rule + ": " + i.message
	}
	if i.help != "" {
		found.Help = "see " + i.help
	}
	return found
}
