package change

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/vetdiff/vetdiff/review/git"
)

// checkedOut finds the blobs of which the work tree holds an untouched copy, and gives that copy's native path.
// Reading a file is several times faster than having git unpack it. A bare repository has no copies.
func checkedOut(ctx context.Context, repo git.Repo) map[string]string {
	listing, _ := repo.Output(ctx, "ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--", ":/")
	copies := map[string]string{}
	for _, entry := range splitFields(listing) {
		// An entry is "TAG MODE ID STAGE\tPATH". The tag is H for a file that git watches, and a second
		// entry with the tag C follows if it was modified.
		label, filePath, _ := strings.Cut(entry, "\t")
		switch words := strings.Fields(label); {
		case len(words) < 3:
		case words[0] == "H" && isRegular(words[1]):
			copies[words[2]] = filepath.Join(repo.Dir, filepath.FromSlash(filePath))
		default:
			delete(copies, words[2])
		}
	}
	return copies
}
