package hook

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	shebang    = "#!/bin/sh\n"
	blockStart = "# >>> vetdiff: `vetdiff hook uninstall` removes this block\n"
	blockEnd   = "# <<< vetdiff\n"
	// keptSuffix is added to the name of an earlier hook that cannot be edited.
	keptSuffix = ".before-vetdiff"
)

// block is the shell code that runs the review. It names the binary in full, because
// graphical git clients often start hooks without the user's PATH.
func block(kind Kind, binary string, callsKept bool) string {
	quoted := "'" + strings.ReplaceAll(filepath.ToSlash(binary), "'", `'\''`) + "'"
	code := fmt.Sprintf(`vetdiff=%s
[ -x "$vetdiff" ] || vetdiff=$(command -v vetdiff) || { echo "vetdiff is gone: install it again, or delete its block in $0" >&2; exit 2; }
`, quoted)
	if kind == PreCommit {
		code += `"$vetdiff" review --staged || exit $?` + "\n"
	} else {
		// The refs are put back on standard input for the rest of the hook.
		code += `vetdiff_refs=$(cat)
printf '%s\n' "$vetdiff_refs" | "$vetdiff" hook pre-push || exit $?
[ -z "$vetdiff_refs" ] || exec <<VETDIFF
$vetdiff_refs
VETDIFF
`
	}
	if callsKept {
		code += fmt.Sprintf(`[ ! -x "$0%[1]s" ] || exec "$0%[1]s" "$@"`+"\n", keptSuffix)
	}
	return blockStart + code + blockEnd
}

// withoutBlock returns the script as it was before the block went in.
func withoutBlock(script string) (rest string, found bool) {
	before, after, started := strings.Cut(script, blockStart)
	_, after, ended := strings.Cut(after, blockEnd)
	if !started || !ended {
		return script, false
	}
	return before + after, true
}

// withBlock puts the block first, where no `exit` or `exec` of the script can skip it.
func withBlock(script, block string) string {
	first, rest, _ := strings.Cut(script, "\n")
	return first + "\n" + block + rest
}

func isShellScript(script string) bool {
	first, _, _ := strings.Cut(script, "\n")
	return strings.HasPrefix(first, "#!") && slices.ContainsFunc(strings.Split(first[2:], " "), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "zsh", "ksh"}, path.Base(word))
	})
}
