package model

import (
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/source"
)

// A finding starts at a source, at a setting, or at a sink that reports values of unknown origin. Code that spells
// none of those can start none, so a scan need not analyse it. The words are derived from the rows' patterns: for
// "hashlib.{md5,sha1}" the file must hold "hashlib", and the places where it holds "md5" or "sha1" are the triggers.

// Words that stand for a shape of text, for the conditions that ask for one.
const (
	// statementShape is SQL's first word where a statement may start, and commandShape a program's name that opens a
	// string.
	statementShape = "<statement>"
	commandShape   = "<command>"
	// repetitionShape is a group that is repeated, and credentialShape a name that speaks of one.
	repetitionShape = "<repetition>"
	credentialShape = "<credential>"
	// markupShape is a string that starts with a tag.
	markupShape = "<markup>"
	// routeShape is a string that starts with a slash, as a call's first argument.
	routeShape = "<route>"
	// backtickShape opens a command in Ruby, and constructorShape is a call of JavaScript's Function.
	backtickShape    = "<backtick>"
	constructorShape = "<constructor>"
	// keyedWriteShape is an assignment to what a variable selects, as in `node[key] = value`.
	keyedWriteShape = "<keyed write>"
	// requestShape, controllerShape and signatureShape are names that end in those words.
	requestShape    = "<request>"
	controllerShape = "<controller>"
	signatureShape  = "<signature>"
)

// triggers is what a table's rows need to see.
type triggers struct {
	ids map[string]int
	// sieve has a bit for the hash of each word, which spares nearly all names the look-up.
	sieve [1 << 10]uint64
	// needs holds, for each pattern, groups of words. A text must have one of each, and the last group's mark the
	// place.
	needs [][][]int
	// sourceNeeds counts those at the start of needs that are for sources.
	sourceNeeds int
	// ambient holds the needs of the sources that are neither parameters nor types.
	ambient [][][]int
}

func isRootedInRequest(pattern string) bool {
	return strings.HasPrefix(pattern, TheRequest) || strings.HasPrefix(pattern, TheContext)
}

func (r *Row) startsInput() bool {
	return r.Effect == Source || r.Effect == Rename && (r.Name == TheRequest || r.Name == TheContext)
}

func (r *Row) reportsWithoutInput() bool {
	const suspected = SQL | Command | Argument | Code | Template | Deserialisation
	isSuspicious := r.Suspicion >= Noted || r.Suspicion != Trusting && r.Kinds&suspected != 0
	return r.Effect == Setting || r.Effect == Sink && (isSuspicious || r.needsMarkup())
}

// needsMarkup reports whether a row speaks of a caller's value only where that is built into markup.
func (r *Row) needsMarkup() bool { return r.Effect == Sink && r.Kinds == XSS && r.Suspicion == ByKind }

func deriveTriggers(rows []Row) *triggers {
	t := &triggers{ids: map[string]int{}}
	// What a short name stands for is spelled by the rows that give it.
	aliases := map[string][]string{}
	for _, row := range rows {
		for _, written := range row.Patterns {
			if groups := wordGroups(written, nil); row.Effect == Rename && len(groups) > 0 {
				aliases[row.Name] = append(aliases[row.Name], groups[len(groups)-1]...)
			}
		}
	}
	for _, isWanted := range []func(*Row) bool{(*Row).startsInput, (*Row).reportsWithoutInput} {
		t.sourceNeeds = len(t.needs)
		for i := range rows {
			for _, written := range rows[i].Patterns {
				if isWanted(&rows[i]) {
					t.addPattern(&rows[i], written, aliases)
				}
			}
		}
	}
	return t
}

func (t *triggers) addPattern(row *Row, written string, aliases map[string][]string) {
	if row.startsInput() && isRootedInRequest(written) {
		return // the request itself is a trigger
	}
	groups := slices.Concat(row.When.words, wordGroups(written, aliases))
	if row.needsMarkup() {
		groups = append(groups, []string{markupShape})
	}
	t.add(groups)
	isType := row.Effect == Rename && strings.HasSuffix(written, "()") && len(segments(written)) > 1
	if row.startsInput() && row.Label != Archive && written[0] != '#' && written[0] != '~' && !isType {
		t.ambient = append(t.ambient, t.needs[len(t.needs)-1])
	}
}

// wordGroups returns, for each name in a pattern, the words of which a text must have one to spell it.
func wordGroups(pattern string, aliases map[string][]string) (groups [][]string) {
	names := segments(pattern)
	if pattern[0] == '#' {
		names = names[1:]
	}
	for i, name := range names {
		var group []string
		for _, spelling := range expand(name) {
			words := aliases[spelling]
			if !strings.HasPrefix(spelling, "@") {
				words = lastWholeWord(spelling)
			}
			// Only the first and the last name must be in this file. Those between may come from a type or a result.
			if words == nil || i > 0 && i < len(names)-1 || spelling == "~self" {
				group = nil
				break
			}
			group = append(group, words...)
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// lastWholeWord returns the last identifier in a spelling, or nil if it has none or a * may extend it.
func lastWholeWord(spelling string) []string {
	spelling = strings.TrimRight(spelling, "()=!?")
	// A * after a module's name stands for its submodules and versions.
	if trimmed := strings.TrimSuffix(spelling, "*"); !strings.HasPrefix(trimmed, "*") &&
		!strings.HasPrefix(trimmed, "~") {
		spelling = strings.TrimRight(trimmed, "()")
	}
	start := len(spelling)
	for start > 0 && source.IsNamePart(spelling[start-1]) {
		start--
	}
	if start == len(spelling) || start > 0 && spelling[start-1] == '*' {
		return nil
	}
	return []string{strings.ToLower(spelling[start:])}
}

func (t *triggers) add(groups [][]string) {
	need := make([][]int, len(groups))
	for i, group := range groups {
		for _, word := range group {
			if _, known := t.ids[word]; !known {
				t.ids[word] = len(t.ids)
				hash := uint16(0)
				for at := range len(word) {
					hash = nextHash(hash, word[at])
				}
				t.sieve[hash>>6] |= 1 << (hash & 63)
			}
			need[i] = append(need[i], t.ids[word])
		}
	}
	t.needs = append(t.needs, need)
}

func nextHash(hash uint16, c byte) uint16 { return hash*293 + uint16(c|0x20) }

// ReadsAmbientInput reports whether a text may read input that no parameter brings: a global request, or the like.
func (t *Table) ReadsAmbientInput(text string) bool {
	known := t.triggers()
	places := known.find(text)
	return slices.ContainsFunc(known.ambient, func(need [][]int) bool { return isMet(need, places) })
}

func isMet(need [][]int, places [][]int) bool {
	return !slices.ContainsFunc(need, func(group []int) bool {
		return !slices.ContainsFunc(group, func(id int) bool { return len(places[id]) > 0 })
	})
}

// Triggers returns the offsets at which a finding may start, and those among them that may be a source.
// A row that no word can stand for gives every line.
func (t *Table) Triggers(text string) (all, sources []int) {
	known := t.triggers()
	places := known.find(text)
	marking := make([]bool, len(places))
	for i, need := range known.needs {
		if i == known.sourceNeeds {
			sources = slices.Sorted(slices.Values(all))
		}
		if !isMet(need, places) {
			continue
		}
		if len(need) == 0 {
			return lineStarts(text), lineStarts(text)
		}
		for _, id := range need[len(need)-1] {
			if !marking[id] {
				marking[id], all = true, append(all, places[id]...)
			}
		}
	}
	slices.Sort(all)
	return all, sources
}

func lineStarts(text string) (offsets []int) {
	at := 0
	for line := range strings.Lines(text) {
		offsets, at = append(offsets, at+len(line)-len(strings.TrimLeft(line, " \t"))), at+len(line)
	}
	return offsets
}

// find returns the offsets of each word.
func (t *triggers) find(text string) [][]int {
	places := make([][]int, len(t.ids))
	note := func(word string, at int) {
		if id, known := t.ids[word]; known {
			places[id] = append(places[id], at)
		}
	}
	for at := 0; at < len(text); {
		if !source.IsNamePart(text[at]) {
			if shape := punctuationShape(text, at); shape != "" {
				note(shape, at)
			}
			at++
			continue
		}
		start, hash := at, uint16(0)
		for ; at < len(text) && source.IsNamePart(text[at]); at++ {
			hash = nextHash(hash, text[at])
		}
		if t.sieve[hash>>6]&(1<<(hash&63)) != 0 {
			note(strings.ToLower(strings.TrimPrefix(text[start:at], "_")), start)
			note(strings.ToLower(text[start:at]), start)
		}
		if shape := wordShape(text, start, at); shape != "" {
			note(shape, start)
		}
	}
	return places
}

func punctuationShape(text string, at int) string {
	if at+2 >= len(text) {
		return ""
	}
	switch c, next := text[at], text[at+1]; {
	case c == ')' && (next == '+' || next == '*' || next == '{' && '0' <= text[at+2] && text[at+2] <= '9'):
		return repetitionShape
	case c == '/' && at > 0 && isQuote(text[at-1]) &&
		strings.HasSuffix(strings.TrimRight(text[max(0, at-40):at-1], " \t\n"), "("):
		return routeShape
	case c == ']' && at > 0 && !isQuote(text[at-1]) && isAssignment(strings.TrimLeft(text[at+1:], " ")):
		return keyedWriteShape
	case c == '<' && at > 0 && isQuote(text[at-1]) && source.IsNamePart(next):
		return markupShape
	case c == '`', c == '%' && next == 'x':
		return backtickShape
	}
	return ""
}

func isAssignment(rest string) bool {
	rest = strings.TrimLeft(rest, "|?")
	return strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

func wordShape(text string, start, end int) string {
	word := text[start:end]
	if len(word) >= len("token") && endsAsCredential(word) {
		return credentialShape
	}
	switch {
	case word == "Function" && strings.HasPrefix(text[end:], "("):
		return constructorShape
	case strings.HasSuffix(word, "Request"):
		return requestShape
	case strings.HasSuffix(word, "ignature"):
		return signatureShape
	case strings.HasSuffix(word, "Controller"), word == "ControllerBase":
		return controllerShape
	}
	if end == len(text) || text[end] > ' ' || start == 0 || len(word) > len("savepoint") {
		return ""
	}
	opensString := isQuote(text[start-1])
	if opensString && IsProgram(word) {
		return commandShape
	}
	if isStatementWord(word) {
		before := strings.TrimRight(text[max(0, start-80):start], " \t(")
		if word[len(word)-1] <= 'Z' || before == "" || isQuote(before[len(before)-1]) || before[len(before)-1] == '\n' {
			return statementShape
		}
	}
	return ""
}
