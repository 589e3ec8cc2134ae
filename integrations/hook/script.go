package hook

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const shebang = "#!/bin/sh\n"

// markers are the comment lines around a block of shell code that Install writes.
type markers struct{ start, end string }

var (
	reviewMarkers  = markers{"# >>> vetdiff: `vetdiff hook uninstall` removes this block\n", "# <<< vetdiff\n"}
	earlierMarkers = markers{"# >>> the hook that was here first\n", "# <<< the hook that was here first\n"}
)

// cutFrom returns the script as it was before the block went in.
func (m markers) cutFrom(script string) (rest string, found bool) {
	before, after, started := strings.Cut(script, m.start)
	_, after, ended := strings.Cut(after, m.end)
	if !started || !ended {
		return script, false
	}
	return before + after, true
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// reviewBlock runs the review, except when the script is started as one of its aliases. It names the
// binary in full, because graphical git clients often start hooks without the user's PATH.
func reviewBlock(kind Kind, binary string, aliases []string) string {
	code := "vetdiff=" + shellQuote(filepath.ToSlash(binary)) + `
[ -x "$vetdiff" ] || vetdiff=$(command -v vetdiff) ||
  { echo "vetdiff is gone: install it again, or delete its block in $0" >&2; exit 2; }
`
	if kind == PreCommit {
		code += `"$vetdiff" review --staged || exit $?` + "\n"
	} else {
		code += sharingInput(`"$vetdiff" hook ` + string(kind))
	}
	if len(aliases) > 0 {
		var quoted []string
		for _, name := range aliases {
			quoted = append(quoted, shellQuote(name))
		}
		code = fmt.Sprintf("case ${0##*/} in %s) ;; *)\n%sesac\n", strings.Join(quoted, "|"), code)
	}
	return reviewMarkers.start + code + reviewMarkers.end
}

// earlierBlock runs the hook that was kept aside: under its own name if the mirror is there.
func earlierBlock(kind Kind) string {
	code := fmt.Sprintf(`earlier=$(CDPATH='' cd -P -- "${0%%/*}" && pwd)
if [ -x "$earlier%[2]s/${0##*/}" ]; then earlier=$earlier%[2]s/${0##*/}
else earlier=$earlier/%[1]s%[2]s; fi
[ -x "$earlier" ] || earlier=true
`, kind, keptSuffix)
	if kind == PreCommit {
		code += `"$earlier" "$@" || exit $?` + "\n"
	} else {
		code += sharingInput(`"$earlier" "$@"`)
	}
	return earlierMarkers.start + code + earlierMarkers.end
}

// sharingInput gives a command the pushed refs, and puts them back on standard input for the rest of the hook.
func sharingInput(command string) string {
	return `vetdiff_refs=$(cat)
{ [ -z "$vetdiff_refs" ] || printf '%s\n' "$vetdiff_refs"; } | ` + command + ` || exit $?
[ -z "$vetdiff_refs" ] || exec <<VETDIFF
$vetdiff_refs
VETDIFF
`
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
