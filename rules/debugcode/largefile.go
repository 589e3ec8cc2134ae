package debugcode

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/program/modules"
	"github.com/vetdiff/vetdiff/review/report"
	"github.com/vetdiff/vetdiff/review/rule"
	"github.com/vetdiff/vetdiff/review/source/glob"
)

const largestFile = 10 << 20

func largeFileRule() *rule.Rule {
	return &rule.Rule{
		ID:       "debug-code/large-file",
		Severity: report.Warning,
		Doc: rule.Doc{
			Summary: "A file of over 10 MB outside Git LFS",
			Explanation: "Every clone will download this file, even after a later commit deletes it.\n\n" +
				"Remedy: take it out of the branch's commits, or track it with `git lfs track`.",
		},
		EveryFile: true,
		CheckStored: func(file rule.Stored) *rule.Finding {
			if file.Size <= largestFile || isInLFS(file) {
				return nil
			}
			return &rule.Finding{
				Message: fmt.Sprintf("this file of %.1f MB will stay in every clone", float64(file.Size)/(1<<20)),
				Help:    "take it out of the commit, or track it with Git LFS", Key: path.Base(file.Path),
			}
		},
	}
}

// isInLFS reports whether the nearest attribute sends a file to Git LFS. Git then holds only a
// pointer, though the work tree has it all.
func isInLFS(file rule.Stored) bool {
	for dir := range modules.Ancestors(file.Path) {
		attributes := file.Tree.File(path.Join(dir, ".gitattributes"))
		if attributes == nil {
			continue
		}
		for _, line := range slices.Backward(strings.Split(string(attributes.Text), "\n")) {
			fields := strings.Fields(line)
			if !strings.Contains(line, "filter") || len(fields) < 2 {
				continue
			}
			if glob.Match(strings.ReplaceAll(fields[0], "[[:space:]]", " "), strings.TrimPrefix(file.Path, dir+"/")) {
				return slices.Contains(fields, "filter=lfs")
			}
		}
	}
	return false
}
