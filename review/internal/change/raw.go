package change

import (
	"fmt"
	"strings"
)

// rawFlags make git's listing the same whatever the user has configured.
var rawFlags = []string{
	"--raw", "-z", "--no-abbrev", "--no-relative", "--no-color", "--no-ext-diff", "--ignore-submodules",
}

// renameLimit has git compare up to 5,000 added files with as many deleted ones, whatever the user has configured.
const renameLimit = "-l5000"

// rawDiff lists the regular files that `git diff` finds changed.
func (c *Change) rawDiff(args ...string) ([]File, error) {
	command := append(append([]string{"diff", "-M", renameLimit}, rawFlags...), args...)
	listing, err := c.repo.Output(c.ctx, append(command, "--")...)
	if err != nil {
		return nil, err
	}
	var files []File
	for fields := splitFields(listing); len(fields) > 0; {
		var entry []File
		if entry, fields, err = cutRawEntry(fields); err != nil {
			return nil, err
		}
		files = append(files, entry...)
	}
	return files, nil
}

func splitFields(listing string) []string {
	fields := strings.Split(listing, "\x00")
	return fields[:len(fields)-1]
}

// cutRawEntry reads ":mode mode id id status" and its paths. A merge's entry has a colon, a mode
// and an id more for each further parent, and gives a File for each parent.
func cutRawEntry(fields []string) (files []File, rest []string, err error) {
	label := strings.TrimLeft(fields[0], ":")
	parents := len(fields[0]) - len(label)
	words := strings.Fields(label)
	if parents == 0 || len(words) != 2*parents+3 {
		return nil, nil, fmt.Errorf("cannot read git's listing at %q", fields[0])
	}
	status, paths := words[len(words)-1], 1
	if parents == 1 && (status[0] == 'R' || status[0] == 'C') {
		paths = 2
	}
	if len(fields) <= paths {
		return nil, nil, fmt.Errorf("git's listing ends early at %q", fields[0])
	}
	modes, ids := words[:parents+1], words[parents+1:]
	for parent := range parents {
		var file File
		if isRegular(modes[parent]) {
			file.OldPath, file.OldID = fields[1], ids[parent]
		}
		if isRegular(modes[parents]) {
			file.Path = fields[paths]
			if strings.Trim(ids[parents], "0") != "" {
				file.ID = ids[parents]
			}
		}
		if status != "U" && file.differs() {
			files = append(files, file)
		}
	}
	return files, fields[1+paths:], nil
}

func (f File) differs() bool { return f.Path != f.OldPath || f.ID != f.OldID }
