package secretscan

import (
	"bytes"

	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
)

const longestCommand = 400

// passwordArgument is a command that takes a password after a flag that does not say so.
type passwordArgument struct {
	command, flag string
	// afterUser marks an argument of the form user:password.
	afterUser bool
}

var passwordArguments = []passwordArgument{
	{command: "curl ", flag: " -u ", afterUser: true},
	{command: "curl ", flag: " -u", afterUser: true},
	{command: "curl ", flag: " --user ", afterUser: true},
	{command: "mysql", flag: " -p"},
	{command: "sshpass ", flag: " -p "},
	{command: " login ", flag: " -p "},
	{command: "mongo", flag: " -p "},
	{command: "redis-cli ", flag: " -a "},
	{command: "sqlcmd ", flag: " -P "},
	{command: "ldapsearch ", flag: " -w "},
	{command: "-SecureString", flag: " -String "},
	{command: "-SecureString "},
	{command: "identified by "},
	{command: "btoa(", afterUser: true},
}

func commandLexers() (lexers []lexer) {
	for i := range passwordArguments {
		lexers = append(lexers, lexer{passwordArguments[i].command, passwordArguments[i].read})
	}
	return append(lexers, lexer{"chpasswd", (*scan).readEchoed}, lexer{"--password-stdin", (*scan).readEchoed})
}

// readEchoed reads a password that is echoed into a command.
func (s *scan) readEchoed(at int) {
	start := max(0, at-longestCommand)
	start += bytes.LastIndexByte(s.text[start:at], '\n') + 1
	if echo := bytes.LastIndex(s.text[start:at], []byte("echo ")); echo >= 0 &&
		bytes.IndexByte(s.text[start+echo:at], '|') > 0 {
		(&passwordArgument{afterUser: s.text[at] != '-'}).readValue(s, start+echo+len("echo "), true)
	}
}

func (a *passwordArgument) read(s *scan, at int) {
	at += len(a.command)
	if a.flag != "" {
		offset := bytes.Index(commandLine(s.text, at-1), []byte(a.flag))
		if offset < 0 {
			return
		}
		at += offset - 1 + len(a.flag)
	}
	a.readValue(s, at, a.flag != "")
}

func (a *passwordArgument) readValue(s *scan, at int, mayBeBare bool) {
	span, _, found := s.quoted(at)
	if !found {
		value, isBare := s.bare(at)
		if span = value.Span; !isBare || !mayBeBare {
			return
		}
	}
	if a.afterUser {
		user, _, hasPassword := bytes.Cut(s.source(span), []byte(":"))
		if span.Start += len(user) + 1; !hasPassword {
			return
		}
	}
	s.addPassword(span, &password)
}

// commandLine returns the rest of a command, with its continuation lines.
func commandLine(text []byte, start int) []byte {
	end := start
	for end < min(len(text), start+longestCommand) && text[end] != '|' && !ascii.Is(text, end, "&&") &&
		(text[end] != '\n' || ascii.Byte(text, end-1) == '\\' || ascii.Is(text, end-2, "\\\r")) {
		end++
	}
	return text[start:end]
}
