package agent

import (
	"cmp"
	"fmt"
	"strings"
)

const mostMessages, mostListed = 8, 300

// overview says what the change is for, and which files it has. Every pass begins with it.
// People's texts are cut to a small share of the budget, since each request repeats them.
func overview(change *Change, budget int) string {
	var text strings.Builder
	write := func(label, said string, characters int) {
		if said = strings.TrimSpace(change.Mask(said)); said != "" {
			fmt.Fprintf(&text, "%s: %s\n", label, cut(said, characters))
		}
	}
	write("Title", change.Title, longestText)
	write("Description", change.Description, min(budget/25, 8000))
	messages := change.Messages[max(0, len(change.Messages)-mostMessages):]
	for _, message := range messages {
		write("Commit", message, max(100, min(budget/20, 8000)/len(messages)))
	}
	text.WriteString("All changed files:\n")
	listed := 0
	for _, file := range change.Paths {
		if file.Head != "" && change.Settings.withholds(file.Head) ||
			file.Base != "" && change.Settings.withholds(file.Base) {
			continue
		}
		if listed++; listed <= min(mostListed, budget/200) {
			text.WriteString(oneLine(change.Mask(cmp.Or(file.Head, file.Base)+file.fate())) + "\n")
		}
	}
	if more := listed - min(mostListed, budget/200); more > 0 {
		fmt.Fprintf(&text, "and %d more\n", more)
	}
	return asData(text.String())
}

func (p ChangedPath) fate() string {
	switch {
	case p.Head == "":
		return " (deleted)"
	case p.Base == "":
		return " (new)"
	case p.Base != p.Head:
		return " (was " + p.Base + ")"
	}
	return ""
}
