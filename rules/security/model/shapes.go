package model

import (
	"path"
	"slices"
	"strings"

	"github.com/vetdiff/vetdiff/review/ir"
	"github.com/vetdiff/vetdiff/review/source"
	"github.com/vetdiff/vetdiff/review/source/words"
	"github.com/vetdiff/vetdiff/rules/security/backtrack"
)

func isStatementWord(word string) bool {
	var lower [9]byte
	for i := range min(len(word), len(lower)) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:min(len(word), len(lower))]) {
	case "select", "delete", "insert", "replace", "merge", "update", "create", "drop", "alter", "truncate", "savepoint":
		return true
	}
	return false
}

// LooksLikeSQL reports whether a text starts as a statement does.
func LooksLikeSQL(text string) bool {
	text = strings.TrimLeft(text, "( \t\n")
	if first := text[:max(0, strings.IndexAny(text, " \t\n"))]; !isStatementWord(first) &&
		!strings.EqualFold(first, "with") {
		return false
	}
	words := strings.Fields(strings.ToLower(text))
	then := func(others ...string) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool { return slices.Contains(others, word) })
	}
	switch words[0] {
	case "select", "delete":
		return then("from")
	case "insert", "replace", "merge":
		return then("into")
	case "update":
		return then("set")
	case "with":
		return then("select", "(select")
	case "savepoint":
		return true
	}
	return then("table", "index", "database", "view", "schema", "user")
}

// isPlainlySQL is LooksLikeSQL for text whose reader is not known, where a sentence such as "Select a file from …" is
// likelier.
func isPlainlySQL(text string) bool {
	return LooksLikeSQL(text) && ContainsAny(strings.ToLower(text), " where ", "\nwhere ", " values", " set ",
		"order by")
}

// LooksLikeMarkup reports whether a text holds an HTML tag.
func LooksLikeMarkup(text string) bool {
	for _, piece := range strings.Split(text, "<")[1:] {
		piece = strings.TrimPrefix(piece, "/")
		end := strings.IndexAny(piece, " >/\n")
		switch strings.ToLower(piece[:max(0, end)]) {
		case "a", "b", "i", "p", "br", "div", "span", "li", "ul", "td", "tr", "th", "table", "img", "input", "option",
			"script", "strong", "h1", "h2", "h3", "h4", "html", "body", "form", "label", "button", "pre", "svg",
			"textarea":
			return true
		}
	}
	return false
}

// IsInsideTag reports whether a text ends within an HTML tag, among its attributes.
func IsInsideTag(text string) bool {
	open := strings.LastIndexByte(text, '<')
	return open > strings.LastIndexByte(text, '>') && open+1 < len(text) && source.IsNamePart(text[open+1])
}

// IsShell reports whether a program runs its arguments as a command line.
func IsShell(program string) bool {
	switch strings.TrimSuffix(strings.ToLower(path.Base(program)), ".exe") {
	case "sh", "bash", "zsh", "dash", "ksh", "cmd", "powershell", "pwsh":
		return true
	}
	return false
}

// RunsOptions reports whether a program has an option that runs a command or writes a file, such as git's
// --upload-pack.
func RunsOptions(program, subcommand string) bool {
	switch path.Base(program) {
	case "git":
		return slices.Contains([]string{"clone", "fetch", "pull", "push", "ls-remote", "archive"}, subcommand)
	case "hg", "ssh", "scp", "rsync":
		return true
	}
	return false
}

// IsProgram reports whether a word is a program that command lines often start with, and no English word.
func IsProgram(word string) bool {
	switch word {
	case "git", "hg", "svn", "ssh", "scp", "rsync", "tar", "curl", "wget", "unzip", "sudo", "bash", "chmod", "chown",
		"mkdir", "rm", "cp", "mv", "ls", "ffmpeg", "ffprobe", "openssl", "docker", "kubectl", "npm", "pip", "nslookup":
		return true
	}
	return false
}

func looksLikeCommand(text string) bool {
	program, rest, _ := strings.Cut(text, " ")
	// A command has options, operands and holes. A sentence about one has many plain words.
	plain := slices.DeleteFunc(strings.Fields(rest), func(word string) bool {
		return strings.ContainsAny(word, Hole+"-/.|")
	})
	return IsProgram(program) && len(plain) <= 2 && !ContainsAny(rest, ": ", "fail", "error")
}

// JoinsWords reports whether a command line is several words that are not known, and a parameter among them is not
// named as a part of a command. Its callers then take it for data.
func JoinsWords(command string, parameter *ir.Parameter) bool {
	return strings.Contains(command, Hole+" "+Hole) && !words.Has(parameter.Name,
		"cmd", "command", "commands", "program", "bin", "binary", "executable", "exe", "script", "arg", "args", "argv",
		"arguments", "flags", "params", "options", "opts")
}

func text(selectors string, holds func(string) bool) Condition {
	return fact(selectors, func(f Fact) bool { return holds(f.Text) })
}

func isSQL(selectors string) Condition { return text(selectors, LooksLikeSQL).spelled(statementShape) }

func isMarkup(selectors string) Condition { return has(selectors, "<") }

// isClause holds if the first argument is text that is written as a condition in SQL.
func isClause() Condition {
	return text("0", func(text string) bool {
		return ContainsAny(strings.ToLower(text), "=", "<", ">", " like ", " in (")
	})
}

// QuotesValue reports whether a condition in SQL compares with a hole that stands between quotes.
func QuotesValue(clause string) bool {
	return ContainsAny(strings.ToLower(strings.NewReplacer(" ", "", "%", "").Replace(clause)), "='"+Hole, "like'"+Hole)
}

// quotesValue holds if the first argument is such a condition. Only a value that could have been bound stands there.
func quotesValue() Condition { return text("0", QuotesValue).spelled(clauseShape) }

func weakCipher(selectors string) Condition {
	return fact(selectors, func(f Fact) bool { return f.Constant && IsWeakCipher(f.Text) })
}

// IsWeakCipher reports whether a text names a broken cipher, or ECB mode.
func IsWeakCipher(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '/' || r == '-' })
	if len(parts) == 0 || parts[0] == "rsa" {
		return false
	}
	switch parts[0] {
	case "des", "des3", "desede", "tripledes", "3des", "rc2", "rc4", "arcfour", "blowfish", "bf", "pbewithmd5anddes":
		return true
	}
	return slices.Contains(parts, "ecb") || name == "AES" // Java takes a bare "AES" to mean ECB mode.
}

func weakHash(selectors string) Condition {
	return fact(selectors, func(f Fact) bool { return f.Constant && IsWeakHash(f.Text) })
}

// IsWeakHash reports whether a text names a hash whose collisions are cheap.
func IsWeakHash(name string) bool {
	return slices.Contains([]string{"md2", "md4", "md5", "sha", "sha1", "sha-1"}, strings.ToLower(name))
}

// grows holds if matching the first argument, a constant pattern, can take as long as that.
func grows(growth backtrack.Growth) Condition {
	return where(func(s *Site) bool {
		pattern := s.Fact("0")
		return pattern.Constant && backtrack.Analyse(pattern.Text, s.Fact("anchored").Present) == growth
	})
}

// Shape reduces a text to what conditions can ask of it. A function gets one summary for all texts of a shape.
func Shape(text string) string {
	switch {
	case len(text) < 2:
		return Hole
	case LooksLikeSQL(text):
		return "select " + Hole + " from " + Hole
	case strings.Contains(text, "<") && strings.Contains(text, ">"):
		return "<p>" + Hole
	case IsWeakCipher(text) || IsWeakHash(text) || IsShell(text) || IsProgram(text):
		return text
	case strings.Contains(text, Hole) && strings.Trim(text, Hole+" ") != "" && !strings.Contains(text, "//"):
		return "./" + Hole
	}
	return Hole
}

// HoldsValue reports whether a query has a hole where a value stands, which could have been bound. Elsewhere a hole
// may be a table's name. Between quotes it is surely a value; after "=" it is one if a stranger supplies it.
func HoldsValue(query string, isStrangers bool) bool {
	return ContainsAny(query, "'"+Hole, "'%"+Hole, `="`+Hole, `"%`+Hole) ||
		isStrangers && ContainsAny(strings.ToLower(query), "= "+Hole, "="+Hole, "savepoint "+Hole)
}

// NeedsText reports whether the row's condition asks for a shape of text.
func (r *Row) NeedsText() bool {
	return r.Patterns[0] != Unread && slices.ContainsFunc(r.When.words, func(group []string) bool {
		return slices.Contains(group, statementShape)
	})
}
