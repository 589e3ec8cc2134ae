package change

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// Commit is one commit with the files that differ from all of its parents.
type Commit struct {
	ID      string
	Message string
	// Files has an entry for each parent of a merge.
	Files []File
}

var logFlags = []string{"log", "--no-show-signature", "--no-notes", "--no-renames", "--encoding=UTF-8", "--root"}

// History is every commit that a ref leads to. Its head, which holds the settings, is the work tree if there is one.
func History(ctx context.Context, repo git.Repo) (*Change, error) {
	return open(ctx, repo.AsStored(), func(c *Change) (err error) {
		c.Compared.Description = "all commits"
		if c.Commits, err = c.log("--all"); err != nil {
			return err
		}
		if c.Tags, err = c.allTags(); err != nil {
			return err
		}
		if repo.IsShallow(ctx) {
			c.Notices = append(c.Notices, "this clone is shallow, so older commits were not scanned; `git fetch "+
				"--unshallow` gets them")
		}
		c.Compared.Head, err = c.resolveIfAny("HEAD")
		c.Head = c.newSnapshot(c.Compared.Head, nil)
		if root, err := repo.Root(ctx); err == nil {
			onDisk := newDisk(root)
			onDisk.findNeighbours(ctx, repo, true)
			c.Head = onDisk
		}
		return err
	})
}

// log takes revisions and options as `git log` does.
func (c *Change) log(selection ...string) ([]Commit, error) {
	options, revisions := splitSelection(selection)
	listing, err := c.repo.Pipe(c.ctx, strings.NewReader(revisions), slices.Concat(logFlags, rawFlags, []string{
		"-c", "--reverse", "--date-order", "--format=%H%x00%B",
	}, options, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	return parseLog(listing)
}

// splitSelection moves the revisions to standard input, since a repository may have more tips than a command line
// holds. Before version 2.42 git takes no --not there, so those that follow it get a caret.
func splitSelection(selection []string) (options []string, revisions string) {
	var lines strings.Builder
	prefix := ""
	for _, each := range selection {
		if each == "--not" {
			prefix = "^"
		}
		if strings.HasPrefix(each, "-") {
			options = append(options, each)
		} else if each != "" {
			lines.WriteString(prefix + each + "\n")
		}
	}
	// Git reads the input where --stdin stands, which must be after --ignore-missing.
	return append(options, "--stdin"), lines.String()
}

func parseLog(listing string) (commits []Commit, err error) {
	for fields := splitFields(listing); len(fields) > 0; {
		switch fields[0] = strings.TrimPrefix(fields[0], "\n"); {
		case fields[0] == "":
			fields = fields[1:]
		case fields[0][0] != ':' && len(fields) > 1:
			commits, fields = append(commits, Commit{ID: fields[0], Message: fields[1]}), fields[2:]
		case commits == nil:
			return nil, errors.New("git's log does not start with a commit")
		default:
			var files []File
			if files, fields, err = cutRawEntry(fields); err != nil {
				return nil, err
			}
			last := &commits[len(commits)-1]
			last.Files = append(last.Files, files...)
		}
	}
	return commits, nil
}

// Past returns, for each path, the subjects of the commits that touched it among the last few before the change.
func (c *Change) Past(paths []string) map[string][]string {
	subjects := map[string][]string{}
	if c.Compared.Base == "" {
		return subjects
	}
	// Limiting by count and not by path keeps git from walking all of history. With no past, files rank as if new.
	listing, _ := c.repo.Output(c.ctx, slices.Concat(logFlags, []string{
		"-300", "--no-merges", "--no-relative", "--name-only", "-z", "--format=%x01%s", c.Compared.Base, "--",
	})...)
	for _, wanted := range paths {
		subjects[wanted] = nil
	}
	var subject string
	for _, field := range splitFields(listing) {
		if text, isSubject := strings.CutPrefix(field, "\x01"); isSubject {
			subject = text
		} else if earlier, wanted := subjects[strings.TrimPrefix(field, "\n")]; wanted {
			subjects[strings.TrimPrefix(field, "\n")] = append(earlier, subject)
		}
	}
	return subjects
}
