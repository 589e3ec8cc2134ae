package secretscan

import (
	"bytes"
	"strings"

	"github.com/vetdiff/vetdiff/rules/internal/substring"
	"github.com/vetdiff/vetdiff/rules/secretscan/ascii"
	"github.com/vetdiff/vetdiff/rules/secretscan/judge"
)

// hashPrefixes open the password hashes of crypt(3), Django, Werkzeug, WordPress, Drupal, PostgreSQL and LDAP.
var hashPrefixes = []string{
	"$2a$", "$2b$", "$2y$", "$argon2", "$1$", "$5$", "$6$", "$y$", "$scrypt$", "$pbkdf2", "pbkdf2_sha", "pbkdf2:sha",
	"scrypt:", "$P$", "$S$", "SCRAM-SHA-256$", "{SSHA}",
}

func hashLexers() (lexers []lexer) {
	for _, prefix := range hashPrefixes {
		lexers = append(lexers, lexer{prefix, func(s *scan, at int) { s.readHash(prefix, at) }})
	}
	return lexers
}

// readHash reads a password's hash in a dump of data. In code and settings, a hash is how a password ought to be kept.
func (s *scan) readHash(prefix string, at int) {
	const shortest, longest, mostReported = 32, 300, 20
	if at < s.hashesFrom || !ascii.Is(s.text, at, prefix) ||
		!listed(" sql dump dmp pgdump psql csv tsv ldif bak ndjson jsonl ", extensionOf(s.path)) {
		return
	}
	end := at + len(prefix)
	// Argon2's parameters are parted by commas: m=65536,t=3,p=4.
	for end < at+longest && ((ascii.Base64|ascii.Word|ascii.Dot|ascii.Equals).At(s.text, end) ||
		ascii.Is(s.text, end, "$") || ascii.Is(s.text, end, ":") || ascii.Is(s.text, end, ",t=") ||
		ascii.Is(s.text, end, ",p=")) {
		end++
	}
	if s.hashesFrom = end; end-at < shortest || !judge.Generated(s.text[end-shortest/2:end]) {
		return
	}
	// A table of users is one mistake, however long it is.
	evidence := fair
	if s.hashes++; s.hashes > mostReported {
		evidence = hidden
	} else if substring.AnyIn(strings.ToLower(s.path), "seed", "migrat", "init", "schema") {
		evidence = weak // A script that sets a database up holds its default accounts, and nobody's own.
	}
	s.add(between(at, end), &storedHash, evidence)
}

// isDigest reports whether a value is hex of the very length that a hash gives which the file computes.
// Under a password's name, it is then more likely what the password is checked against.
func (s *scan) isDigest(value []byte) bool {
	var hash string
	switch len(value) {
	case 32:
		hash = "md5("
	case 40:
		hash = "sha1("
	case 64:
		hash = "sha256("
	}
	if hash == "" || !ascii.Hex.Holds(value) {
		return false
	}
	if _, known := s.computes[hash]; !known {
		if s.computes == nil {
			s.computes = map[string]bool{}
		}
		s.computes[hash] = bytes.Contains(s.text, []byte(hash))
	}
	return s.computes[hash]
}
