package secretscan

import (
	"bytes"
	"path"
	"strings"

	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

// readCredentialFile reads the files that give credentials by position and not by name.
// Others, such as .npmrc and Docker's and Kubernetes' configuration, name their values.
func (s *scan) readCredentialFile() {
	switch name := strings.ToLower(path.Base(s.path)); {
	case strings.HasSuffix(name, "netrc"), name == ".authinfo":
		s.readNetrc()
	case strings.HasSuffix(name, "pgpass"), name == "pgpass.conf":
		s.readColonField(4, func(rest []byte) ([]byte, strength) { return rest, storedStrength(rest) })
	case strings.HasSuffix(name, "htpasswd"), name == "shadow":
		s.readColonField(1, passwordHash)
	case name == "master.key", name == ".vault-token", name == ".vault_pass", name == ".erlang.cookie",
		strings.HasSuffix(name, ".key") && path.Base(path.Dir(s.path)) == "credentials":
		if value := bytes.TrimRight(s.text, "\r\n"); len(value) < longestAuthority {
			s.add(between(0, len(value)), &credentialFile, storedStrength(value))
		}
	}
}

func holdsCredentials(filePath string) bool {
	name := path.Base(filePath)
	return name != "" && name[0] == '.' && listed(" .pypirc .my.cnf .npmrc .s3cfg .smbcredentials .msmtprc .pg_service.conf ", name)
}

// storedStrength judges a value in a place that holds nothing but passwords.
func storedStrength(value []byte) strength {
	switch judge.Value(value) {
	case judge.Harmless:
		return none
	case judge.Words:
		return fair
	default:
		return strong
	}
}

func passwordHash(rest []byte) ([]byte, strength) {
	// The shortest hash is that of crypt(3).
	hash, _, _ := bytes.Cut(rest, []byte(":"))
	if len(hash) < 13 || !ascii.Visible.Holds(hash) || !judge.Generated(hash) {
		return nil, none
	}
	return hash, fair
}

// readColonField judges what follows so many colons on each line.
func (s *scan) readColonField(colons int, judgeRest func(rest []byte) ([]byte, strength)) {
	end := 0
	for line := range bytes.Lines(s.text) {
		end += len(line)
		if fields := bytes.SplitN(line, []byte(":"), colons+1); len(fields) > colons {
			start := end - len(fields[colons])
			value, evidence := judgeRest(bytes.TrimRight(fields[colons], "\r\n"))
			s.add(between(start, start+len(value)), &credentialFile, evidence)
		}
	}
}

func (s *scan) readNetrc() {
	var previous []byte
	for at := ascii.Space.Skip(s.text, 0); at < len(s.text); {
		word, end, isQuoted := s.quoted(at)
		if !isQuoted {
			end = (^ascii.Space).Skip(s.text, at)
			word = between(at, end)
		}
		if string(previous) == "password" {
			s.add(word, &credentialFile, storedStrength(s.source(word)))
		}
		previous, at = s.source(word), ascii.Space.Skip(s.text, end)
	}
}
