package secretscan

import (
	"bytes"
	"path"
	"slices"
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

// credentialFiles are the settings of package managers, and of mail, deployment and database clients.
const credentialFiles = " .envrc .dev.vars .npmrc .yarnrc.yml .pypirc .git-credentials .dockercfg .s3cfg .boto " +
	".smbcredentials .msmtprc .muttrc .fetchmailrc .esmtprc " +
	".ftpconfig .ftppass sftp.json sftp-config.json ftp-sync.json .remote-sync.json deployment-config.json " +
	"webservers.xml sitemanager.xml recentservers.xml filezilla.xml winscp.ini " +
	".my.cnf .pg_service.conf .odbc.ini datasources.xml datasources.local.xml data-sources.json " +
	".dbeaver-data-sources.xml robomongo.json credentials credentials.json credentials.yml credentials.yaml " +
	"secrets.json secrets.yml secrets.yaml secrets.toml "

// holdsCredentials reports whether a file exists to hold credentials, and is no example of such a file.
func holdsCredentials(filePath string) bool {
	name := strings.ToLower(path.Base(filePath))
	if !isDotEnv(name) && !listed(credentialFiles, name) && !listed(" publishsettings pubxml ", extensionOf(name)) {
		return false
	}
	isPattern := func(word string) bool {
		return listed(" template tmpl tpl dist default defaults schema testing ci vault ", word)
	}
	return isProductFile(filePath) && !isTranslation(filePath) && !slices.ContainsFunc(wordsOf([]byte(name)), isPattern)
}

// storedStrength judges a value in a place that holds nothing but passwords. As elsewhere, only a generated one blocks.
func storedStrength(value []byte) strength {
	switch grade := judge.Value(value); {
	case grade == judge.Random:
		return strong
	case grade > judge.Words, judge.CouldBePassword(value):
		return fair
	}
	return none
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
