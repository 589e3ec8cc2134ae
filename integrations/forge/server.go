package forge

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/vetdiff/vetdiff/review/render/markdown"
)

// Kind describes one make of forge. Each folder beside this file exports one.
type Kind struct {
	// Name is the value of VETDIFF_FORGE.
	Name string
	// PublicURL is the host that TokenVariable names.
	PublicURL     string
	TokenVariable string
	// Permissions says what a token needs, in the forge's own words.
	Permissions string

	// These paths stand between a repository's address and a request's number or a commit.
	RequestPath, FilePath, CommitPath string
	// NestedGroups says that a repository's path may have more than two parts.
	NestedGroups bool
	// HeadRef is the format of the ref that holds a request's head.
	HeadRef string
	// GitUser goes with a token when git asks for a name.
	GitUser     string
	Suggestions SuggestionStyle
	// StatusInPipeline says that a status belongs to one pipeline, so each new pipeline needs it again.
	StatusInPipeline bool

	// WriteLimits returns the limits that the server is known to have.
	WriteLimits func(Server) []Limit
	NewClient   func(Server, *http.Client) (API, error)
	// Verify reports whether a delivery is signed with the secret.
	Verify func(header http.Header, body []byte, secret string, now time.Time) bool
	// ParseEvent reads a verified delivery.
	ParseEvent func(header http.Header, body []byte) (Event, error)
}

// Server is one installation of a forge.
type Server struct {
	*Kind
	// URL is the root of its pages, with any path prefix and no last slash.
	URL string
	// API and GraphQL are set only where a pipeline names them.
	API, GraphQL string
	// CAFile, if set, holds the certificates of a private authority.
	CAFile string
}

// CloneURL is where git finds the repository.
func (s Server) CloneURL(repo string) string { return s.URL + "/" + repo + ".git" }

// RequestURL is the request's page.
func (s Server) RequestURL(ref Ref) string {
	return fmt.Sprintf("%s/%s%s%d", s.URL, ref.Repo, s.RequestPath, ref.Number)
}

// CommitURL is the page of a commit.
func (s Server) CommitURL(repo, commit string) string {
	return s.URL + "/" + repo + s.CommitPath + commit
}

// LineURL is the page of a line at a commit.
func (s Server) LineURL(repo, commit, path string, line int) string {
	return fmt.Sprintf("%s/%s%s%s/%s#L%d", s.URL, repo, s.FilePath, commit, markdown.Path(path), line)
}

// ValidRepo reports whether the text is a repository's path that is safe in an address.
func (k *Kind) ValidRepo(repo string) bool {
	parts := strings.Split(repo, "/")
	for _, part := range parts {
		if strings.Trim(part, ".") == "" || strings.ContainsFunc(part, func(r rune) bool {
			return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._+-", r)
		}) {
			return false
		}
	}
	return len(repo) <= 1000 && (len(parts) == 2 || len(parts) > 2 && k.NestedGroups)
}

// Token returns the token to use now, or "" for none.
type Token func(context.Context) (string, error)

// FixedToken is a token that does not expire.
func FixedToken(token string) Token {
	return func(context.Context) (string, error) { return token, nil }
}

// Split returns the two parts of a repository's path.
func Split(repo string) (owner, name string) {
	owner, name, _ = strings.Cut(repo, "/")
	return owner, name
}
