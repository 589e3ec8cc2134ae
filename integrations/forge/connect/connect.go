// Package connect finds the forge and the token that the environment names.
package connect

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vetdiff/vetdiff/integrations/forge"
	"github.com/vetdiff/vetdiff/integrations/forge/gitea"
	"github.com/vetdiff/vetdiff/integrations/forge/github"
	"github.com/vetdiff/vetdiff/integrations/forge/gitlab"
)

// Env looks a variable up, as os.Getenv does.
type Env func(name string) string

// Get returns the variable without the white space that pasting adds.
func (env Env) Get(name string) string { return strings.TrimSpace(env(name)) }

func kinds() []*forge.Kind { return []*forge.Kind{github.Kind, gitlab.Kind, gitea.Kind} }

func kindWhere(matches func(*forge.Kind) bool) *forge.Kind {
	if i := slices.IndexFunc(kinds(), matches); i >= 0 {
		return kinds()[i]
	}
	return nil
}

func kindNamed(name string) (*forge.Kind, error) {
	if kind := kindWhere(func(k *forge.Kind) bool { return strings.EqualFold(k.Name, name) }); kind != nil {
		return kind, nil
	}
	return nil, fmt.Errorf("unknown forge %q; use github, gitlab or gitea", name)
}

// KindOf returns the forge with that name, or else the one that a git remote is on. It is nil if nothing tells.
func (env Env) KindOf(remote, name string) (*forge.Kind, error) {
	if name = cmp.Or(name, env.Get("VETDIFF_FORGE")); name != "" {
		return kindNamed(name)
	}
	host := strings.NewReplacer("codeberg", gitea.Kind.Name, "forgejo", gitea.Kind.Name, ".ghe.com", github.Kind.Name).
		Replace(strings.ToLower(RemoteURL(remote).Hostname()))
	return kindWhere(func(k *forge.Kind) bool { return strings.Contains(host, k.Name) }), nil
}

// RemoteURL reads a git remote's address, in scp's form too. It is empty for one that cannot be read.
func RemoteURL(address string) *url.URL {
	if !strings.Contains(address, "://") && strings.Contains(address, ":") {
		address = "ssh://" + strings.Replace(address, ":", "/", 1)
	}
	remote, _ := url.Parse(address)
	return cmp.Or(remote, &url.URL{})
}

// NewServer checks a server's address, and adds the private CA that the environment names.
func (env Env) NewServer(kind *forge.Kind, address string) (forge.Server, error) {
	root, err := rootURL(address)
	caFile := cmp.Or(env.Get("VETDIFF_CA_FILE"), env.Get("CI_SERVER_TLS_CA_FILE"), env.Get("SSL_CERT_FILE"))
	return forge.Server{Kind: kind, URL: root, CAFile: caFile}, err
}

// rootURL spells an address in one way, so that two can be compared.
func rootURL(address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return "", errors.New("the forge's address must begin with https:// or http://")
	}
	if parsed.User != nil {
		return "", errors.New("the forge's address must not hold a user or a token; set VETDIFF_TOKEN")
	}
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[parsed.Scheme]
	return parsed.Scheme + "://" + strings.TrimSuffix(strings.ToLower(parsed.Host), defaultPort) +
		strings.TrimRight(parsed.Path, "/"), nil
}

// Server returns the forge that VETDIFF_FORGE and VETDIFF_FORGE_URL name.
// Either may be missing if the other, or a token's variable, leaves no doubt.
func (env Env) Server() (forge.Server, error) {
	address := env.configuredURL()
	if name := env.Get("VETDIFF_FORGE"); name != "" {
		kind, err := kindNamed(name)
		if err != nil {
			return forge.Server{}, err
		}
		return env.NewServer(kind, cmp.Or(env.Get("VETDIFF_FORGE_URL"), kind.PublicURL))
	}
	kind := kindWhere(func(k *forge.Kind) bool { return k.PublicURL == address })
	named := slices.DeleteFunc(kinds(), func(k *forge.Kind) bool { return env.Get(k.TokenVariable) == "" })
	if kind == nil && len(named) == 1 {
		kind = named[0]
	}
	if kind == nil {
		return forge.Server{}, errors.New("VETDIFF_FORGE is not set; use github, gitlab or gitea")
	}
	return env.NewServer(kind, cmp.Or(env.Get("VETDIFF_FORGE_URL"), kind.PublicURL))
}

// configuredURL is the server that the user chose, or "".
func (env Env) configuredURL() string {
	if kind, err := kindNamed(env.Get("VETDIFF_FORGE")); err == nil && env.Get("VETDIFF_FORGE_URL") == "" {
		return kind.PublicURL
	}
	address, _ := rootURL(env.Get("VETDIFF_FORGE_URL"))
	return address
}

// Token returns the token that may go to the server, or "". A token goes only to the configured
// server, to the pipeline's own, or to the public host that its variable names.
func (env Env) Token(server forge.Server) string {
	gitLabCI, _ := rootURL(env.Get("CI_SERVER_URL"))
	actions, _ := rootURL(env.Get("GITHUB_SERVER_URL"))
	ours := env.Get("VETDIFF_TOKEN")
	switch server.URL {
	case actions:
		// Gitea Actions hands its token over under GitHub's name.
		return cmp.Or(ours, env.Get(server.TokenVariable), env.Get(github.Kind.TokenVariable))
	case env.configuredURL(), gitLabCI:
		return cmp.Or(ours, env.Get(server.TokenVariable))
	case server.PublicURL:
		return env.Get(server.TokenVariable)
	}
	return ""
}

// NoToken explains how to give a token for the server.
func (env Env) NoToken(server forge.Server) error {
	how := "VETDIFF_TOKEN"
	switch {
	case server.URL == server.PublicURL:
		how = server.TokenVariable
	case server.URL != env.configuredURL():
		how = fmt.Sprintf("VETDIFF_FORGE_URL=%s, and VETDIFF_TOKEN", server.URL)
	}
	return fmt.Errorf("no token may go to %s; set %s to a token with %s", server.URL, how, server.Permissions)
}

// Request reads the address of a request's page. forgeName may be empty, since each forge has its own form.
func (env Env) Request(address, forgeName string) (forge.Server, forge.Ref, error) {
	page, err := rootURL(address)
	if err != nil {
		return forge.Server{}, forge.Ref{}, err
	}
	candidates := []*forge.Kind{gitlab.Kind, gitea.Kind, github.Kind}
	if forgeName != "" {
		kind, err := kindNamed(forgeName)
		if err != nil {
			return forge.Server{}, forge.Ref{}, err
		}
		candidates = []*forge.Kind{kind}
	}
	for _, kind := range candidates {
		if root, ref, ok := env.split(page, kind); ok {
			server, err := env.NewServer(kind, root)
			return server, ref, err
		}
	}
	return forge.Server{}, forge.Ref{}, fmt.Errorf(
		"%s is not the address of a request, which ends in /pull/N, /-/merge_requests/N or /pulls/N", page)
}

func (env Env) split(page string, kind *forge.Kind) (root string, ref forge.Ref, ok bool) {
	at := strings.LastIndex(page, kind.RequestPath)
	if at < 0 {
		return "", ref, false
	}
	digits, _, _ := strings.Cut(page[at+len(kind.RequestPath):], "/")
	ref.Number, _ = strconv.Atoi(digits)

	// The first three parts are the scheme, nothing and the host.
	parts, rootParts := strings.Split(page[:at], "/"), 3
	if configured := env.configuredURL(); !kind.NestedGroups {
		rootParts = max(len(parts)-2, rootParts)
	} else if configured != "" && strings.HasPrefix(page[:at], configured+"/") {
		rootParts = strings.Count(configured, "/") + 1
	}
	if len(parts) < rootParts {
		return "", ref, false
	}
	ref.Repo = strings.Join(parts[rootParts:], "/")
	return strings.Join(parts[:rootParts], "/"), ref, ref.Number > 0 && kind.ValidRepo(ref.Repo)
}
