package github

import (
	"context"
	"crypto/rsa"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
	gh "github.com/google/go-github/v60/github"

	"github.com/vetdiff/vetdiff/integrations/forge"
)

const (
	// clockDrift is how far GitHub advises to date a JWT back. It may last ten minutes from now at most.
	clockDrift = time.Minute
	jwtLife    = 9 * time.Minute
	// renewalMargin is the least life that a token has when it is handed out, so that a fetch outlasts none.
	renewalMargin = 15 * time.Minute
	// lookupLife is how soon a repository is found again after the app was installed anew.
	lookupLife = time.Minute
)

// App connects as a GitHub App's installations.
type App struct {
	dialer *forge.Dialer
	api    *client

	mu            sync.Mutex
	lookups       map[string]lookup
	installations map[int64]*forge.Connection
}

type lookup struct {
	installation int64
	made         time.Time
}

// NewApp takes the app's id or client id, and its private key in PEM form.
func NewApp(dialer *forge.Dialer, id string, pemKey []byte) (*App, error) {
	key, err := jwt.ParseRSAPrivateKeyFromPEM(pemKey)
	if err != nil {
		return nil, fmt.Errorf("reading the app's private key: %w", err)
	}
	api, err := newClient(dialer.Server, dialer.HTTP("app", appToken(id, key)))
	return &App{dialer: dialer, api: api, lookups: map[string]lookup{},
		installations: map[int64]*forge.Connection{}}, err
}

func appToken(id string, key *rsa.PrivateKey) forge.Token {
	return func(context.Context) (string, error) {
		now := time.Now()
		return jwt.NewWithClaims(jwt.SigningMethodRS256, jwt.RegisteredClaims{
			Issuer: id, IssuedAt: jwt.NewNumericDate(now.Add(-clockDrift)),
			ExpiresAt: jwt.NewNumericDate(now.Add(jwtLife)),
		}).SignedString(key)
	}
}

// Connect returns the connection of the installation that has the repository.
func (a *App) Connect(ctx context.Context, repo string) (*forge.Connection, error) {
	a.mu.Lock()
	found := a.lookups[strings.ToLower(repo)]
	a.mu.Unlock()
	if time.Since(found.made) > lookupLife {
		owner, name := forge.Split(repo)
		installation, _, err := a.api.api.Apps.FindRepositoryInstallation(ctx, owner, name)
		if err != nil {
			return nil, fmt.Errorf("finding the app's installation on %s: %w", repo, err)
		}
		found = lookup{installation.GetID(), time.Now()}
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	a.lookups[strings.ToLower(repo)] = found
	if a.installations[found.installation] == nil {
		connection, err := a.dialer.Dial(fmt.Sprint("installation ", found.installation),
			a.installationToken(found.installation))
		if err != nil {
			return nil, err
		}
		a.installations[found.installation] = connection
	}
	return a.installations[found.installation], nil
}

func (a *App) installationToken(installation int64) forge.Token {
	var mu sync.Mutex
	var token string
	var expiry time.Time
	return func(ctx context.Context) (string, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Until(expiry) < renewalMargin {
			issued, _, err := a.api.api.Apps.CreateInstallationToken(forge.ReadOnly(ctx), installation,
				&gh.InstallationTokenOptions{})
			if err != nil {
				return "", fmt.Errorf("getting the installation's token: %w", err)
			}
			token, expiry = issued.GetToken(), issued.GetExpiresAt().Time
		}
		return token, nil
	}
}
